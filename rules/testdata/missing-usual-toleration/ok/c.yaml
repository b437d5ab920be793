apiVersion: apps/v1
kind: Deployment
metadata: {name: c}
spec:
  template:
    metadata: {labels: {app: c}}
    spec:
      containers: [{name: main}]
      nodeSelector: {pool: batch}
      tolerations: [{key: dedicated, operator: Exists}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: other}
spec:
  template:
    metadata: {labels: {app: other}}
    spec:
      containers: [{name: main}]
      nodeSelector: {pool: web}
