apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: a}
spec:
  template:
    metadata:
      labels:
        spot: true # want error "quote it"
        karpenter.sh/nodepool: a # want error "restricted label"
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: team, operator: in, values: [ml]} # want error "change it to "In""
        - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: [4]} # want error "quote it"
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5], minValues: 2} # want error "only 1 value"
        - {key: karpenter.k8s.aws/instance-type, operator: In, values: [m5.large]} # want warning "node.kubernetes.io/instance-type"
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot, ondemand]} # want warning "change it to "on-demand""
        - {key: tier, operator: In, value: [a]} # want error "change it to "values""
