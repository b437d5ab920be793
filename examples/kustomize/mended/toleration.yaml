apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
spec:
  template:
    spec:
      tolerations:
        - {key: dedicated, value: batch, effect: NoSchedule}
