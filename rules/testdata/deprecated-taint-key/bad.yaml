apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: node-role.kubernetes.io/master, operator: Exists} # want warning "control-plane"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: control, taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]}
