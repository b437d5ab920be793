apiVersion: apps/v1
kind: Deployment
metadata:
  name: indexer
  namespace: shop
spec:
  selector:
    matchLabels: {app: indexer}
  template:
    metadata:
      labels: {app: indexer}
    spec:
      nodeSelector:
        pool: spot
      tolerations:
        - key: spot
          operator: Exists
          effect: NoSchedul
      containers:
        - name: indexer
          image: example.com/indexer:1.4.0
