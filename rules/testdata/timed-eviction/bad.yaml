apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: edge, operator: Exists, effect: NoExecute, tolerationSeconds: 600} # want warning "600 s"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: edge, taints: ["edge:NoExecute"]}
