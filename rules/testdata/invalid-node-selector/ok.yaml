apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {spot: "true", empty: ""}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: a, operator: Gt, values: ["1"]}
              - {key: b, operator: DoesNotExist}
