apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: ml}
spec:
  template:
    spec:
      startupTaints:
        - {key: node.cilium.io/agent-not-ready, effect: NoExecute}
