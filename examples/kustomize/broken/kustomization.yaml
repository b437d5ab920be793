# A wrapper that only CI builds. The base lacks a toleration.
resources: [../base]
transformers: [taintlint.yaml]
buildMetadata: [originAnnotations]
