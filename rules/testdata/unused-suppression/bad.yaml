apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, operator: Exists} # taintlint:ignore catch-all-toleration # want warning "hides nothing"
    - {key: b, operator: Exists} # taintlint:ignore catch-all-tolerations # want warning "change it to"
---
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  annotations: {taintlint/ignore: invalid-effect} # want warning "hides nothing"
spec:
  containers: [{name: app, image: app}]
