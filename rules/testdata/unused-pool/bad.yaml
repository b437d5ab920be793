apiVersion: v1
kind: Pod
metadata: {name: batch}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: batch}
  tolerations: [{key: dedicated, value: batch}]
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  nodeSelector: {pool: web}
  tolerations: [{key: owner, value: team-a}]
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: east}
pools:
  - {name: general}
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]} # want note "can land on pool gpu"
  - {name: batch, labels: {pool: batch}, taints: ["dedicated=batch:NoSchedule"]}
  - {name: web, labels: {pool: web}, taints: ["owner=team-a:NoSchedule"]}
---
apiVersion: taintlint/v1
kind: NodePools
metadata: {name: west}
pools:
  - {name: general}
  - {name: batch, labels: {pool: batch}, taints: ["dedicated=bacth:NoSchedule"]} # want warning "change the value to "batch""
  - {name: web, labels: {pool: web}, taints: ["owner=team-b:NoSchedule"]} # want note "keeps out workloads that select it"
