apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: team}
    - {key: other, operator: Equal, value: x}
    - {key: third, operator: Equal, value: "${TEAM}"}
