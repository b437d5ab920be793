apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web}]
  {{- toYaml .Values.podSpec | nindent 2 }}
  {{- if .Values.job.enabled }}
  tolerations: {{ toJson .Values.job.tolerations }}
  {{- end }}
