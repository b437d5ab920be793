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
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: a}}, matchLabelKeys: [pod-template-hash], namespaceSelector: {}}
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
            - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: "${APP}"}}}}
---
# The API server has added the expression.
apiVersion: v1
kind: Pod
metadata: {name: stored, labels: {app: stored, rev: "1"}}
spec:
  nodeName: one
  containers: [{name: main}]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          matchLabelKeys: [rev]
          labelSelector: {matchExpressions: [{key: rev, operator: In, values: ["1"]}]}
