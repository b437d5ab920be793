package snapshot

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

// isBeyondASCII reports whether a file has what the API server allows in no name, label or taint.
func isBeyondASCII(file *File) bool {
	return strings.ContainsFunc(asJSON(file), func(r rune) bool { return r > '~' })
}

// readsBack holds that whatever is written for a dump opens again, whole and with its digest.
func readsBack(t *testing.T, dump string) {
	t.Helper()
	observation := NewObservation()
	if observation.AddDump([]byte(dump)) != nil {
		return
	}
	file, err := observation.File(Options{Name: "prod"})
	if err != nil || isBeyondASCII(file) {
		return
	}
	text, err := file.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	read, err := Unmarshal("prod.yaml", text)
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	if again, _ := read.Marshal(); !bytes.Equal(again, text) {
		t.Errorf("%s\nbecame\n%s", text, again)
	}
}

const aNode = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a", "labels": {"agentpool": "gpu", "b": "1e3"}},
 "spec": {"taints": [{"key": "c", "effect": "NoSchedule"}]}, "status": {"allocatable": {"cpu": "2"}}}
`

func FuzzDump(f *testing.F) {
	f.Add(aNode + `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "namespace": "on"},
 "spec": {"nodeName": "a", "tolerations": [{"operator": "Exists"}], "containers": [{"name": "web"}]}}`)
	f.Add("apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Node, metadata: {name: a, labels: {b: 'no'}}}\n")
	f.Fuzz(readsBack)
}

func FuzzAutoscalerStatus(f *testing.F) {
	f.Add("nodeGroups:\n- name: aks-gpu-123-vmss\n  health: {cloudProviderTarget: 0, minSize: 0, maxSize: 3}\n")
	f.Add("NodeGroups:\n  Name: x/gke-a-b-0123abcd-grp\n  Health: Healthy (cloudProviderTarget=1 (minSize=0, maxSize=9))")
	f.Add("autoscalerStatus: Initializing")
	f.Fuzz(func(t *testing.T, status string) {
		quoted, _ := json.Marshal(status)
		readsBack(t, aNode+`{"apiVersion": "v1", "kind": "ConfigMap", "data": {"status": `+string(quoted)+`},
 "metadata": {"name": "cluster-autoscaler-status", "namespace": "kube-system"}}`)
	})
}

// FuzzUnmarshal holds that a text is refused with a reason, or gives a file that can be written again.
func FuzzUnmarshal(f *testing.F) {
	const start = "apiVersion: taintlint/v1\nkind: ClusterSnapshot\nmetadata: {name: prod}\n"
	f.Add(start + "pools:\n- {name: a, labels: {b: [c, d], e: (any)}, taints: ['f=g:NoSchedule']}\ndigest: sha256:0")
	f.Add(start + "residents: [{kind: Pod, name: a, pools: [b], requests: {cpu: 1m}, tolerations: [{key: c}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Unmarshal("prod.yaml", []byte(text))
		if file == nil && err == nil {
			t.Error("no file, and no error")
		}
		if file == nil || isBeyondASCII(file) {
			return
		}
		written, err := file.Marshal()
		if err == nil {
			_, err = Unmarshal("prod.yaml", written)
		}
		if err != nil {
			t.Errorf("%v:\n%s", err, written)
		}
	})
}
