just: [broken, and, no, workload
---
# an empty document
