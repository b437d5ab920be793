package poolspec

// These layouts mirror the APIs of the managed services. Several formats spell them, Terraform's in snake case.

// EKSLayout takes the name of the list of taints.
// https://github.com/aws-controllers-k8s/eks-controller/blob/main/apis/v1alpha1/nodegroup.go
func EKSLayout(taints Path) Layout {
	return Layout{
		Labels: Paths{"labels"}, Taints: Paths{taints}, Shape: APITaints, Platform: (*Draft).AddManagedEKS,
		StrayLabels: Paths{"scalingConfig.labels"}, StrayTaints: below("scalingConfig", taints),
		Machine: MachineLayout{Types: Paths{"instanceTypes"}, Image: Paths{"amiType"}, Spot: Paths{"capacityType"}},
		Size: SizeLayout{
			Most: Paths{"scalingConfig.maxSize"}, Disk: Paths{"diskSize"}, Tuned: Paths{"launchTemplate"},
		},
	}
}

// GKELayout takes the path to the node config, and the name of its list of taints.
func GKELayout(config, taints Path) Layout {
	in := func(fields ...Path) Paths { return below(config, fields...) }
	return Layout{
		Labels: in("labels"), Taints: in(taints), Shape: APITaints, Platform: (*Draft).AddGKE,
		StrayLabels: Paths{"labels", "nodeLabels", config + ".nodeLabels"},
		StrayTaints: Paths{"taint", "taints", config + ".nodeTaints"},
		Machine: MachineLayout{
			Types: in("machineType"), Zones: Paths{"nodeLocations", "locations"}, Image: in("imageType"),
			Spot:      in("spot"),
			GPU:       in("guestAccelerator", "accelerators"),
			Sandbox:   in("sandboxConfig.sandboxType", "sandboxConfig.type"),
			ArchTaint: in("taintConfig.architectureTaintBehavior"), Queued: Paths{"queuedProvisioning.enabled"},
		},
		Size: SizeLayout{
			Total: Paths{"autoscaling.totalMaxNodeCount"}, Most: Paths{"autoscaling.maxNodeCount"},
			Count: Paths{"nodeCount"}, PerZone: true,
			MaxPods: Paths{"maxPodsPerNode", "maxPodsConstraint.maxPodsPerNode"},
			Disk:    in("diskSizeGb"), OtherDisk: in("ephemeralStorageLocalSsdConfig", "ephemeralStorageConfig"),
		},
	}
}

// AKSLayout is that of an agent pool.
var AKSLayout = Layout{
	Name: Paths{"name"}, Labels: Paths{"nodeLabels"}, Taints: Paths{"nodeTaints"},
	StartupTaints: Paths{"nodeInitializationTaints"}, Shape: StringTaints, Platform: (*Draft).AddAKS,
	StrayLabels: Paths{"labels"}, StrayTaints: Paths{"taints"},
	Machine: MachineLayout{
		Types: Paths{"vmSize"}, Image: Paths{"osType"}, Spot: Paths{"scaleSetPriority", "priority"},
		Critical: Paths{"onlyCriticalAddonsEnabled"}, Mode: Paths{"mode"},
		Zones: Paths{"availabilityZones", "zones"}, Region: Paths{"/spec.location", "/spec.forProvider.location"},
	},
	Size: SizeLayout{
		Scales: Paths{"enableAutoScaling", "autoScalingEnabled"}, Most: Paths{"maxCount"},
		Count: Paths{"count", "nodeCount"}, MaxPods: Paths{"maxPods"},
		Disk: Paths{"osDiskSizeGB", "osDiskSizeGb"}, OtherDisk: Paths{"kubeletDiskType"},
		SharedGPUs: Paths{"gpuInstanceProfile", "gpuInstance"},
	},
}
