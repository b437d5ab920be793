apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, operator: Exists, value: ""}
    - {key: b, value: "true"}
    - {key: c, value: 2024-01-02}
    - {key: d, operator: Exists, effect: NoExecute, tolerationSeconds: 30.0}
