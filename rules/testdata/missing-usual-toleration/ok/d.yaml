apiVersion: v1
kind: Pod
metadata: {name: elsewhere}
spec:
  containers: [{name: main}]
  nodeSelector: {pool: batch, mode: system}
  tolerations: [{key: CriticalAddonsOnly, operator: Exists}]
