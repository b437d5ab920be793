apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - operator: Exists # taintlint:ignore catch-all-toleration on the line
    # taintlint:ignore equal-without-value above the item
    - key: a
      operator: Equal
  # taintlint:ignore unschedulable-pod no pools are known, so it cannot be told
  nodeSelector: {pool: gpu}
---
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  annotations: {taintlint/ignore: "catch-all-toleration, equal-without-value"}
spec:
  containers: [{name: app, image: app}]
  tolerations: [{operator: Exists}, {key: a, operator: Equal}]
