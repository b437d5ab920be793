policies:
  reserved-pool: [{pool: production, namespaces: ["prod-*"]}]
