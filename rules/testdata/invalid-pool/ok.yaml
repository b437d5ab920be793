apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: a}
spec:
  template:
    metadata:
      labels:
        node-role.kubernetes.io/worker: "true"
        karpenter.sh/capacity-type: spot
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-generation, operator: Gte, values: ["4"]}
        - {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 5}
        - {key: kubernetes.io/arch, operator: In, values: [amd64, x86_64]}
        - {key: team, operator: In, values: ["${TEAM}"], minValues: 2}
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
managedNodeGroups: [{name: infra, labels: {spot: true, node.kubernetes.io/lifecycle: spot}}]
