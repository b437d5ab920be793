package snapshot_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/clitest/plane"
)

const (
	snapshotFile = ".taintlint/prod.yaml"
	eksContext   = "arn:aws:eks:eu-west-1:111122223333:cluster/prod"
)

// cluster is a control plane that runs testdata/cluster/objects.txtar, with the commands of a user who has the
// manual's ClusterRole.
type cluster struct {
	*plane.Plane
	files               map[string]string
	kubeconfig, version string
}

func startCluster(t *testing.T) cluster {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/cluster/objects.txtar")
	clitest.Must(t, err)
	c := cluster{Plane: plane.Start(t, "--enable-admission-plugins=PodTolerationRestriction"), files: map[string]string{}}
	for _, file := range archive.Files {
		c.files[file.Name] = string(file.Data)
	}
	c.kubeconfig = c.Kubeconfig(plane.Guest, eksContext)
	var server struct{ GitVersion string }
	clitest.Must(t, json.Unmarshal(c.Must("GET", "/version", nil), &server))
	c.version = server.GitVersion
	role := clitest.ReadFile(t, clitest.Project, "examples", "snapshot", "role.yaml")
	c.Create(role + "---\n" + c.files["definitions.yaml"])
	c.WaitFor("the CRDs", func() bool {
		status, _ := c.Call("GET", "/apis/kustomize.toolkit.fluxcd.io/v1", nil)
		return status == 200
	})
	c.addNode("apps", 1, "a", "")
	c.addNode("apps", 2, "b", "")
	c.addNode("batch", 3, "a", "{key: team, value: batch, effect: NoSchedule}")
	c.addNode("system", 4, "a", "{key: CriticalAddonsOnly, effect: NoSchedule}")
	c.Create(c.files["objects.yaml"])
	c.StartScheduler()
	c.StartControllers()
	c.waitForPods(8, 0)
	return c
}

func nodeName(number int) string { return fmt.Sprintf("ip-10-9-8-%d.ec2.internal", number) }

func (c cluster) addNode(group string, number int, zone, taint string) {
	c.Must("POST", "/api/v1/nodes", strings.NewReplacer(
		"NAME", nodeName(number), "GROUP", group, "NUMBER", fmt.Sprint(number), "ZONE", zone, "TAINT", taint,
		"VERSION", c.version,
	).Replace(c.files["node.yaml"]))
}

// removeNode also does what the garbage collector would.
func (c cluster) removeNode(number int) {
	c.Must("DELETE", "/api/v1/nodes/"+nodeName(number), nil)
	for _, pod := range plane.List[corev1.Pod](c.Plane, "/api/v1/pods?fieldSelector=spec.nodeName="+nodeName(number)) {
		c.Call("DELETE", "/api/v1/namespaces/"+pod.Namespace+"/pods/"+pod.Name+"?gracePeriodSeconds=0", nil)
	}
}

func (c cluster) waitForPods(bound, unschedulable int) {
	c.WaitFor(fmt.Sprint(bound, " pods on nodes and ", unschedulable, " on none"), func() bool {
		var got [2]int
		for _, pod := range plane.List[corev1.Pod](c.Plane, "/api/v1/pods") {
			if pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil {
				got[0]++
			} else if pod.Spec.NodeName == "" && len(pod.Status.Conditions) > 0 {
				got[1]++
			}
		}
		return got == [2]int{bound, unschedulable}
	})
}

// repository holds those of the archive's files that are in a folder.
func (c cluster) repository(t *testing.T, folder string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range c.files {
		if within, found := strings.CutPrefix(name, folder+"/"); found {
			clitest.WriteFile(t, dir, within, text)
		}
	}
	clitest.CommitAll(t, dir)
	clitest.Succeed(t, dir, "git", "remote", "add", "origin", "git@git.example.com:acme/"+folder+".git")
	c.expect(t, dir, 0, "snapshot", "Wrote "+snapshotFile)
	clitest.CommitAll(t, dir)
	return dir
}

// expect runs the command, and returns all that it printed.
func (c cluster) expect(t *testing.T, dir string, code int, command string, parts ...string) string {
	t.Helper()
	args := append([]string{"KUBECONFIG=" + c.kubeconfig, "taintlint"}, strings.Fields(command)...)
	got := clitest.Run(t, dir, "env", args...)
	if got.Code != code {
		t.Errorf("%s: want exit %d, got %+v", command, code, got)
	}
	clitest.Contains(t, got.Stdout+got.Stderr, parts...)
	return got.Stdout + got.Stderr
}

