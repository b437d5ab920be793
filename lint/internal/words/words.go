// Package words holds every word that taintlint reads a meaning into when it stands in a path or a cluster's name.
package words

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// stages gives each word for a stage its usual spelling.
	stages = map[string]string{
		"prod": "prod", "prd": "prod", "production": "prod", "preprod": "preprod", "nonprod": "nonprod",
		"stage": "stage", "stg": "stage", "staging": "stage", "dev": "dev", "development": "dev",
		"test": "test", "testing": "test", "qa": "qa", "uat": "uat", "integration": "integration", "sandbox": "sandbox",
	}
	// clouds gives the cloud that a word for it or for its Kubernetes service means.
	clouds = map[string]string{
		"aws": "aws", "eks": "aws", "gcp": "gcp", "gke": "gcp", "gcloud": "gcp", "azure": "azure", "aks": "azure",
	}
	// generic words are in the paths of any cluster.
	generic = strings.Fields(`app apps argocd chart charts cluster clusters config configs default deploy deployment
		deployments env environment environments envs flux gitops gotmpl helm helmfile infra infrastructure json k8s kubernetes
		kustomization kustomize manifests module modules node nodes overlays pool pools terraform tf tfvars values yaml yml`)

	// clusterLists are folders with one entry for each cluster or environment.
	clusterLists = strings.Fields("clusters environments envs overlays")
	// partLists may be such folders, or may hold the parts of one cluster.
	partLists = strings.Fields("cluster environment env")
	// shared entries serve their siblings.
	shared    = strings.Fields("all base bases common components default defaults global globals shared")
	templates = strings.Fields("skeleton template templates tmpl")
	overrides = strings.Fields("override overrides secret secrets")
	samples   = strings.Fields(`benchmark benchmarks e2e example examples quickstart quickstarts sample samples test tests
		tutorial tutorials`)
	// trials make a cluster a passing one. Workloads of these names are often deployed all the same.
	trials   = strings.Fields("demo demos")
	retired  = strings.Fields("archive archived attic deprecated graveyard legacy obsolete old retired")
	vendored = strings.Fields("external thirdparty upstream vendor vendored")

	dependencyFolders = strings.Fields("node_modules bower_components site-packages Godeps")
	// vendorSigns are the files beside a vendor folder which show that a package manager fills it.
	vendorSigns = strings.Fields(`go.mod go.work vendor/modules.txt Gopkg.toml glide.yaml composer.json Gemfile Cargo.toml
		jsonnetfile.json`)
	testData = strings.Fields("testdata fixtures fixture testfixtures testfiles testcases testresources goldenfiles")
	// testDataBelowTests are test data only in one of testFolders.
	testDataBelowTests = strings.Fields("golden goldens snapshots mocks expected unit")
	testFolders        = strings.Fields("test tests __tests__")
)

func split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func joined(text string) string { return strings.Join(split(text), "") }

func hasAny(text string, list []string) bool {
	return slices.ContainsFunc(split(text), func(word string) bool { return slices.Contains(list, word) })
}

// Of returns the words of a name or path that can tell one cluster from another, each in its usual spelling.
func Of(text string) []string {
	var found []string
	for _, word := range split(text) {
		switch {
		case stages[word] != "":
			found = append(found, stages[word])
		case clouds[word] != "":
			found = append(found, clouds[word])
		case !slices.Contains(generic, word):
			found = append(found, word)
		}
	}
	return found
}

// IsStage reports whether a word from Of names a stage, such as prod.
func IsStage(word string) bool { return stages[word] != "" }

// stageVariable matches env, deploy_stage and ENVIRONMENT_NAME, but not env_short.
var stageVariable = regexp.MustCompile(
	`(?i)^((tg|tf|tf_var|terragrunt|deploy|target)_)?(env|environment|stage)(_name)?$`)

// HoldsStage reports whether a variable is named for the stage.
func HoldsStage(variable string) bool { return stageVariable.MatchString(variable) }

// IsCloud reports whether a word from Of names a cloud.
func IsCloud(word string) bool { return clouds[word] != "" }

