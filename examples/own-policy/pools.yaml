apiVersion: taintlint/v1
kind: NodePools
metadata: {name: main}
pools:
  - name: general
  - name: spot
    taints: ["spot:NoSchedule"]
