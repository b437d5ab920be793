apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: []
	tolerations: [] # want error "tab"
