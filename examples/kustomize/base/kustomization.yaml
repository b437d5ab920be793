resources: [trainer.yaml]
