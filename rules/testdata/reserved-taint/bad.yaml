apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ml}
spec:
  template:
    spec:
      taints:
        - {key: node.kubernetes.io/memory-pressure, effect: NoSchedule} # want warning "by itself"
        - {key: node.cilium.io/agent-not-ready, effect: NoExecute} # want warning "startupTaints"
