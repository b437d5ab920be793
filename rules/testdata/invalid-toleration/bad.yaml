apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, operator: Exists, value: x} # want error "both Exists and a value"
    - {value: x} # want error "without a key"
    - {key: c, operator: Exists, effect: NoSchedule, tolerationSeconds: 5} # want error "NoExecute"
    - {key: d, value: true} # want error "quote it"
    - {key: e, value: yes} # want error "boolean"
    - {key: f, value: 1} # want error "number"
    - {key: "g h", operator: Exists} # want error "malformed"
    - {key: i, operator: Exists, efect: NoSchedule} # want error "effect"
