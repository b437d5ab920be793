apiVersion: taintlint/v1
kind: NodePools
metadata: {name: main}
pools:
  - name: general
  - name: production
    labels: {pool: production}
    taints: ["stage=production:NoSchedule"]
