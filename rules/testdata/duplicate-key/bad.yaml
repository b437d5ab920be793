apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations: [{key: a, operator: Exists}]
  tolerations: [{key: b, operator: Exists}] # want warning "twice"
---
apiVersion: v1
kind: Pod
metadata: {name: twin}
spec:
  containers: [{name: app, image: app}]
  tolerations: [{key: a, operator: Exists}]
  tolerations: [{key: a, operator: Exists}] # want note "twice"
