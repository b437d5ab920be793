apiVersion: taintlint/v1
kind: NodePools
pools:
  - {name: general, machineTypes: [m6i.xlarge], maxNodes: 10}
  - name: batch
    labels: {pool: batch}
    machineTypes: [m6i.large]
    maxNodes: 2 # want warning "2 workloads can run only on pool batch and ask for 4.5 CPUs, where there can be 4"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  replicas: 3
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: 750m}}}]
      nodeSelector: {pool: batch}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: b}
spec:
  replicas: 3
  template:
    metadata: {labels: {app: b}}
    spec:
      containers: [{name: main, resources: {requests: {cpu: 750m}}}]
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
