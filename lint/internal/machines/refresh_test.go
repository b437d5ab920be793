package machines

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sources are the files that the table is made from, each under Apache-2.0:
//
//   - AWS, as of 2026-07: website/content/en/preview/reference/instance-types.md in
//     https://github.com/aws/karpenter-provider-aws
//   - Azure, as of 2026-03: cluster-autoscaler/cloudprovider/azure/azure_instance_types.go in
//     https://github.com/kubernetes/autoscaler. It rounds memory down to whole GiB, so 1023 MiB are added.
//   - Google Cloud, as of 2026-07: tools/machinetypes.csv in
//     https://github.com/Cyclenerd/google-cloud-pricing-cost-calculator. Its architectures and GPUs are listed here by
//     family, and a new family stops the test.
//
// Download those that you want anew, run this, and read the diff of machines.tsv:
//
//	go test ./lint/internal/machines -run Refresh -aws FILE -azure FILE -gcp FILE
var sources = []struct {
	cloud Cloud
	file  *string
	read  func(text string) ([]*Type, error)
}{
	{AWS, flag.String("aws", "", "Karpenter's instance-types.md"), readAWS},
	{Azure, flag.String("azure", "", "the autoscaler's azure_instance_types.go"), readAzure},
	{GCP, flag.String("gcp", "", "the pricing calculator's machinetypes.csv"), readGCP},
}

