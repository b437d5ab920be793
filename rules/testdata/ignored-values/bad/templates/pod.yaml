apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web}]
  {{- with .Values.server }}
  tolerations: {{ toJson .tolerations }}
  {{- end }}
