node-label: ["node-role.kubernetes.io/worker=true"] # want error "so the kubelet refuses it"
