apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: app, image: app}]
  tolerations:
    - {key: a, operator: Equals, value: x} # want error "Equal"
    - {key: b, operator: exists} # want error "Exists"
    - {key: c, operator: In, values: [x]} # want error "node affinity"
    - {key: d, operator: Gt, value: "5"} # want error "TaintTolerationComparisonOperators"
