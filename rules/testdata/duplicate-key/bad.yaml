apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations: [{key: a, operator: Exists}]
  tolerations: [{key: b, operator: Exists}] # want warning "twice"
