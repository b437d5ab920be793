package flux

import (
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
)

// treated lists, between spaces, the fields with each treatment.
type treated map[deploy.Treatment]string

func (t treated) fields() deploy.Fields {
	fields := deploy.Fields{}
	for treatment, names := range t {
		for name := range strings.FieldsSeq(names) {
			fields[name] = treatment
		}
	}
	return fields
}

// The tables hold the fields of the beta APIs too.
// https://github.com/fluxcd/kustomize-controller/blob/02e1e732b855/api/v1/kustomization_types.go
// https://github.com/fluxcd/helm-controller/blob/00785fbfa3cb/api/v2/helmrelease_types.go
var kustomizationFields = treated{
	deploy.Nested: "postBuild",
	deploy.Applied: `commonMetadata components ignoreMissingComponents images kubeConfig namePrefix nameSuffix
		patches path sourceRef suspend targetNamespace postBuild.substitute postBuild.substituteFrom
		postBuild.substituteStrategy`,
	deploy.Doubted: "patchesJson6902 patchesStrategicMerge",
	deploy.Harmless: `buildMetadata decryption deletionPolicy dependsOn force healthCheckExprs healthChecks ignore
		interval prune retryInterval serviceAccountName timeout validation wait`,
}.fields()

var releaseFields = treated{
	deploy.Nested: "chart chart.spec postRenderers postRenderers.kustomize valuesFrom",
	deploy.Applied: `chartRef commonMetadata install kubeConfig postRenderStrategy releaseName suspend
		targetNamespace test upgrade values chart.spec.chart chart.spec.ignoreMissingValuesFiles
		chart.spec.sourceRef chart.spec.valuesFile chart.spec.valuesFiles chart.spec.version
		postRenderers.kustomize.patches valuesFrom.kind valuesFrom.literal valuesFrom.name valuesFrom.optional
		valuesFrom.targetPath valuesFrom.valuesKey`,
	deploy.Doubted: "postRenderers.kustomize.patchesJson6902 postRenderers.kustomize.patchesStrategicMerge",
	deploy.Harmless: `dependsOn driftDetection healthCheckExprs interval maxHistory persistentClient rollback
		serviceAccountName storageNamespace timeout uninstall waitStrategy chart.metadata chart.spec.interval
		chart.spec.reconcileStrategy chart.spec.verify postRenderers.kustomize.images`,
}.fields()

// access holds the fields that only say how and when a source is fetched.
const access = " accessFrom certSecretRef insecure interval provider proxySecretRef secretRef serviceAccountName" +
	" suspend timeout verify "

// sourceFields holds the table of each kind of source.
var sourceFields = map[string]deploy.Fields{
	"GitRepository": treated{
		deploy.Applied:  "ignore include ref sparseCheckout url",
		deploy.Harmless: access + "gitImplementation recurseSubmodules",
	}.fields(),
	"OCIRepository":  treated{deploy.Applied: "ignore layerSelector ref url", deploy.Harmless: access}.fields(),
	"HelmRepository": treated{deploy.Applied: "type url", deploy.Harmless: access + "passCredentials"}.fields(),
	"Bucket": treated{
		deploy.Applied: "ignore", deploy.Harmless: access + "bucketName endpoint prefix region sts",
	}.fields(),
	"HelmChart": treated{
		deploy.Applied:  "chart ignoreMissingValuesFiles sourceRef valuesFile valuesFiles version",
		deploy.Harmless: access + "reconcileStrategy",
	}.fields(),
}
