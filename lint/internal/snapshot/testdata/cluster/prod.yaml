# Written by taintlint snapshot. To change it, run that again.
apiVersion: taintlint/v1
kind: ClusterSnapshot
metadata: {name: prod}
pools:
- name: apps
  labels:
    alpha.eksctl.io/instance-id: (any)
    eks.amazonaws.com/nodegroup: apps
    eks.amazonaws.com/nodegroup-image: (any)
    example.com/address: (any)
    kubernetes.io/hostname: (any)
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m5.xlarge
    role: apps
    topology.kubernetes.io/zone: [eu-west-1a, eu-west-1b]
  machines:
  - type: m5.xlarge
    allocatable: {cpu: "4", memory: 14649Mi, pods: "58"}
- name: batch
  labels:
    alpha.eksctl.io/instance-id: (any)
    eks.amazonaws.com/nodegroup: batch
    eks.amazonaws.com/nodegroup-image: (any)
    example.com/address: (any)
    kubernetes.io/hostname: (any)
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m5.xlarge
    role: batch
    topology.kubernetes.io/zone: eu-west-1a
  taints:
  - team=batch:NoSchedule
  machines:
  - type: m5.xlarge
    allocatable: {cpu: "4", memory: 14649Mi, pods: "58"}
- name: system
  labels:
    alpha.eksctl.io/instance-id: (any)
    eks.amazonaws.com/nodegroup: system
    eks.amazonaws.com/nodegroup-image: (any)
    example.com/address: (any)
    kubernetes.io/hostname: (any)
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m5.xlarge
    role: system
    topology.kubernetes.io/zone: eu-west-1a
  taints:
  - CriticalAddonsOnly:NoSchedule
  machines:
  - type: m5.xlarge
    allocatable: {cpu: "4", memory: 14649Mi, pods: "58"}
scalingGroups:
- {name: eks-batch-0cc7a5f1-1111-2222-3333-444455556666, pool: batch, minNodes: 0, maxNodes: 5}
objects:
- apiVersion: v1
  kind: LimitRange
  metadata: {name: usual, namespace: data}
  spec:
    limits:
    - defaultRequest: {cpu: 250m}
      type: Container
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: "[{\"key\": \"team\", \"value\": \"batch\", \"effect\": \"NoSchedule\"}]"}
    labels:
      kubernetes.io/metadata.name: reports
    name: reports
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pvc-1}
  spec:
    claimRef: {name: archive, namespace: data}
    nodeAffinity:
      required:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [eu-west-1a]
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: sandbox}
  scheduling:
    nodeSelector: {role: apps}
deployers:
- {kind: Kustomization, namespace: default, name: apps, path: deploy, revision: main}
residents:
- kind: StatefulSet
  namespace: data
  name: etl
  deployer: {kind: Release, namespace: data, name: etl}
  pools: [batch]
  labels:
    app: etl
  requests: {cpu: 250m}
  nodeSelector: {role: batch}
  tolerations:
  - {key: team, value: batch, effect: NoSchedule}
- kind: DaemonSet
  namespace: kube-system
  name: logs
  pools: [apps, batch]
  perNode: true
  labels:
    app: logs
  requests: {cpu: 100m}
  tolerations:
  - {operator: Exists}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: role
            operator: NotIn
            values: [system]
- kind: Deployment
  namespace: reports
  name: report
  pools: [batch]
  labels:
    app: report
  nodeSelector: {role: batch}
  tolerations:
  - {key: team, value: batch, effect: NoSchedule}
  added:
    tolerations:
    - {key: team, value: batch, effect: NoSchedule}
- kind: Deployment
  namespace: shop
  name: web
  deployer: {kind: Kustomization, namespace: default, name: apps}
  pools: [apps]
  labels:
    app: web
  requests: {cpu: "1"}
  nodeSelector: {role: apps}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: kubernetes.io/hostname
