package pools

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// unreadTool is a way of making a cluster whose pools are not read.
type unreadTool struct {
	tool       string
	extensions []string
	// inProject is set when a file counts only in or below the folder of the tool's project file.
	inProject bool
	// hint is a quick test that comes before marker. A file that holds readIf has its pools read after all.
	hint, readIf string
	marker       *regexp.Regexp
	// command prints the pools in a format that is read.
	command string
}

const (
	listAKS = "az aks nodepool list -g GROUP --cluster-name CLUSTER -o json"
	listGKE = "gcloud container node-pools list --cluster CLUSTER --format json"
	listEKS = "aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name GROUP"
)

var (
	sourceFiles = []string{".ts", ".js", ".mjs", ".py", ".go", ".cs", ".java"}
	yamlFiles   = []string{".yaml", ".yml"}
)

var unreadTools = []unreadTool{
	{
		tool: "Bicep", extensions: []string{".bicep"}, command: listAKS,
		marker: regexp.MustCompile(`(?im)^[ \t]*(resource \w+ 'Microsoft\.ContainerService/managedClusters(/agentPools)?@|module \w+ '[^']*/container-service/managed-cluster:)[^']*' *=`),
	},
	{
		tool: "ARM", extensions: []string{".json"}, hint: "eploymentTemplate.json", command: listAKS,
		marker: regexp.MustCompile(`(?i)"type": *"Microsoft\.ContainerService/managedClusters(/agentPools)?"`),
	},
	{
		tool: "CloudFormation", extensions: []string{".yaml", ".yml", ".json"}, hint: "AWS::EKS::Cluster",
		readIf: "AWS::EKS::Nodegroup",
		marker: regexp.MustCompile(`\bType"?: *["']?AWS::EKS::Cluster\b`),
	},
	{
		tool: "CDK", extensions: sourceFiles, inProject: true, command: listEKS,
		marker: regexp.MustCompile(`(?i:eks\w*)\.(New)?(Cfn|Fargate)?(Cluster|Nodegroup)\(|\.(?i:add_?nodegroup_?capacity)\(|\bEksBlueprint\.builder\(`),
	},
	{
		tool: "Pulumi", extensions: sourceFiles, inProject: true,
		marker: regexp.MustCompile(`\b(?i:eks|container|containerservice)\.(v\w+\.)?(New)?((Managed|Kubernetes)?Cluster|(Managed)?NodeGroup(V2)?|(KubernetesCluster)?NodePool|AgentPool)\(|\.(New)?KubernetesCluster\(`),
	},
	{
		tool: "Pulumi", extensions: yamlFiles, hint: "runtime: yaml",
		marker: regexp.MustCompile(`\btype: *(eks|aws:eks|gcp:container|azure(-native)?:containerservice)[\w/:]*:(Managed|Kubernetes)?Cluster\b`),
	},
	{
		tool: "a Terraform provider", extensions: []string{".tf", ".tofu"},
		marker: regexp.MustCompile(`resource "(alicloud_cs_managed_kubernetes|vultr_kubernetes|openstack_containerinfra_cluster_v1|rancher2_cluster_v2|` +
			`(exoscale_sks|ibm_container_vpc|kops|nebius_mk8s_v1|rke|stackit_ske)_cluster)"`),
	},
	{
		tool: "Ansible", extensions: yamlFiles, hint: "gcp_container_", command: listGKE,
		marker: regexp.MustCompile(`(?m)^[ \t-]+(google\.cloud\.)?gcp_container_(cluster|node_pool):`),
	},
	{
		tool: "Ansible", extensions: yamlFiles, hint: "azure_rm_aks", command: listAKS,
		marker: regexp.MustCompile(`(?m)^[ \t-]+(azure\.azcollection\.)?azure_rm_aks(agentpool)?:`),
	},
	{
		tool: "Ansible", extensions: yamlFiles, hint: "community.aws.", command: listEKS,
		marker: regexp.MustCompile(`(?m)^[ \t-]+community\.aws\.(aws_)?eks_(cluster|nodegroup):`),
	},
}

// ProjectOf returns the tool whose project file has this name, or "".
func ProjectOf(name string) string {
	switch name {
	case "Pulumi.yaml", "Pulumi.yml":
		return "Pulumi"
	case "cdk.json":
		return "CDK"
	}
	return ""
}

func (t *unreadTool) takes(file, project string) bool {
	if t.inProject && t.tool != project {
		return false
	}
	return slices.Contains(t.extensions, path.Ext(file))
}

// MayMakeCluster reports whether UnreadCluster would look at a file. project is the tool of the project that holds it, if any.
func MayMakeCluster(file, project string) bool {
	return slices.ContainsFunc(unreadTools, func(t unreadTool) bool { return t.takes(file, project) })
}

// UnreadCluster returns the place where a file makes a cluster or pools that are not read.
func UnreadCluster(file string, text []byte, project string) (unread model.Unread, found bool) {
	for _, t := range unreadTools {
		if !t.takes(file, project) || !bytes.Contains(text, []byte(t.hint)) {
			continue
		}
		if t.readIf != "" && bytes.Contains(text, []byte(t.readIf)) {
			continue
		}
		for _, at := range t.marker.FindAllIndex(text, -1) {
			before := text[:at[0]]
			line := strings.TrimSpace(string(before[bytes.LastIndexByte(before, '\n')+1:]))
			if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
				continue
			}
			remedy := model.RemedySnapshot
			if t.command != "" {
				remedy = model.Advice("run taintlint snapshot, or give --pools the output of: " + t.command)
			}
			return model.NotRead(model.Span{File: file, Line: bytes.Count(before, []byte("\n")) + 1, Column: 1},
				"it makes a cluster with "+t.tool+", whose pools are not read",
				remedy), true
		}
	}
	return unread, false
}
