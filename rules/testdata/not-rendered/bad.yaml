apiVersion: v1
kind: Pod
metadata: {name: web} # want note "template"
spec:
  containers: [{name: app, image: app}]
  {% if live %}
  tolerations: [{key: live, operator: Exists}]
  {% endif %}
