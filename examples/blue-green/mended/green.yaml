apiVersion: apps/v1
kind: Deployment
metadata:
  name: green
  namespace: shop
spec:
  selector:
    matchLabels: {app: green}
  template:
    metadata:
      labels: {app: green}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: pool, operator: In, values: [green]}
      tolerations:
        - key: app
          value: green
          effect: NoSchedule
      containers:
        - name: green
          image: example.com/green:1.4.0
