apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, operator: Exists, effect: NoExecution} # want error "NoExecute"
    - {key: b, operator: Exists, effect: "noschedule"} # want error "NoSchedule"
    - {key: c, operator: Exists, effect: PREFER_NO_SCHEDULE} # want error "PreferNoSchedule"
    - {key: d, operator: Exists, effect: Always} # want error "use NoSchedule, PreferNoSchedule or NoExecute"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: ml, taints: ["team=ml:NoSchedul"]} # want error "NoSchedule"
