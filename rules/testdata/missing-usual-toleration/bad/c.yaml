apiVersion: apps/v1
kind: Deployment
metadata: {name: c}
spec:
  template:
    metadata: {labels: {app: c}}
    spec:
      containers: [{name: main}]
      nodeSelector: {pool: batch} # want note "does not tolerate dedicated=batch"
