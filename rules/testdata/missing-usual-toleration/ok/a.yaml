apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: main}]
      nodeSelector: {pool: batch}
      tolerations: [{key: dedicated, value: batch}]
