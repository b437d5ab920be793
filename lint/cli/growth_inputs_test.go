//go:build linux

package cli_test

import (
	"fmt"
	"strings"
)

// repository holds the text of generated files, by name.
type repository map[string]*strings.Builder

func (r repository) add(file, format string, args ...any) {
	if r[file] == nil {
		r[file] = &strings.Builder{}
	}
	fmt.Fprintf(r[file], format, args...)
}

// addPools declares a general pool and some dedicated ones, named p0, p1 and so on.
func (r repository) addPools(file, cluster string, dedicated int) {
	r.add(file, "apiVersion: taintlint/v1\nkind: NodePools\nmetadata: {name: %s}\npools:\n  - name: general\n", cluster)
	for i := range dedicated {
		r.add(file, "  - {name: p%[1]d, labels: {pool: p%[1]d}, taints: [\"dedicated=p%[1]d:NoSchedule\"]}\n", i)
	}
}

func (r repository) addDeployment(file string, name any, scheduling string) {
	r.add(file, `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w%[1]v
  namespace: shop
spec:
  selector: {matchLabels: {app: w%[1]v}}
  template:
    metadata: {labels: {app: w%[1]v}}
    spec:
      containers: [{name: main, image: app}]
%[2]s`, name, scheduling)
}

// onPool selects a dedicated pool and tolerates its taint.
func onPool(pool int) string {
	return fmt.Sprintf(`      nodeSelector: {pool: p%[1]d}
      tolerations:
        - key: dedicated
          value: p%[1]d
          effect: NoSchedule
`, pool)
}

func misspelled(pool int) string { return strings.Replace(onPool(pool), "NoSchedule", "NoSchedul", 1) }

func stranded(pool int) string { return strings.Replace(onPool(pool), "value: p", "value: px", 1) }

const dumpedNode = `- apiVersion: v1
  kind: Node
  metadata:
    labels:
      eks.amazonaws.com/nodegroup: p%[2]d
      kubernetes.io/arch: amd64
      kubernetes.io/hostname: n%[1]d
      kubernetes.io/os: linux
      pool: p%[2]d
      topology.kubernetes.io/zone: z%[3]d
    name: n%[1]d
    uid: node-%[1]d
  status:
    phase: Running
  spec:
    providerID: aws:///i-%[1]d
`

const dumpedPod = `- apiVersion: v1
  kind: Pod
  metadata:
    name: pod%[1]d
    namespace: team%[2]d
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: %[3]s
      name: owner
    uid: pod-%[1]d
  status:
    phase: Running
  spec:
    containers:
    - image: app
      name: main
    nodeName: n%[4]d
`

const agentScheduling = `    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - n%d
    tolerations:
    - operator: Exists
`

const defaultTolerations = `    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
`

// growDump writes nodes in 20 pools, each with one DaemonSet's pod and nine others.
func growDump(r repository, nodes int) {
	const file, dedicated = "dump.yaml", "    - effect: NoSchedule\n      key: dedicated\n      value: p%[1]d\n"
	r.add(file, "apiVersion: v1\nitems:\n")
	for node := range nodes {
		r.add(file, dumpedNode, node, node%20, node%3)
		if pool := node % 20; pool > 0 {
			r.add(file, "    taints:\n"+dedicated, pool)
		}
	}
	for node := range nodes {
		r.add(file, dumpedPod, node, node%20, "DaemonSet", node)
		r.add(file, agentScheduling, node)
	}
	for pod := nodes; pod < 10*nodes; pod++ {
		node := pod % nodes
		r.add(file, dumpedPod+defaultTolerations, pod, pod%20, "ReplicaSet", node)
		if pool := node % 20; pool > 0 {
			r.add(file, dedicated+"    nodeSelector:\n      pool: p%[1]d\n", pool)
		}
	}
	r.add(file, "kind: List\n")
}

// growAffinities has each workload follow the next one on its pool, and keep its own pods apart.
func growAffinities(r repository, workloads int) {
	const term = `        %s:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: w%d}}}
`
	r.addPools("pools.yaml", "main", 10)
	for i := range workloads {
		affinity := fmt.Sprintf("      affinity:\n"+term+term, "podAffinity", (i+10)%workloads, "podAntiAffinity", i)
		r.addDeployment(fmt.Sprintf("apps/%d.yaml", i/10), i, onPool(i%10)+affinity)
	}
}

