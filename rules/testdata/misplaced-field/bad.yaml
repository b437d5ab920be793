apiVersion: apps/v1
kind: Deployment
metadata: {name: high}
spec:
  tolerations: [{key: a, operator: Exists}] # want error "spec.template.spec.tolerations"
  template:
    spec:
      containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: typo}
spec:
  containers: [{name: app, image: app}]
  toleration: [{key: a, operator: Exists}] # want error "tolerations"
---
apiVersion: v1
kind: Pod
metadata: {name: taints}
spec:
  containers: [{name: app, image: app}]
  taints: [{key: a, effect: NoSchedule}] # want error "tolerations"
---
apiVersion: v1
kind: Pod
metadata: {name: outdented}
spec:
  containers: [{name: app, image: app}]
  tolerations:
  - key: a
  operator: Exists # want error "beside the list"
  effect: NoSchedule
