tolerations: [{key: a, operator: Exists}] # want warning "never reads tolerations"
server:
  tolarations: [{key: b, operator: Exists}] # want warning "never reads server.tolarations"
