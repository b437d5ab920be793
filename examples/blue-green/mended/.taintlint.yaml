policies:
  reserved-pool: &pairs
    - {pool: blue, labels: {app: blue}}
    - {pool: green, labels: {app: green}}
  required-pool: *pairs
