apiVersion: taintlint/v1
kind: NodePools
metadata: {name: main}
pools:
  - name: general
  - name: blue
    labels: {pool: blue}
    taints: ["app=blue:NoSchedule"]
  - name: green
    labels: {pool: green}
    taints: ["app=green:NoSchedule"]
