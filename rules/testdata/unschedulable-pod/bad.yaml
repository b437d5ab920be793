apiVersion: v1
kind: Pod
metadata: {name: untolerated} # want error "add to its tolerations"
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: gpu}
---
apiVersion: v1
kind: Pod
metadata: {name: near-miss}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: gpu}
  tolerations:
    - {key: dedicated, value: gpus} # want error "change the value"
---
apiVersion: v1
kind: Pod
metadata: {name: selector}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: gpuu} # want error "change the value"
---
apiVersion: v1
kind: Pod
metadata: {name: no-such-key}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {rack: a} # want warning "no pool has rack=a"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
