apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: prod, region: us-east-1}
managedNodeGroups:
  - name: general
    instanceType: m6i.large
  - name: gpu
    instanceType: g5.xlarge
    labels: {pool: gpu}
    taints:
      - {key: dedicated, value: gpu, effect: NoSchedule}