// Stage returns the last stage that a path names, or "".
func Stage(text string) string { return last(text, IsStage) }

// Cloud returns the last cloud that a text names, or "".
func Cloud(text string) string { return last(text, IsCloud) }

func last(text string, is func(string) bool) string {
	for _, word := range slices.Backward(Of(text)) {
		if is(word) {
			return word
		}
	}
	return ""
}

// OnlyStageOrCloud reports whether a name says nothing but a stage or a cloud, as prod and values-aws.yaml do.
func OnlyStageOrCloud(name string) bool {
	found := Of(name)
	saysMore := func(word string) bool { return !IsStage(word) && !IsCloud(word) }
	return len(found) > 0 && !slices.ContainsFunc(found, saysMore)
}

// ListsClusters reports whether a folder of this name has one entry for each cluster or environment.
func ListsClusters(folder string) bool { return slices.Contains(clusterLists, folder) }

// MayListClusters reports whether a folder of this name may as well hold the parts of one cluster.
func MayListClusters(folder string) bool { return slices.Contains(partLists, folder) }

// IsShared reports whether a file or folder of this name serves its siblings.
func IsShared(name string) bool { return slices.Contains(shared, name) }

// IsNoCluster reports whether an entry among clusters is something else, such as their base.
func IsNoCluster(name string) bool {
	return IsShared(name) || slices.Contains(templates, name) || name == "kustomization"
}

// IsOverride reports whether a file of this name is applied on top of another.
func IsOverride(name string) bool { return hasAny(name, overrides) }

// IsSampleFolder reports whether a folder of this name holds examples or tests.
func IsSampleFolder(name string) bool { return slices.Contains(samples, strings.ToLower(name)) }

// IsTrial reports whether a file's path says that what it sets up is for a test or a demonstration.
func IsTrial(file string) bool { return hasAny(file, samples) || hasAny(file, trials) }

// IsRetired reports whether a file lies in a folder of things that are no longer in use.
func IsRetired(file string) bool {
	isRetired := func(folder string) bool { return slices.Contains(retired, joined(folder)) }
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isRetired)
}

// IsSampleInput reports whether a file of variables is only there to be copied, or for a test.
func IsSampleInput(file string) bool {
	return hasAny(file, templates) || hasAny(file, []string{"example", "examples", "sample", "samples", "tests", "testdata", "fixtures"})
}

var endsInVersion = regexp.MustCompile(`(^|[-_])v?\d+\.\d+\.\d+$`)

// IsVendored reports whether a folder's path says that it is a copy of another project, or of one release of it.
func IsVendored(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
		return slices.Contains(vendored, joined(part)) || endsInVersion.MatchString(part)
	})
}

// HoldsDependencies reports whether a package manager fills a folder.
func HoldsDependencies(dir string, isFile func(string) bool) bool {
	parent, name := path.Split(dir)
	liesBeside := func(file string) bool { return isFile(parent + file) }
	if name == "vendor" {
		return slices.ContainsFunc(vendorSigns, liesBeside)
	}
	return slices.Contains(dependencyFolders, name)
}

// HoldsTestData reports whether a folder holds the inputs or outputs of tests.
func HoldsTestData(dir string) bool {
	parent, name := path.Base(path.Dir(dir)), path.Base(dir)
	switch {
	case name == "testdata", name == "__snapshots__", name == "__mocks__":
		return true
	case ListsClusters(parent), parent == "namespaces": // whatever its name, it is deployed
		return false
	case slices.Contains(testFolders, parent) && slices.Contains(testDataBelowTests, joined(name)):
		return true
	}
	return slices.Contains(testData, joined(name)) || strings.HasSuffix("/"+dir, "/src/test/resources")
}

// ClusterOfContext returns the cluster's name in a kubeconfig context that EKS or GKE wrote, or else the context.
func ClusterOfContext(context string) string {
	if strings.HasPrefix(context, "arn:") {
		return path.Base(context)
	}
	if parts := strings.Split(context, "_"); len(parts) == 4 && parts[0] == "gke" { // gke_PROJECT_LOCATION_NAME
		return parts[3]
	}
	return context
}
