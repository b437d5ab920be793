apiVersion: v1
kind: Pod
metadata: {name: lone-head}
spec:
  containers: [{name: main}]
  nodeSelector: {provisioner: karpenter, machine: general}
