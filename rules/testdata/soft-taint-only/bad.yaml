apiVersion: v1
kind: Pod
metadata: {name: web} # want note "rather not"
spec:
  containers: [{name: app, image: app}]
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: spot, taints: ["spot:PreferNoSchedule"]}
