apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: a100}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [p4d]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lte, values: ["32"]} # want warning "the only instance-cpu that p4d can have here (96)"
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: graviton}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m7g, c7g]}
        - {key: kubernetes.io/arch, operator: In, values: [amd64]} # want warning "(arm64)"
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: no-gpu}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}
        - {key: karpenter.k8s.aws/instance-gpu-name, operator: In, values: [t4]} # want warning "which is not on m5.large"
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: both}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c]} # want warning "no value meets all"
        - {key: karpenter.k8s.aws/instance-category, operator: NotIn, values: [c]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: small}
spec:
  limits: {cpu: 2} # want warning "one g5.xlarge, its smallest type, has more"
  template:
    spec:
      nodeClassRef: {group: eks.amazonaws.com, name: default}
      requirements:
        - {key: eks.amazonaws.com/instance-family, operator: In, values: [g5]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: bytes}
spec:
  limits: {memory: 1000} # want warning "its memory limit is 1000"
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [m]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: families-as-types}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m5, c6i]} # want warning "change the key to "karpenter.k8s.aws/instance-family""
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: type-as-family}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5.large]} # want warning "change the key to "node.kubernetes.io/instance-type""
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: family-as-category}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [m5]} # want warning "change the key to "karpenter.k8s.aws/instance-family""
