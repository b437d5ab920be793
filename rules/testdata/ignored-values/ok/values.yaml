affinity: {}
podSpec:
  nodeSelector: {pool: web}
job:
  enabled: false
  tolerations: [{key: a, operator: Exists}]
