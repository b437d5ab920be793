apiVersion: v1
kind: Node
metadata: {name: a, labels: {agentpool: web}}
spec:
  taints:
    - {key: team, effect: NoSchedule} # want warning "new nodes will lack"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: web, labels: {agentpool: web}}
