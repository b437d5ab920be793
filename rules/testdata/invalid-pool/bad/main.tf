resource "aws_eks_node_group" "infra" {
  cluster_name    = "other"
  node_group_name = "infra"
  labels          = { "node-role.kubernetes.io/infra" = "true" } # want warning "reserved label"
}
