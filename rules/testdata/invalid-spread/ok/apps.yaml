apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, minDomains: 2, labelSelector: {matchLabels: {app: a}}}
        - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: a}}}
---
# A patch, which is merged by its key.
apiVersion: apps/v1
kind: Deployment
metadata: {name: patched}
spec: {template: {spec: {topologySpreadConstraints: [{topologyKey: a, maxSkew: 2}]}}}
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main}
spec:
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, additionalLabelSelectors: OnShard}]
