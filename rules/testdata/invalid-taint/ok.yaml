apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ml}
spec:
  template:
    spec:
      taints:
        - {key: a, effect: NoSchedule}
        - {key: a, effect: NoExecute}
        - {key: b, value: "true", effect: NoSchedule}
