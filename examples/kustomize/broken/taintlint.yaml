apiVersion: taintlint/v1
kind: Config
metadata:
  name: taintlint
  annotations:
    config.kubernetes.io/function: |
      exec: {path: taintlint, args: [fn]}
spec:
  failOn: warning
  clusters:
    - name: prod
      pools:
        - name: general
        - name: batch
          labels: {pool: batch}
          taints: ["dedicated=batch:NoSchedule"]
