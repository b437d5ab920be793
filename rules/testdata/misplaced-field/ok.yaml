apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {tolerations: none, affinity: high}
spec:
  containers: [{name: app, image: app}]
