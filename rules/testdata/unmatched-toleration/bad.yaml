apiVersion: v1
kind: Pod
metadata: {name: value}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: dedicated, value: gpus} # want warning "change the value"
---
apiVersion: v1
kind: Pod
metadata: {name: key}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: dedicted, value: gpu} # want warning "change the key"
---
apiVersion: v1
kind: Pod
metadata: {name: effect}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: dedicated, value: gpu, effect: NoExecute} # want warning "change the effect"
---
apiVersion: v1
kind: Pod
metadata: {name: far}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: spot, operator: Exists} # want note "matches no taint"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
