apiVersion: v1
kind: Pod
metadata: {name: alone}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: team, operator: Equal} # want warning "no value"
    - {key: node-role.kubernetes.io/infra, operator: Equal} # want note "no value"
---
apiVersion: v1
kind: Pod
metadata: {name: stranded}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: gpu}
  tolerations:
    - {key: dedicated, operator: Equal, effect: NoSchedule} # want error "nowhere to run"
---
apiVersion: v1
kind: Pod
metadata: {name: implied}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: dedicated} # want warning "misses dedicated=gpu"
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
