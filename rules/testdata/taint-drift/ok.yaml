apiVersion: v1
kind: Node
metadata: {name: a, labels: {agentpool: web}}
spec:
  taints:
    - {key: node.kubernetes.io/unschedulable, effect: NoSchedule}
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: web, labels: {agentpool: web}}
