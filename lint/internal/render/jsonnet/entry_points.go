package jsonnet

import (
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/render"
)

// Engine finds the jsonnet files that nothing deploys or imports.
var Engine = render.Engine{Marks: IsSource, ByFile: true, Describe: describe, Alone: alone}

func describe(s *render.Session, files []string) (candidates []render.Candidate) {
	for _, file := range files {
		named := s.IsNamed(file)
		isEntryPoint := path.Ext(file) == ".jsonnet" && path.Base(file) != ".drone.jsonnet" && !isVendored(file)
		if !named && !isEntryPoint {
			continue
		}
		// A file and a link to it are one file.
		if target := s.Resolve(".", file); !named && target != file && slices.Contains(files, target) {
			continue
		}
		found := render.Kept(s, s.KeyOf(file), func(s *render.Session) scanned {
			return scanAll(s, file, librariesOf(s, file))
		})
		if !named && found.signs&^ofVariables == 0 && tankaSpec(s, file) == "" {
			continue
		}
		candidate := render.Candidate{
			File: file, Rank: render.Reusable, Lists: slices.DeleteFunc(found.imports, s.IsNamed),
		}
		if found.signs&(ofDeployers|ofVariables) == ofDeployers {
			candidate.Rank = render.Opaque
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}

func alone(s *render.Step, file string, _ render.Seen) []render.Job {
	job := render.Job{
		Source: render.Source{Dir: path.Dir(file), Name: file, At: s.Start(file)},
		Inputs: Inputs{File: file, Settings: Settings{Libraries: librariesOf(s.Session, file)}},
	}
	if spec := tankaSpec(s.Session, file); spec != "" {
		job.Route.Namespace = s.Root(spec).Str("spec.namespace")
	}
	return []render.Job{job}
}

// librariesOf returns Tanka's library paths, which include jsonnet-bundler's.
func librariesOf(s *render.Session, file string) []string {
	base := path.Dir(file)
	for _, marker := range []string{"tkrc.yaml", "jsonnetfile.json"} {
		for root := base; ; root = path.Dir(root) {
			if s.Tree.IsFile(path.Join(root, marker)) {
				return []string{path.Join(root, "vendor"), path.Join(base, "vendor"), path.Join(root, "lib"), base}
			}
			if root == "." {
				break
			}
		}
	}
	return []string{base}
}

// tankaSpec returns the spec.json of the Tanka environment that starts at a file, or "".
func tankaSpec(s *render.Session, file string) string {
	spec := path.Join(path.Dir(file), "spec.json")
	if path.Base(file) != "main.jsonnet" || !s.Tree.IsFile(spec) || s.Root(spec).Str("kind") != "Environment" {
		return ""
	}
	return spec
}
