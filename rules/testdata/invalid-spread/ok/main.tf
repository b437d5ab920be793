# The provider has defaults for maxSkew and whenUnsatisfiable, and blocks for lists.
resource "kubernetes_deployment_v1" "web" {
  metadata { name = "web" }
  spec {
    template {
      metadata { labels = { app_name = "web", tier = 1 } }
      spec {
        container { name = "main" }
        topology_spread_constraint {
          topology_key = "topology.kubernetes.io/zone"
          label_selector { match_labels = { app_name = "web", tier = 1 } }
        }
        affinity {
          pod_anti_affinity {
            required_during_scheduling_ignored_during_execution {
              topology_key = "kubernetes.io/hostname"
              namespaces   = ["default"]
              label_selector { match_labels = { app_name = "web" } }
            }
          }
        }
      }
    }
  }
}
