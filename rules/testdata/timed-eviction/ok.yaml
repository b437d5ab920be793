apiVersion: v1
kind: Pod
metadata: {name: first-match-counts}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: edge, operator: Exists}
    - {key: edge, operator: Exists, effect: NoExecute, tolerationSeconds: 600}
---
apiVersion: v1
kind: Pod
metadata: {name: condition}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: edge, taints: ["edge:NoExecute"]}
