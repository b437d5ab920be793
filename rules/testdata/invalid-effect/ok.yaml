apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, operator: Exists, effect: NoExecute}
    - {key: b, operator: Exists, effect: ""}
    - {key: c, operator: Exists, effect: "${EFFECT}"}
