repos:
  - repo: /path/to/taintlint # your clone, or its URL
    rev: HEAD # pin it with: pre-commit autoupdate --bleeding-edge
    hooks:
      - id: taintlint
