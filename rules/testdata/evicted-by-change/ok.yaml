apiVersion: taintlint/v1
kind: NodePools
pools:
  - name: general
    taints: []
  - name: batch
    labels: {pool: batch}
    taints: ["batch:NoSchedule"]
---
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: api}, spec: {containers: [{name: a}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: job}
spec: {containers: [{name: a}], nodeSelector: {pool: batch}, tolerations: [{key: batch, operator: Exists}]}
