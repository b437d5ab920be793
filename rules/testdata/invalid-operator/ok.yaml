apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, value: x}
    - {key: b, operator: "", value: x}
    - {key: c, operator: "{{ op }}"}
