apiVersion: v1
kind: Pod
metadata: {name: all}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - operator: Exists # want warning "every taint"
---
apiVersion: v1
kind: Pod
metadata: {name: effect}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: node.kubernetes.io/unreachable, operator: Exists}
    - {operator: Exists, effect: NoSchedule} # want warning "every NoSchedule taint"
    - {operator: Exists, effect: NoExecute}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
      tolerations:
        - operator: Exists # want note "every taint"
---
apiVersion: batch/v1
kind: Job
metadata: {name: bootstrap}
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      tolerations:
        - operator: Exists # want note "every taint"
---
apiVersion: batch/v1
kind: Job
metadata: {name: anywhere}
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
      tolerations:
        - operator: Exists # want warning "every taint"
---
apiVersion: batch/v1
kind: Job
metadata: {name: pull-image}
spec:
  template:
    spec:
      containers: [{name: app, image: app}]
      nodeSelector: {kubernetes.io/hostname: one}
      tolerations:
        - operator: Exists # want note "every taint"
