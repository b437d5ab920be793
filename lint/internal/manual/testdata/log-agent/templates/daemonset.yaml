apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: log-agent}
  template:
    metadata:
      labels: {app: log-agent}
    spec:
      tolerations: {{ toJson .Values.tolerations }}
      containers:
        - {name: agent, image: "example.com/log-agent:1.0.0"}
