apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: main}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: a}}} # want error "without a topologyKey"
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: true}}} # want error "quote it"
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app, operator: in, values: [a]}]}} # want error "change it to "In""
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: a}}, namespaces: [Team_A]} # want error "malformed namespace"
            - {topologyKey: kubernetes.io/hostname, matchLabelKeys: [rev]} # want error "without a labelSelector"
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: a}}, matchLabelKeys: [app]} # want warning "refuses its pods"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: b}
spec:
  template:
    metadata: {labels: {app: b}}
    spec:
      containers: [{name: main}]
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 0, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: b}}}} # want error "from 1 to 100"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: c}
spec:
  template:
    metadata: {labels: {app: c}}
    spec:
      containers: [{name: main}]
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologykey: zone, labelSelector: {matchLabels: {app: c}}} # want error "change it to "topologyKey""
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: d}
spec:
  chart: {spec: {chart: d, sourceRef: {kind: HelmRepository, name: charts}}}
  values:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {weight: 100, topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: d}}} # want warning "which Helm drops"
