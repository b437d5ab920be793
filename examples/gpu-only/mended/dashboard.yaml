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
      containers:
        - name: dashboard
          image: example.com/dashboard:1.4.0
