apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      tolerations:
        - {key: spot, operator: Exists}
      containers:
        - name: db
          image: example.com/db:1.4.0