// TestRefresh rewrites the table from the files that the flags name. With none, it holds that the table is as it would write it.
func TestRefresh(t *testing.T) {
	header, _, _ := strings.Cut(tableText, "\n")
	text, refreshed := header+"\n", false
	for _, source := range sources {
		types := Of(source.cloud)
		if *source.file != "" {
			data, err := os.ReadFile(*source.file)
			if err == nil {
				types, err = source.read(string(data))
			}
			if err != nil || len(types) == 0 {
				t.Fatalf("%s gives no types: %v", *source.file, err)
			}
			refreshed = true
		}
		text += rows(types)
	}
	if refreshed {
		if err := os.WriteFile("machines.tsv", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != tableText {
		t.Error("machines.tsv is not in the form that a refresh writes")
	}
}

func rows(types []*Type) string {
	byName := map[string]string{}
	for _, t := range types {
		cells := []string{
			string(t.Cloud), t.Name, strconv.Itoa(t.CPUs), strconv.Itoa(t.MemoryMiB), t.Arch, strconv.Itoa(t.GPUs), t.GPUVendor,
			t.GPUName, t.Category, t.Generation, t.CPUVendor, t.LocalNVMe,
		}
		if t.MaxPods > 0 {
			cells = append(cells, strconv.Itoa(t.MaxPods))
		}
		byName[t.Name] = strings.TrimRight(strings.Join(cells, "\t"), "\t") + "\n"
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		text.WriteString(byName[name])
	}
	return text.String()
}

func pairs(pattern *regexp.Regexp, text string) map[string]string {
	found := map[string]string{}
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found[match[1]] = match[2]
	}
	return found
}

var awsCell = regexp.MustCompile(`(?m)^ *\|(?:karpenter.k8s.aws/instance-)?([^|]+)\|([^|]*)\|`)

func readAWS(text string) (types []*Type, err error) {
	for _, section := range strings.Split(text, "\n### ")[1:] {
		cell := pairs(awsCell, section)
		t := &Type{
			Cloud: AWS, Name: cell["node.kubernetes.io/instance-type"], Arch: cell["kubernetes.io/arch"],
			GPUs: number(cell["gpu-count"]), GPUVendor: cell["gpu-manufacturer"], GPUName: cell["gpu-name"], Category: cell["category"],
			Generation: cell["generation"], CPUVendor: cell["cpu-manufacturer"], LocalNVMe: cell["local-nvme"], MaxPods: number(cell["pods"]),
		}
		// The resources that follow have a cpu and a memory too.
		labels, _, _ := strings.Cut(section, "#### Resources")
		cell = pairs(awsCell, labels)
		t.CPUs, t.MemoryMiB = number(cell["cpu"]), number(cell["memory"])
		if t.Name == "" || t.CPUs == 0 || t.MemoryMiB == 0 {
			return nil, fmt.Errorf("%.30q lacks its name or size", section)
		}
		types = append(types, t)
	}
	return types, nil
}

var (
	azureField = regexp.MustCompile(`(\w+): +"?([^",]*)"?,`)
	// The source counts FPGAs and AMD's GPUs too, and names no maker.
	azureNvidia = regexp.MustCompile(`_(A10|A100|H100|H200|T4)_|^Standard_N[CDV]\d+r?s_v3$|^Standard_ND\d+(rs_v2|asr_v4)$`)
)

func readAzure(text string) (types []*Type, err error) {
	for _, entry := range strings.Split(text, `": {`)[1:] {
		field := pairs(azureField, entry)
		t := &Type{Cloud: Azure, Name: field["InstanceType"], CPUs: number(field["VCPU"]), MemoryMiB: number(field["MemoryMb"]), Arch: field["Arch"]}
		if t.Name == "" || t.CPUs == 0 || t.Arch == "" {
			return nil, fmt.Errorf("%.60q lacks its name, CPUs or arch", entry)
		}
		if azureNvidia.MatchString(t.Name) {
			t.GPUs, t.GPUVendor = number(field["GPU"]), "nvidia"
		}
		types = append(types, t)
	}
	return types, nil
}

// gcpFamily is what Google Cloud's documentation says of a family, and its file does not.
type gcpFamily struct{ arch, gpuMaker string }

// newGCPFamilies holds the families that are not in the table yet, such as "x9a": {"arm64", ""}.
var newGCPFamilies = map[string]gcpFamily{"ct4p": {"amd64", ""}}

var gpuSuffix = regexp.MustCompile(`-(\d+)g(-|$)`)

func readGCP(text string) (types []*Type, err error) {
	families := maps.Clone(newGCPFamilies)
	for _, t := range Of(GCP) {
		families[strings.Split(t.Name, "-")[0]] = gcpFamily{t.Arch, t.GPUVendor}
	}
	for _, line := range strings.Split(strings.TrimSpace(text), "\n")[1:] {
		cell := strings.Split(line, ";")
		if len(cell) < 4 {
			return nil, fmt.Errorf("%q is not NAME;CPUS;SHARED_CPU;MEMORY_GB", line)
		}
		family, known := families[strings.Split(cell[0], "-")[0]]
		if !known {
			return nil, fmt.Errorf("add the family of %s to newGCPFamilies", cell[0])
		}
		gibibytes, err := strconv.ParseFloat(cell[3], 64)
		if err != nil {
			return nil, err
		}
		// The file rounds to hundredths, and the table must not be below the truth.
		if gibibytes*4 != math.Trunc(gibibytes*4) {
			gibibytes += 0.005
		}
		t := &Type{Cloud: GCP, Name: cell[0], CPUs: number(cell[1]), MemoryMiB: int(math.Ceil(gibibytes * 1024)), Arch: family.arch, GPUVendor: family.gpuMaker}
		t.GPUs = cmp.Or(Lookup(t.Name), t).GPUs
		if count := gpuSuffix.FindStringSubmatch(t.Name); count != nil {
			t.GPUs = number(count[1])
		}
		types = append(types, t)
	}
	return types, nil
}

func TestReadsTheSources(t *testing.T) {
	for i, sample := range []struct{ text, want string }{
		{
			"## z9 Family\n### `z9.large`\n#### Labels\n |karpenter.k8s.aws/instance-cpu|2|\n |karpenter.k8s.aws/instance-memory|4096|\n" +
				" |kubernetes.io/arch|arm64|\n |node.kubernetes.io/instance-type|z9.large|\n#### Resources\n |cpu|1930m|\n |memory|3055Mi|\n |pods|29|\n",
			"aws\tz9.large\t2\t4096\tarm64\t0\t\t\t\t\t\t\t29\n",
		},
		{
			"\t\"Standard_NC9_T4_v9\": {\n\t\tInstanceType: \"Standard_NC9_T4_v9\",\n\t\tVCPU: 9,\n\t\tMemoryMb: 2048,\n\t\tGPU: 2,\n\t\tArch: \"amd64\",\n\t},\n",
			"azure\tStandard_NC9_T4_v9\t9\t2048\tamd64\t2\tnvidia\n",
		},
		{
			"NAME;CPUS;SHARED_CPU;MEMORY_GB\nt2a-tiny-1;1;False;0.60\na2-giant-32g;192;False;100.00\n",
			"gcp\ta2-giant-32g\t192\t102400\tamd64\t32\tnvidia\ngcp\tt2a-tiny-1\t1\t620\tarm64\t0\n",
		},
	} {
		if types, err := sources[i].read(sample.text); err != nil || rows(types) != sample.want {
			t.Errorf("%s: got %q and %v, want %q", sources[i].cloud, rows(types), err, sample.want)
		}
	}
	if _, err := readGCP("NAME\nq9-standard-4;4;False;16.00\n"); err == nil {
		t.Error("a family of unknown arch was taken")
	}
}