func growClusters(r repository, clusters int) {
	for i := range clusters {
		r.addPools(fmt.Sprintf("infra/c%d/pools.yaml", i), fmt.Sprint("c", i), 8)
	}
	for i := range 1000 {
		scheduling := ""
		if i%3 == 0 {
			scheduling = onPool(i % 8)
		}
		r.addDeployment(fmt.Sprintf("apps/w%d.yaml", i), i, scheduling)
	}
}

// growClusterFolders writes like clusters, each with its own workloads.
func growClusterFolders(r repository, clusters int) {
	for i := range clusters {
		r.addPools(fmt.Sprintf("clusters/c%d/pools.yaml", i), fmt.Sprint("c", i), 5)
		for pool := range 5 {
			r.addDeployment(fmt.Sprintf("clusters/c%d/apps.yaml", i), pool, onPool(pool))
		}
	}
}

func growExcludes(r repository, files int) {
	growMistakes(1, onPool)(r, files)
	r.add(".taintlint.yaml", "exclude:\n")
	for i := range files {
		r.add(".taintlint.yaml", "  - old/w%d-*.yaml\n", i)
	}
}

func growOverlays(r repository, overlays int) {
	r.addPools("pools.yaml", "prod", 8)
	r.add("base/kustomization.yaml", "resources: [all.yaml]\n")
	for i := range 5 {
		r.addDeployment("base/all.yaml", i, "")
	}
	for i := range overlays {
		dir := fmt.Sprintf("overlays/o%d/", i)
		r.add(dir+"kustomization.yaml", "namespace: team%d\nresources: [../../base]\npatches: [{path: patch.yaml}]\n", i)
		r.addDeployment(dir+"patch.yaml", 0, onPool(i%8))
	}
}

func growKustomization(r repository, applications int) {
	r.addPools("pools.yaml", "prod", 8)
	r.add("base/kustomization.yaml", "resources:\n")
	for i := range applications {
		file := fmt.Sprintf("base/w%d.yaml", i)
		r.add("base/kustomization.yaml", "- w%d.yaml\n", i)
		r.addDeployment(file, i, onPool(i%8))
		r.add(file, "---\napiVersion: v1\nkind: Service\nmetadata: {name: w%d, namespace: shop}\nspec: {ports: [{port: 80}]}\n", i)
		r.add(file, "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: w%d, namespace: shop}\ndata: {a: b}\n", i)
	}
}

func growFlux(r repository, releases int) {
	r.addPools("clusters/prod/pools.yaml", "prod", 8)
	r.add("charts/web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n")
	r.add("charts/web/values.yaml", "tolerations: []\nnodeSelector: {}\n")
	r.addDeployment("charts/web/templates/web.yaml", "{{ .Release.Name }}-web", `      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
`)
	for i := range releases {
		r.add(fmt.Sprintf("clusters/prod/k%d.yaml", i), `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: k%[1]d, namespace: flux-system}
spec:
  path: ./apps/a%[1]d
  sourceRef: {kind: GitRepository, name: flux-system}
`, i)
		r.add(fmt.Sprintf("apps/a%d/kustomization.yaml", i), "resources: [release.yaml]\n")
		r.add(fmt.Sprintf("apps/a%d/release.yaml", i), `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: r%[1]d, namespace: shop}
spec:
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    nodeSelector: {pool: p%[2]d}
    tolerations: [{key: dedicated, value: p%[2]d, effect: NoSchedule}]
`, i, i%8)
	}
}

// growRange writes one chart that ranges over the applications in its values.
func growRange(r repository, applications int) {
	r.addPools("pools.yaml", "prod", 8)
	r.add("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n")
	r.add("web/templates/apps.yaml", "{{- range $name, $app := .Values.apps }}\n")
	r.addDeployment("web/templates/apps.yaml", "{{ $name }}", `      tolerations: {{- toYaml $app.tolerations | nindent 8 }}
      nodeSelector: {{- toYaml $app.nodeSelector | nindent 8 }}
{{- end }}
`)
	r.add("web/values.yaml", "apps:\n")
	for i := range applications {
		r.add("web/values.yaml", "    a%d:\n%s", i, onPool(i%8))
	}
}

