apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: system, taints: ["CriticalAddonsOnly=true:NoSchedule"]}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
