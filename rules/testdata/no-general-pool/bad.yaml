apiVersion: taintlint/v1
kind: NodePools
metadata: {name: prod}
pools:
  - {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]} # want warning "CoreDNS"