// growTemplate writes one long template, whose lines have few keys.
func growTemplate(r repository, applications int) {
	r.add("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n")
	for i := range applications {
		r.addDeployment("web/templates/apps.yaml", fmt.Sprint(i, "-{{ .Release.Name }}"), onPool(0))
	}
}

// growReplacements writes a kustomization that copies a value into each of its applications.
func growReplacements(r repository, applications int) {
	growKustomization(r, applications)
	r.add("base/kustomization.yaml", "replacements:\n")
	for i := range applications {
		r.add("base/kustomization.yaml", `- source: {kind: ConfigMap, name: w%[1]d, fieldPath: data.a}
  targets: [{select: {kind: Deployment, name: w%[1]d}, fieldPaths: [spec.template.spec.containers.0.image]}]
`, i)
	}
}

const nodeGroups = `variable "groups" {}
resource "aws_eks_node_group" "each" {
  for_each        = var.groups
  cluster_name    = "prod"
  node_group_name = each.key
  labels          = { pool = each.key }
  taint {
    key    = "dedicated"
    value  = each.value.taint
    effect = "NO_SCHEDULE"
  }
}
`

func growForEach(r repository, groups int) {
	r.addDeployment("web.yaml", 0, onPool(0))
	r.add("main.tf", nodeGroups+"resource \"aws_eks_cluster\" \"prod\" { name = \"prod\" }\n")
	r.add("terraform.tfvars", "groups = {\n")
	for i := range groups {
		r.add("terraform.tfvars", "  p%[1]d = { taint = \"p%[1]d\" }\n", i)
	}
	r.add("terraform.tfvars", "}\n")
}

func growModules(r repository, depth int) {
	const call = "module \"next\" {\n  source = \"%sm%d\"\n  groups = %s\n}\n"
	r.addDeployment("web.yaml", 0, stranded(0))
	r.add("main.tf", call, "./", 0, `{ p0 = { taint = "p0" } }`)
	for i := range depth - 1 {
		r.add(fmt.Sprintf("m%d/main.tf", i), "variable \"groups\" {}\n"+call, "../", i+1, "var.groups")
	}
	r.add(fmt.Sprintf("m%d/main.tf", depth-1), nodeGroups)
}

// growMistakes returns an axis of workloads that each have a mistake, so many to a file.
func growMistakes(perFile int, scheduling func(pool int) string) func(repository, int) {
	return func(r repository, workloads int) {
		r.addPools("pools.yaml", "prod", 8)
		for i := range workloads {
			r.addDeployment(fmt.Sprintf("apps/w%d.yaml", i/perFile), i, scheduling(i%8))
		}
	}
}

func growIgnoreEntries(r repository, workloads int) {
	growMistakes(10, misspelled)(r, workloads)
	r.add(".taintlint.yaml", "ignore:\n")
	for i := range workloads {
		r.add(".taintlint.yaml", "  - {rule: invalid-effect, object: Deployment/w%d, reason: known}\n", i)
	}
}

func ignoredByComment(pool int) string {
	return strings.TrimSuffix(misspelled(pool), "\n") + " # taintlint:ignore invalid-effect known\n"
}

// growLists returns an axis of 20 workloads whose last list grows. The item's format takes the workload's number and its own.
func growLists(head func(pool int) string, item string) func(repository, int) {
	return func(r repository, items int) {
		r.addPools("pools.yaml", "prod", 20)
		for i := range 20 {
			file := fmt.Sprintf("w%d.yaml", i)
			r.addDeployment(file, i, head(i))
			for j := range items {
				r.add(file, item, i, j)
			}
		}
	}
}

func requiredAffinity(int) string {
	return `      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
`
}

// growPolicies returns an axis of namespaces, in each of which a policy of its own gives a workload its toleration.
func growPolicies(policy string) func(repository, int) {
	return func(r repository, namespaces int) {
		r.addPools("pools.yaml", "prod", 1)
		for i := range namespaces {
			file := fmt.Sprintf("teams/%d.yaml", i/10)
			r.add(file, teamsWorkload, i)
			r.add(file, policy, i)
		}
	}
}

