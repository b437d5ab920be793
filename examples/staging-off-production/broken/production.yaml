apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: prod-shop
spec:
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      nodeSelector:
        pool: production
      tolerations:
        - key: stage
          value: production
          effect: NoSchedule
      containers:
        - name: checkout
          image: example.com/checkout:1.4.0
