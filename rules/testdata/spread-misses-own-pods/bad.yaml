apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule} # want warning "without a labelSelector"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: empty}
spec:
  template:
    metadata: {labels: {app: empty}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}} # want warning "an empty labelSelector"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search}
spec:
  template:
    metadata: {labels: {app: search}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: serach}}} # want warning "change the value to "search""
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    metadata: {labels: {app.kubernetes.io/name: api}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}} # want warning "change the key to "app.kubernetes.io/name""
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: copied}
spec:
  template:
    metadata: {labels: {app: copied}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}} # want warning "its own pods have app=copied"
        - {maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: database}}} # want note "its own pods have app=copied"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  template:
    metadata: {labels: {app.kubernetes.io/instance: wiki, app.kubernetes.io/name: wiki}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: wiki}}} # want warning "change the key to "app.kubernetes.io/name""
