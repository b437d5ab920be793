apiVersion: taintlint/v1
kind: NodePools
pools:
  - {name: general, machineTypes: [m6i.xlarge], maxNodes: 10}
  - name: batch
    labels: {pool: batch}
    machineTypes: [m6i.large]
    maxNodes: 2
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  replicas: 4
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: 500m}}}]
      nodeSelector: {pool: batch}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: b}
spec:
  replicas: 4
  template:
    metadata: {labels: {app: b}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: 500m}}}]
      nodeSelector: {pool: batch}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 20
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: 1}}}]
---
# Two forms of one workload count once.
apiVersion: apps/v1
kind: Deployment
metadata: {name: b, namespace: staging}
spec:
  replicas: 4
  template:
    metadata: {labels: {app: b}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: 500m}}}]
      nodeSelector: {pool: batch}
