apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: shop
  region: eu-west-1
managedNodeGroups:
  - name: general
    instanceType: m6i.large
  - name: gpu
    instanceType: g5.xlarge
    labels: {pool: gpu}
    taints:
      - key: dedicated
        value: gpu
        effect: NoSchedule
  - name: spot
    instanceTypes: [m6i.xlarge, m5.xlarge]
    spot: true
    labels: {pool: spot}
    taints:
      - key: spot
        value: "true"
        effect: NoSchedule
