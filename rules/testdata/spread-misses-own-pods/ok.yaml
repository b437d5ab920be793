apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: keys}
spec:
  template:
    metadata: {labels: {app: keys}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hash}
spec:
  template:
    metadata: {labels: {app: hash}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: pod-template-hash, operator: Exists}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hole}
spec:
  template:
    metadata: {labels: {app: "${APP}"}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: hole}}}
