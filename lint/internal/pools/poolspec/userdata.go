package poolspec

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

var (
	flagInText = regexp.MustCompile(`--(node-labels|register-with-taints)[= ]\\?["']?((?:\$\([^)]*\)|[^\s"'\\])+)`)
	// tomlTable and tomlEntry read Bottlerocket's settings, keeping the positions that a TOML library would lose.
	tomlTable  = regexp.MustCompile(`(?m)^\s*\[settings\.kubernetes\."?node-(labels|taints)"?\][^\n]*\n((?:[ \t]*(?:[^\[\s][^\n]*)?(?:\n|$))*)`)
	tomlEntry  = regexp.MustCompile(`(?m)^[ \t]*["']?([^"'=#\s]+)["']?[ \t]*=([^\n#]*)`)
	tomlDotted = regexp.MustCompile(`(?m)^[ \t]*(settings\.)?(kubernetes\.)?"?node-(labels|taints)"?[ \t]*(\.|=[ \t]*\{)`)
	quoted     = regexp.MustCompile(`["']([^"']*)["']`)
	// looseHole matches an unknown value in a place where it could expand to more flags or settings.
	looseHole      = regexp.MustCompile(`(?m)^\s*\$\{[^}]*\}\s*$|extra-args[= ]+["']?(?:--\S+\s+)*\$\{|^\$\{`)
	maxPodsInText  = regexp.MustCompile(`(?:[\s"']--max-pods[= ]|\bmaxPods"?: *|(?m:^)[ \t]*"?max-pods"? *= *)["']?(\d+|\$)`)
	reservesInText = regexp.MustCompile(`(kube|system)(-r|R)eserved|eviction(-h|H)ard`)
	commented      = regexp.MustCompile(`(?m)^[ \t]*#.*$`)
)

// UserData reads a script, a NodeConfig or Bottlerocket's TOML, or a list or map of such.
func (d *Draft) UserData(data *document.Node) {
	if data != nil && data.Origin != nil && data.Origin.Encoded != nil {
		data = data.Origin.Encoded
	}
	for _, item := range data.List() {
		d.UserData(item)
	}
	for _, field := range data.Entries() {
		if field.Key.Is("registerWithTaints") {
			d.ReadTaintsFor("the kubelet", field.Value, KubernetesTaints)
		} else {
			d.UserData(field.Value)
		}
	}
	if !data.Is(model.String) && !data.Is(model.Hole) {
		return
	}
	text := commented.ReplaceAllStringFunc(data.Text,
		func(line string) string { return strings.Repeat(" ", len(line)) })
	mayHideFlags := text == "" || looseHole.MatchString(text)
	if !data.Known() && mayHideFlags {
		d.UnknownNodes(data.Value)
		d.Size.Tuned = data.Span
	}
	d.sizeInUserData(data, text)
	for _, at := range flagInText.FindAllStringSubmatchIndex(text, -1) {
		d.kubeletList(text[at[2]:at[3]], data, at[4], at[5])
	}
	for _, table := range tomlTable.FindAllStringSubmatchIndex(text, -1) {
		d.tomlSettings(data, text[table[2]:table[3]], table[4], table[5])
	}
	if tomlDotted.MatchString(text) {
		d.UnknownBecause(data.Span, "they are written as dotted keys",
			model.Advice("write them as a table, such as [settings.kubernetes.node-labels]"))
	}
	if strings.Contains(text, "registerWithTaints") {
		docs, _ := document.ParseEmbedded(data) // a MIME archive does not parse
		for _, doc := range docs {
			d.ReadTaintsFor("the kubelet", doc.Root.At("spec.kubelet.config.registerWithTaints"), KubernetesTaints)
		}
		if len(docs) == 0 {
			d.UnknownTaints(data.Value)
		}
	}
}

// sizeInUserData reads the kubelet's limit of pods, and notes whether it gets other reservations.
func (d *Draft) sizeInUserData(data *document.Node, text string) {
	d.scripted = d.scripted || strings.TrimSpace(text) != ""
	if at := reservesInText.FindStringIndex(text); at != nil {
		d.Size.Tuned = data.Slice(at[0], at[1]).Span
	}
	for _, at := range maxPodsInText.FindAllStringSubmatchIndex(text, -1) {
		limit := data.Slice(at[2], at[3])
		limit.Type = model.Number
		if limit.Text == "$" {
			limit.Type = model.Hole
		}
		d.SetMaxPods(limit)
	}
}

func (d *Draft) tomlSettings(data *document.Node, table string, start, end int) {
	for _, entry := range tomlEntry.FindAllStringSubmatchIndex(data.Text[start:end], -1) {
		key := data.Slice(start+entry[2], start+entry[3])
		for _, at := range quoted.FindAllStringSubmatchIndex(data.Text[start+entry[4]:start+entry[5]], -1) {
			value := data.Slice(start+entry[4]+at[2], start+entry[4]+at[3])
			if table == "labels" {
				d.DeclareLabel(key, value)
			} else {
				d.ReadTaintsFor("Bottlerocket",
					document.NewMap(key.Span, document.Field{Key: key, Value: &document.Node{Value: value}}),
					KeyedTaints)
			}
		}
	}
}
