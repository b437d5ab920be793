apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
      tolerations:
        - {key: dedicated, operator: Exists}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: selective}
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
      nodeSelector: {pool: general}
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general, labels: {pool: general}}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
