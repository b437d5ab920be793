# The label is on tainted and untainted nodes, and only the workers need the tainted ones.
apiVersion: v1
kind: Pod
metadata: {name: head-f}
spec:
  containers: [{name: main}]
  nodeSelector: {provisioner: karpenter, machine: general}
---
apiVersion: v1
kind: Pod
metadata: {name: worker-f}
spec:
  containers: [{name: main}]
  nodeSelector: {provisioner: karpenter, machine: accelerated}
  tolerations: [{key: accelerator, operator: Exists}]