func edit(t *testing.T, dir, name, old, replacement string) {
	t.Helper()
	text := clitest.ReadFile(t, dir, name)
	clitest.Contains(t, text, old)
	clitest.WriteFile(t, dir, name, strings.Replace(text, old, replacement, 1))
	t.Cleanup(func() { clitest.WriteFile(t, dir, name, text) })
}

// TestCluster has one control plane for all its parts, each of which leaves it as it was.
func TestCluster(t *testing.T) {
	c := startCluster(t)
	apps, infra := c.repository(t, "apps"), c.repository(t, "infra")
	written := clitest.ReadFile(t, apps, snapshotFile)
	const live = " --context " + eksContext

	t.Run("the file", func(t *testing.T) {
		const golden = "testdata/cluster/prod.yaml"
		version := regexp.MustCompile(`(?m)^(kubernetesVersion|digest): .*\n`)
		if got := version.ReplaceAllString(written, ""); *clitest.Update {
			clitest.WriteFile(t, "", golden, got)
		} else if got != clitest.ReadFile(t, golden) {
			t.Errorf("it is not %s:\n%s", golden, got)
		}
		validate(t, written)
	})
	t.Run("no secret, address or login is in it", func(t *testing.T) {
		secrets := strings.Fields("PLANTED planted 10.9.8 10-9-8 i-0abc 127.0.0.1 111122223333")
		for _, secret := range append(secrets, c.Token(plane.Guest)) {
			if strings.Contains(written, secret) {
				t.Errorf("it has %s:\n%s", secret, written)
			}
		}
	})
	t.Run("it catches a typo with no config", func(t *testing.T) {
		c.expect(t, apps, 0, "", "0 errors, 0 warnings", "Judged 2 of 2")
		edit(t, apps, "deploy/web.yaml", "role: apps", "role: aps")
		c.expect(t, apps, 1, "--format line", "deploy/web.yaml:", "error: Deployment shop/web has nowhere to run")
	})
	t.Run("what admission adds is known, and hides no mistake", func(t *testing.T) {
		c.expect(t, apps, 0, "why deploy/report", "fits     batch")
		edit(t, apps, "deploy/report.yaml", "role: batch", "role: system")
		c.expect(t, apps, 1, "--format line", "Deployment reports/report")
	})
	t.Run("a taint in Terraform names a resident that is in no file", func(t *testing.T) {
		c.expect(t, infra, 0, "--base main")
		edit(t, infra, "main.tf", `value = "batch", effect = "NO_SCHEDULE"`, `value = "ml", effect = "NO_EXECUTE"`)
		c.expect(t, infra, 0, "")
		c.expect(t, infra, 1, "--base main", "main.tf:", "and strands 2 workloads", "StatefulSet data/etl")
		c.expect(t, infra, 1, "diff main", "StatefulSet data/etl", "pods on batch are evicted at once")
		const drift = "has the taint team=ml:NoExecute in the files, and team=batch:NoSchedule in the cluster"
		c.expect(t, infra, 1, "check"+live, drift)
		c.expect(t, infra, 1, "snapshot --check", drift)
		edit(t, infra, "main.tf", `["m5.xlarge"], labels = { role = "apps" }`, `["m5.large"], labels = { role = "web" }`)
		c.expect(t, infra, 1, "check"+live,
			"instance-type=m5.large in the files, and node.kubernetes.io/instance-type=m5.xlarge in the cluster",
			"role=web in the files, and role=apps in the cluster")
	})
	t.Run("kubectl's output gives the same bytes", func(t *testing.T) {
		const kinds = "nodes,pods,namespaces,configmaps,limitranges,pv,runtimeclasses,deploy,rs,sts,ds,jobs,cronjobs," +
			"gitrepositories,kustomizations"
		for _, format := range []string{"json", "yaml"} {
			dump := filepath.Join(t.TempDir(), "dump")
			clitest.WriteFile(t, "", dump, c.Kubectl("", "get", kinds, "-A", "-o", format))
			if got := c.expect(t, apps, 0, "snapshot --name prod --output - --from "+dump); got != written {
				t.Errorf("from %s:\n%s", format, got)
			}
		}
	})
	t.Run("it works as a plug-in of kubectl", func(t *testing.T) {
		bin := t.TempDir()
		clitest.Must(t, os.Symlink(clitest.Command(t), filepath.Join(bin, "kubectl-taintlint")))
		got := clitest.Succeed(t, apps, "env", "PATH="+bin+":"+os.Getenv("PATH"),
			"kubectl", "taintlint", "pools", "--kubeconfig", c.kubeconfig, "--context", eksContext)
		clitest.Contains(t, got, "cluster prod (closed", "<cluster prod>")
	})
	t.Run("whatif finds room and budgets", func(t *testing.T) {
		c.expect(t, apps, 1, "whatif "+nodeName(1)+" drain:NoExecute"+live,
			"Deployment shop/web", "no running node takes 1 pod of Deployment shop/web: its pod anti-affinity",
			"PodDisruptionBudget shop/web covers 1 evicted pod and allows 0 disruptions")
		got := c.expect(t, apps, 1, "whatif batch drain:NoExecute"+live, "StatefulSet data/etl",
			"room for 0 of 2 evicted pods")
		if strings.Contains(got, "shop/web") {
			t.Errorf("web has no pod on batch:\n%s", got)
		}
	})
	t.Run("a changed taint fails --check", func(t *testing.T) {
		node := "/api/v1/nodes/" + nodeName(2)
		c.Must("PATCH", node,
			"spec: {unschedulable: true, taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}")
		c.expect(t, apps, 0, "snapshot --check", "up to date")
		c.Must("PATCH", node, "spec: {taints: [{key: gpu, effect: NoSchedule}]}")
		c.expect(t, apps, 1, "snapshot --check", "pool apps now has", "taint gpu:NoSchedule")
		c.Must("PATCH", node, "spec: {unschedulable: null, taints: null}")
		if clitest.ReadFile(t, apps, snapshotFile) != written {
			t.Error("--check wrote the file")
		}
	})
	t.Run("a replaced node and a scaled group change no byte", func(t *testing.T) {
		c.removeNode(2)
		c.removeNode(3)
		c.waitForPods(3, 3)
		c.expect(t, apps, 0, "snapshot", "is up to date")
		c.addNode("apps", 5, "b", "")
		c.addNode("batch", 6, "a", "{key: team, value: batch, effect: NoSchedule}")
		c.waitForPods(8, 0)
		c.expect(t, apps, 0, "snapshot", "is up to date")
		pools, _, _ := strings.Cut(written, "deployers:")
		c.expect(t, t.TempDir(), 0, "snapshot --output -", pools) // also with no file to remember
	})
	t.Run("why explains a Pending pod", func(t *testing.T) {
		c.Create(c.files["pending.yaml"])
		c.waitForPods(8, 4)
		for name, cause := range map[string]string{
			"pod/large":     "on 2 nodes of apps, other pods leave too little cpu: it asks for 3500m, and at most 2900m is free",
			"deploy/lonely": "its pod affinity finds no pod with app=absent in the same kubernetes.io/hostname",
			"pod/claiming":  "its claim missing does not exist",
			"pod/gated":     "its scheduling gate example.com/approval keeps it from the scheduler",
		} {
			if got := c.expect(t, apps, 0, "why "+name+live, "the scheduler says: ", cause); strings.Contains(got, "help:") {
				t.Errorf("it advises another pool:\n%s", got)
			}
		}
	})
	t.Run("a narrower role gives a doubt", func(t *testing.T) {
		c.Must("PATCH", "/apis/rbac.authorization.k8s.io/v1/clusterroles/taintlint",
			`rules: [{verbs: [list], apiGroups: [""], resources: [nodes]}]`)
		dir := t.TempDir()
		clitest.WriteFile(t, dir, "any.yaml", strings.Replace(c.files["apps/deploy/web.yaml"], "role: apps", "disk: ssd", 1))
		got := c.expect(t, dir, 0, "snapshot", "could not list pods, namespaces, configmaps")
		if strings.Contains(got, "karpenter") {
			t.Errorf("it names a kind that the cluster does not have:\n%s", got)
		}
		c.expect(t, dir, 0, "--verbose", "the autoscaler's groups are not known", "Judged 0 of 1")

		c.Must("PATCH", "/apis/rbac.authorization.k8s.io/v1/clusterroles/taintlint", "rules: []")
		c.expect(t, apps, 2, "snapshot", "forbidden to list nodes")
		if clitest.ReadFile(t, apps, snapshotFile) != written {
			t.Error("the old file was lost")
		}
	})
	t.Run("the audit log holds only reads", func(t *testing.T) {
		var listed []string
		for _, line := range c.AuditLog() {
			var event struct {
				Verb, RequestURI string
				ObjectRef        struct{ Resource string }
			}
			clitest.Must(t, json.Unmarshal([]byte(line), &event))
			resource := event.ObjectRef.Resource
			isPagedList := event.Verb == "list" && strings.Contains(event.RequestURI, "limit=")
			isDiscovery := event.Verb == "get" && resource == ""
			isRead := isPagedList || isDiscovery
			if resource == "secrets" || !isRead {
				t.Errorf("it asked for %s %s", event.Verb, event.RequestURI)
			}
			listed = append(listed, resource)
		}
		if !slices.Contains(listed, "pods") {
			t.Errorf("the log has no list of pods: %v", listed)
		}
	})
}
