apiVersion: v1
kind: Pod
metadata: {name: both}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: node-role.kubernetes.io/master, operator: Exists}
    - {key: node-role.kubernetes.io/control-plane, operator: Exists}