const (
	teamsWorkload = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: team%d}
spec:
  template:
    spec:
      containers: [{name: main, image: app}]
      nodeSelector: {pool: p0}
`
	clusterPolicy = `---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: team%[1]d}
spec:
  rules:
    - match: {any: [{resources: {kinds: [Pod], namespaces: [team%[1]d]}}]}
      mutate: {patchStrategicMerge: {spec: {tolerations: [{key: dedicated, value: p0}]}}}
`
	namespacedPolicy = `---
apiVersion: kyverno.io/v1
kind: Policy
metadata: {name: tolerate, namespace: team%[1]d}
spec:
  rules:
    - match: {any: [{resources: {kinds: [Pod]}}]}
      mutate: {patchStrategicMerge: {spec: {tolerations: [{key: dedicated, value: p0}]}}}
`
	gatekeeperAssign = `---
apiVersion: mutations.gatekeeper.sh/v1
kind: Assign
metadata: {name: team%[1]d}
spec:
  applyTo: [{groups: [""], versions: [v1], kinds: [Pod]}]
  match: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: team%[1]d}}}
  location: spec.tolerations
  parameters: {assign: {value: [{key: dedicated, value: p0}]}}
`
	autoscalers = `      tolerations: [{key: dedicated, value: p0}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: team%[1]d}
spec: {scaleTargetRef: {kind: Deployment, name: web}, minReplicas: 2}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: team%[1]d}
spec: {targetRef: {kind: Deployment, name: web}}
`
)

func growOneLine(r repository, pods int) {
	const pod = `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"w%d"},` +
		`"spec":{"tolerations":[{"key":"a","effect":"NoSchedul"}],"containers":[{"name":"c","image":"i"}]}}`
	r.add("pods.json", `{"apiVersion":"v1","kind":"List","items":[`+pod, 0)
	for i := 1; i < pods; i++ {
		r.add("pods.json", ","+pod, i)
	}
	r.add("pods.json", "]}\n")
}

// growList writes one List of pods that each lack a toleration.
func growList(r repository, pods int) {
	r.addPools("pools.yaml", "prod", 1)
	r.add("pods.yaml", "apiVersion: v1\nkind: List\nitems:\n")
	for i := range pods {
		r.add("pods.yaml", `- apiVersion: v1
  kind: Pod
  metadata: {name: w%d}
  spec:
    containers: [{name: main}]
    nodeSelector: {pool: p0}
`, i)
	}
}

// growOwnPools returns an axis of workloads that each have a pool of their own.
func growOwnPools(scheduling func(pool int) string) func(repository, int) {
	return func(r repository, workloads int) {
		r.addPools("pools.yaml", "prod", workloads)
		for i := range workloads {
			r.addDeployment(fmt.Sprintf("apps/w%d.yaml", i/10), i, scheduling(i))
		}
	}
}

func intolerant(pool int) string { return fmt.Sprintf("      nodeSelector: {pool: p%d}\n", pool) }

// replacing returns an axis with another text in the place of one.
func replacing(old, text string, grow func(repository, int)) func(repository, int) {
	return func(r repository, size int) {
		grow(r, size)
		for name, was := range r {
			r[name] = nil
			r.add(name, "%s", strings.ReplaceAll(was.String(), old, text))
		}
	}
}

// growRunning writes a dump of node groups with ten workloads each, of which one is in a file too.
// A check passes over its folder.
func growRunning(r repository, groups int) {
	const file = "testdata/dump.yaml"
	r.add(file, "{apiVersion: v1, kind: Node, metadata: {name: general, uid: general}}\n")
	for i := range groups {
		r.addDeployment(fmt.Sprintf("apps/w%d.yaml", i/10), i, onPool(i))
		r.add(file, `---
apiVersion: v1
kind: Node
metadata: {name: n%[1]d, uid: n%[1]d, labels: {eks.amazonaws.com/nodegroup: p%[1]d, pool: p%[1]d}}
spec: {providerID: "aws:///i-%[1]d", taints: [{key: dedicated, value: p%[1]d, effect: NoSchedule}]}
`, i)
	}
	for i := range 10 * groups {
		r.add(file, `---
apiVersion: v1
kind: Pod
metadata:
  {name: w%[1]d-0, namespace: shop, uid: w%[1]d, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: w%[1]d}]}
