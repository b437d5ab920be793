apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: staging-shop
spec:
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      tolerations:
        - key: stage
          value: production
          effect: NoSchedule
      containers:
        - name: checkout
          image: example.com/checkout:1.4.0
