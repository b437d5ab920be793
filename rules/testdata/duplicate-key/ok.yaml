apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - &base {key: a, operator: Exists}
    - {<<: *base, key: b}
