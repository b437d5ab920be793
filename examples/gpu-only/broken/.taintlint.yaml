rules: {gpu-pool-without-gpu: error}
policies:
  required-taint: [{pool: "gpu-*", taint: "nvidia.com/gpu:NoSchedule"}]
