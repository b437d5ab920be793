apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: main}]
      topologySpreadConstraints:
        - {topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}} # want error "no maxSkew"
        - {maxSkew: "1", topologyKey: b, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}} # want error "without quotes"
        - {maxSkew: 1, topologyKey: c, whenUnsatisfiable: DoNotScheduled, labelSelector: {matchLabels: {app: a}}} # want error "change it to "DoNotSchedule""
        - {maxSkew: 1, topologyKey: d, whenUnsatisfiable: ScheduleAnyway, minDomains: 2, labelSelector: {matchLabels: {app: a}}} # want error "needs DoNotSchedule"
        - {maxSkew: 1, topologyKey: e, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honour, labelSelector: {matchLabels: {app: a}}} # want error "change it to "Honor""
        - {maxSkew: 2, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}} # want error "two spreads over a"
