package topology

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/words"
)

// clusterFolders are the folders, files and sites that each stand for one cluster or environment, beside others that
// do: overlays/dev and overlays/prod, or kubernetes/aks and kubernetes/gke.
type clusterFolders map[string]bool

// member is a file, with the name of a thing that it deploys.
type member struct {
	file, object string
	// mayBeCluster is set if the file's own name may be that of a cluster.
	mayBeCluster bool
}

// findClusterFolders also returns the folders that have a stage among their entries.
func findClusterFolders(members []member) (found clusterFolders, stageParents map[string]bool) {
	// For each folder, the objects that each of its entries holds.
	folders := map[string]map[string][]string{}
	for _, each := range members {
		start := 0
		for entry := range strings.SplitSeq(each.file, "/") {
			parent := each.file[:max(0, start-1)]
			start += len(entry) + 1
			isFile := start > len(each.file)
			if mayStandForCluster(path.Base(parent), entry, isFile) || isFile && each.mayBeCluster {
				if folders[parent] == nil {
					folders[parent] = map[string][]string{}
				}
				folders[parent][entry] = append(folders[parent][entry], each.object)
			}
		}
	}
	found, stageParents = clusterFolders{}, map[string]bool{}
	for parent, entries := range folders {
		stageParents[parent] = slices.ContainsFunc(slices.Collect(maps.Keys(entries)), namesStage)
		if !stageParents[parent] && !words.ListsClusters(path.Base(parent)) {
			maps.DeleteFunc(entries, func(entry string, _ []string) bool { return words.IsSampleFolder(entry) })
		}
		if words.MayListClusters(path.Base(parent)) && !repeatAnObject(entries) {
			maps.DeleteFunc(entries, func(entry string, _ []string) bool { return !isStageOrCloud(entry) })
		}
		if differInWords(entries) {
			for entry := range entries {
				found[path.Join(parent, entry)] = true
			}
		}
	}
	return found, stageParents
}

func namesStage(entry string) bool { return isStageOrCloud(entry) && words.Stage(entry) != "" }

func mayStandForCluster(parent, entry string, isFile bool) bool {
	switch {
	case words.ListsClusters(parent):
		return !words.IsNoCluster(stem(entry))
	case isFile:
		return false
	case words.MayListClusters(parent):
		return !words.IsNoCluster(entry)
	}
	return words.OnlyStageOrCloud(entry)
}

// isStageOrCloud leaves out a folder named test, which mostly holds tests.
func isStageOrCloud(folder string) bool {
	return words.OnlyStageOrCloud(folder) && !words.IsSampleFolder(folder)
}

// differInWords is false for a single entry, and for those that say the same, as aws and eks do.
func differInWords(entries map[string][]string) bool {
	meanings := map[string]bool{}
	for entry := range entries {
		if words.OnlyStageOrCloud(entry) {
			entry = strings.Join(words.Of(entry), " ")
		}
		meanings[entry] = true
	}
	return len(meanings) > 1
}

// repeatAnObject reports whether two entries hold the same object, which one cluster could not take twice.
func repeatAnObject(entries map[string][]string) bool {
	holder := map[string]string{}
	for entry, objects := range entries {
		for _, object := range objects {
			if other, seen := holder[object]; seen && other != entry {
				return true
			}
			holder[object] = entry
		}
	}
	return false
}

// entryAmongClusters returns the innermost folder of a path whose parent lists clusters, or "".
func entryAmongClusters(dir string) string {
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		if words.ListsClusters(path.Base(path.Dir(dir))) {
			return dir
		}
	}
	return ""
}

// holding returns the innermost of them that holds a file, or "".
func (c clusterFolders) holding(file string) string {
	for name := file; len(c) > 0 && name != path.Dir(name); name = path.Dir(name) {
		if c[name] {
			return name
		}
	}
	return ""
}

// stem is the last part of a path, without the extension of a manifest.
func stem(name string) string {
	name = path.Base(name)
	for _, extension := range []string{".gotmpl", ".yaml", ".yml", ".json"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// surveyFolders finds the cluster folders of the workloads, and those of the workloads and specs together.
func (s *solver) surveyFolders(specs []*Spec) {
	members := make([]member, len(s.Deployments))
	for i, each := range s.Deployments {
		members[i] = member{file: each.Outermost(), object: each.Object.Title()}
	}
	// Beside environments/one, which makes a cluster, environments/two is another.
	for _, spec := range specs {
		if folder := entryAmongClusters(cmp.Or(spec.Root.Dir, path.Dir(spec.Source))); spec.Whole && folder != "" {
			members = append(members, member{file: folder + "/"})
		}
	}
	s.workloadFolders, s.stageParents = findClusterFolders(members)
	if len(s.Clusters) > 1 {
		for _, site := range s.Clusters {
			s.workloadFolders[site.Name] = true
		}
	}
	var names []string
	for folder := range s.workloadFolders {
		names = append(names, stem(folder))
	}
	members = nil
	for _, spec := range specs {
		file := spec.Origin().Outermost()
		isNamedLikeOne := words.OnlyStageOrCloud(stem(file)) || slices.Contains(names, stem(file))
		members = append(members, member{file: file, object: spec.at().File, mayBeCluster: spec.Whole && isNamedLikeOne})
	}
	s.specFolders, _ = findClusterFolders(members)
	maps.Copy(s.specFolders, s.workloadFolders)
}
