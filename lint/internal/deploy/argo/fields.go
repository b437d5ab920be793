package argo

import (
	"maps"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
)

// sourceFields are the fields of a source.
// https://github.com/argoproj/argo-cd/blob/004a9db14ad3/pkg/apis/application/v1alpha1/types.go
var sourceFields = joined(
	listed(deploy.Nested, "", "helm kustomize directory"),
	listed(deploy.Applied, "", "repoURL path chart targetRevision ref plugin"),
	listed(deploy.Harmless, "", "name tagPrefix"),
	listed(deploy.Applied, "helm.", "releaseName namespace valueFiles ignoreMissingValueFiles values valuesObject"),
	listed(deploy.Applied, "helm.", "parameters fileParameters kubeVersion apiVersions skipTests skipSchemaValidation"),
	listed(deploy.Harmless, "helm.", "version passCredentials skipCrds"),
	listed(deploy.Applied, "kustomize.",
		"namespace namePrefix nameSuffix patches components ignoreMissingComponents replicas"),
	listed(deploy.Applied, "kustomize.", "commonLabels labelWithoutSelector labelIncludeTemplates"),
	listed(deploy.Applied, "kustomize.", "commonAnnotations commonAnnotationsEnvsubst"),
	listed(deploy.Harmless, "kustomize.", "images version forceCommonLabels forceCommonAnnotations"),
	listed(deploy.Doubted, "kustomize.", "kubeVersion apiVersions"),
	listed(deploy.Applied, "directory.", "recurse include exclude disableExtensionFilter"),
	listed(deploy.Nested, "directory.", "jsonnet"),
	listed(deploy.Applied, "directory.jsonnet.", "extVars tlas libs"),
)

// applicationFields are the fields of an Application's spec.
var applicationFields = joined(
	listed(deploy.Nested, "", "source sources sourceHydrator sourceHydrator.drySource destination syncPolicy"),
	below("source.", sourceFields), below("sources.", sourceFields), below("sourceHydrator.drySource.", sourceFields),
	listed(deploy.Harmless, "sourceHydrator.", "syncSource hydrateTo"),
	listed(deploy.Applied, "destination.", "name server namespace"),
	listed(deploy.Harmless, "", "project info ignoreDifferences revisionHistoryLimit"),
	listed(deploy.Harmless, "syncPolicy.", "automated retry syncOptions"),
	listed(deploy.Applied, "syncPolicy.", "managedNamespaceMetadata"), // see namespaceDoubts
)

// generatorFields are the fields of an entry of generators. One that asks a service raises its doubt when it is run.
var generatorFields = joined(
	listed(deploy.Nested, "", "list git clusters matrix merge"),
	listed(deploy.Applied, "", "selector"),
	listed(deploy.Doubted, "", "scmProvider pullRequest clusterDecisionResource plugin"),
	listed(deploy.Applied, "list.", "elements elementsYaml template"),
	listed(deploy.Applied, "git.", "repoURL directories files pathParamPrefix values template"),
	listed(deploy.Harmless, "git.", "revision requeueAfterSeconds"),
	listed(deploy.Applied, "clusters.", "selector flatList values template"),
	listed(deploy.Applied, "matrix.", "generators template"),
	listed(deploy.Applied, "merge.", "generators mergeKeys template"),
)

// applicationSetFields are the fields of an ApplicationSet's spec.
// Its generators and Applications have their own tables.
var applicationSetFields = joined(
	listed(deploy.Applied, "", "generators template templatePatch goTemplate goTemplateOptions"),
	listed(deploy.Harmless, "",
		"applyNestedSelectors ignoreApplicationDifferences preservedFields strategy syncPolicy"),
)

func listed(treatment deploy.Treatment, prefix, names string) deploy.Fields {
	fields := deploy.Fields{}
	for name := range strings.FieldsSeq(names) {
		fields[prefix+name] = treatment
	}
	return fields
}

func below(prefix string, table deploy.Fields) deploy.Fields {
	fields := deploy.Fields{}
	for name, treatment := range table {
		fields[prefix+name] = treatment
	}
	return fields
}

func joined(tables ...deploy.Fields) deploy.Fields {
	fields := deploy.Fields{}
	for _, table := range tables {
		maps.Copy(fields, table)
	}
	return fields
}
