apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {spot: true} # want error "quote it"
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: a, operator: Equal, values: [x]} # want error "In"
              - {key: b, operator: In} # want error "at least one value"
              - {key: c, operator: Exists, values: [x]} # want error "no values"
