apiVersion: taintlint/v1
kind: NodePools
metadata: {name: main}
pools:
  - name: general
  - name: gpu-small
    labels: {pool: gpu-small}
    taints: ["nvidia.com/gpu=present:NoSchedule"]
  - name: gpu-large
    labels: {pool: gpu-large}
