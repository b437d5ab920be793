apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ml}
spec:
  template:
    spec:
      taints:
        - {key: a} # want error "without an effect"
        - {effect: NoSchedule} # want error "without a key"
        - {key: c, value: true, effect: NoSchedule} # want error "quote it"
        - {key: d, effect: NoSchedule}
        - {key: d, value: x, effect: NoSchedule} # want error "two taints"
