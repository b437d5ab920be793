apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: team}
    - {key: other, operator: Equal, value: x}
    - {key: third, operator: Equal, value: "${TEAM}"}
---
# Another toleration takes the taint, so the one without a value misses nothing.
apiVersion: v1
kind: Pod
metadata: {name: covered}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: lane}
    - {key: lane, value: fast}
---
apiVersion: taintlint/v1
kind: NodePools
pools: [{name: general}, {name: fast, taints: ["lane=fast:NoSchedule"]}]
