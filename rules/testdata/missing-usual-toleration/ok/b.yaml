apiVersion: apps/v1
kind: Deployment
metadata: {name: b}
spec:
  template:
    metadata: {labels: {app: b}}
    spec:
      containers: [{name: main}]
      nodeSelector: {pool: batch}
      tolerations: [{key: dedicated, value: batch}]
