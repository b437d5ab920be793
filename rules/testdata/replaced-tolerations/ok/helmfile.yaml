releases:
  - name: web
    chart: vendor/web
    values:
      - tolerations: [{key: team, value: a}]
      - tolerations: [{key: team, value: b}, {key: spot, operator: Exists}]
