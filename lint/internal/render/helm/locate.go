package helm

import (
	"bytes"
	"path"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// locate returns the folder of a chart, in the repository or fetched, or "".
func locate(r *render.Session, from render.Source) string {
	if from.Dir != "" {
		return from.Dir
	}
	name, _ := r.Fetched(from.Remote)
	return chartAt(r, name)
}

// chartAt returns the folder of the chart that a folder or an archive holds, or "".
func chartAt(r *render.Session, name string) string {
	isArchive := strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
	if isArchive && r.Tree.IsFile(name) {
		name = render.Once(r, "unpacked "+name, func(r *render.Session) string { return unpack(r, name) })
	}
	if !IsChart(&r.Files, name) {
		return ""
	}
	return name
}

// unpack mounts an archive as a fetched chart is mounted, since nobody can edit its files either.
func unpack(r *render.Session, name string) string {
	data, _ := r.Tree.ReadFile(name) // one that cannot be read is no archive
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return ""
	}
	contents := map[string][]byte{}
	for _, file := range files {
		contents[file.Name] = file.Data
	}
	delete(contents, ".helmignore") // it was applied when the chart was packed
	return r.Tree.MountFiles(path.Base(name)+"~"+source.Digest(data)[:8], contents)
}
