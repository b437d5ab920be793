resources: [../base]
patches:
  - path: toleration.yaml
transformers: [taintlint.yaml]
buildMetadata: [originAnnotations]
