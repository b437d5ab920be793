apiVersion: apps/v1
kind: Deployment
metadata:
  name: dashboard
  namespace: ml
spec:
  selector:
    matchLabels: {app: dashboard}
  template:
    metadata:
      labels: {app: dashboard}
    spec:
      tolerations:
        - key: nvidia.com/gpu
          value: present
          effect: NoSchedule
      containers:
        - name: dashboard
          image: example.com/dashboard:1.4.0