spec:
  containers: [{name: main}]
  nodeName: n%[2]d
  nodeSelector: {pool: p%[2]d}
  tolerations: [{key: dedicated, value: p%[2]d, effect: NoSchedule}]
status: {phase: Running}
`, i, i%groups)
	}
}

// growRunningPools also has the groups' specs, so that a change can edit them.
func growRunningPools(r repository, groups int) {
	growRunning(r, groups)
	r.addPools("pools.yaml", "prod", groups)
}

// growOverloads writes pools of one node, each of which is too small for its three workloads together.
func growOverloads(r repository, pools int) {
	r.addPools("pools.yaml", "prod", 0)
	for i := range pools {
		r.add("pools.yaml", "  - {name: p%[1]d, labels: {pool: p%[1]d}, machineTypes: [m5.xlarge], maxNodes: 1}\n", i)
		for j := range 3 {
			requests := "      resources: {requests: {cpu: 1500m}}\n"
			r.addDeployment(fmt.Sprintf("apps/w%d.yaml", i), 3*i+j, intolerant(i)+requests)
		}
	}
}

// growPlan writes a plan that gives each node group a taint, and so evicts the workload there.
func growPlan(r repository, groups int) {
	const group = `,{"address":"aws_eks_node_group.p%[1]d","mode":"managed","type":"aws_eks_node_group","name":"p%[1]d",
"values":{"cluster_name":"prod","node_group_name":"p%[1]d","labels":{"pool":"p%[1]d"},"taint":[%[2]s]}}`
	addState := func(taint string) {
		r.add("plan.json", `{"root_module":{"resources":[{"address":"aws_eks_cluster.prod","mode":"managed",
"type":"aws_eks_cluster","name":"prod","values":{"name":"prod"}}`)
		for i := range groups {
			r.add("plan.json", group, i, taint)
		}
		r.add("plan.json", "]}}")
	}
	r.add("plan.json", `{"format_version":"1.2","terraform_version":"1.11.5","planned_values":`)
	addState(`{"key":"retired","value":"true","effect":"NO_EXECUTE"}`)
	r.add("plan.json", `,"prior_state":{"values":`)
	addState("")
	r.add("plan.json", "}}\n")
	for i := range groups {
		r.addDeployment(fmt.Sprintf("apps/w%d.yaml", i/10), i, intolerant(i))
	}
}

// growCopies writes the same workload, with a mistake, in many files.
func growCopies(r repository, copies int) {
	r.addPools("pools.yaml", "prod", 8)
	for i := range copies {
		r.addDeployment(fmt.Sprintf("sites/s%d.yaml", i), "eb", misspelled(i%8))
	}
}

// onOnePool returns an axis of workloads that are all scheduled the same way.
func onOnePool(scheduling string) func(repository, int) {
	return growMistakes(10, func(int) string { return scheduling })
}

// growVolumes writes nodes that each have a local volume, and a workload that claims it.
func growVolumes(r repository, nodes int) {
	for i := range nodes {
		file := fmt.Sprintf("apps/w%d.yaml", i/10)
		r.addDeployment(file, i, fmt.Sprintf("      volumes: [{name: data, persistentVolumeClaim: {claimName: v%d}}]\n", i))
		r.add(file, `---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: v%[1]d, namespace: shop}, spec: {volumeName: v%[1]d}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: v%[1]d}
spec:
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n%[1]d]}]}]}
`, i)
		r.add("nodes.yaml", "---\n{apiVersion: v1, kind: Node, metadata: {name: n%d}}\n", i)
	}
}

// growClasses writes RuntimeClasses that each bring a workload to a pool of its own.
func growClasses(r repository, classes int) {
	growOwnPools(func(i int) string { return fmt.Sprintf("      runtimeClassName: p%d\n", i) })(r, classes)
	for i := range classes {
		r.add("classes.yaml", `---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: p%[1]d}
handler: runc
scheduling: {nodeSelector: {pool: p%[1]d}, tolerations: [{key: dedicated, value: p%[1]d}]}
`, i)
	}
}
