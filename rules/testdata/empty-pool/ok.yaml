apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: unknown-family}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [p4d, p3]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["33"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: unknown-type}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, m99.xlarge]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["4"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: next-generation}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [g]}
        - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["20"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: paused}
spec:
  limits: {cpu: 0}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [g5]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: kernel-takes-some}
spec:
  limits: {cpu: 8, memory: 30Gi}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.2xlarge]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: not-a-gpu}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5]}
        - {key: karpenter.k8s.aws/instance-gpu-name, operator: NotIn, values: [t4]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["96"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: one-real-type}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [m5, m5.large]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: maybe-a-new-family}
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m, m19z]}
