apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
  namespace: ml
spec:
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      nodeSelector:
        pool: gpu
      tolerations:
        - key: dedicated
          value: gpu
          effect: NoSchedule
      containers:
        - name: trainer
          image: example.com/trainer:1.4.0
          resources:
            limits: {nvidia.com/gpu: 1}
