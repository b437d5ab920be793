apiVersion: v1
kind: Pod
metadata: {name: anywhere}
spec:
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: pinned}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: gpu}
  tolerations:
    - {key: dedicated, value: gpu}
---
apiVersion: v1
kind: Pod
metadata: {name: hole}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: "${POOL}"}
  tolerations:
    - {key: dedicated, value: gpu}
---
apiVersion: v1
kind: Pod
metadata: {name: zone}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {topology.kubernetes.io/zone: a}
---
apiVersion: v1
kind: Pod
metadata: {name: class}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: gpu}
  runtimeClassName: elsewhere
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}
