apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
managedNodeGroups:
  - name: infra
    labels:
      node-role.kubernetes.io/infra: "" # want error "so eksctl refuses it"
      team: data science # want error "malformed label value"
