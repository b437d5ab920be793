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
      tolerations:
        - key: nvidia.com/gpu
          value: present
          effect: NoSchedule
      containers:
        - name: trainer
          image: example.com/trainer:1.4.0
          resources:
            limits: {nvidia.com/gpu: 1}
