releases:
  - name: web
    chart: vendor/web
    values:
      - tolerations: [{key: team, operator: Exists}]
      - tolerations: [{key: spot, operator: Exists}] # want note "team=*"
