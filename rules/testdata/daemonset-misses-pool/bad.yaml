apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs} # want warning "pool gpu"
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
