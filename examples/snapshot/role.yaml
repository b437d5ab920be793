# What taintlint snapshot and --context list. Only nodes are a must.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: taintlint}
rules:
  - {verbs: [list], apiGroups: [""], resources: [nodes, pods, namespaces, limitranges, persistentvolumes]}
  - {verbs: [list], apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status]}
  - {verbs: [list], apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets]}
  - {verbs: [list], apiGroups: [batch], resources: [jobs, cronjobs]}
  - {verbs: [list], apiGroups: [node.k8s.io], resources: [runtimeclasses]}
  - {verbs: [list], apiGroups: [karpenter.sh], resources: [nodepools, provisioners]}
  - {verbs: [list], apiGroups: [cloud.google.com], resources: [computeclasses]}
  - {verbs: [list], apiGroups: [source.toolkit.fluxcd.io], resources: [gitrepositories]}
  - {verbs: [list], apiGroups: [kustomize.toolkit.fluxcd.io], resources: [kustomizations]}
  - {verbs: [list], apiGroups: [argoproj.io], resources: [applications]}
  # Only for why and whatif.
  - {verbs: [list], apiGroups: [""], resources: [persistentvolumeclaims]}
  - {verbs: [list], apiGroups: [policy], resources: [poddisruptionbudgets]}
