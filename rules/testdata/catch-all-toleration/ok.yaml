apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: team, operator: Exists}
    - {key: "${KEY}", operator: Exists}
