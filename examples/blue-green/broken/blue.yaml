apiVersion: apps/v1
kind: Deployment
metadata:
  name: blue
  namespace: shop
spec:
  selector:
    matchLabels: {app: blue}
  template:
    metadata:
      labels: {app: blue}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: pool, operator: In, values: [blue]}
      containers:
        - name: blue
          image: example.com/blue:1.4.0
