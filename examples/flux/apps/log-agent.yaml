apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: logging}
spec:
  url: https://charts.example.com
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: log-agent, namespace: logging}
spec:
  interval: 1h
  chart:
    spec:
      chart: log-agent
      version: 1.0.0
      sourceRef: {kind: HelmRepository, name: charts}
