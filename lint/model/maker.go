package model

import "strings"

// Maker is the chart or the remote source that makes a workload.
type Maker struct {
	// Remote is set if it is kept elsewhere, so that the user cannot edit it.
	Remote bool
	// At is the release, or the entry that names the source.
	At Span
	// Versions are those of a remote chart and its application, which it may put in the names of its objects.
	Versions []string
	// Setting finds the value that sets a field of the pod at Part: tolerations, nodeSelector or affinity.
	// It is nil unless the maker is a chart. It may cost a render, so ask only for what is to be reported.
	Setting func(part, field string) Setting
}

// IsChart reports whether the maker, which may be nil, is a chart.
func (m *Maker) IsChart() bool { return m != nil && m.Setting != nil }

// WithoutSettings returns the maker, which may be nil, for what one of its objects deploys. No value sets those pods' fields.
func (m *Maker) WithoutSettings() *Maker {
	if m == nil {
		return nil
	}
	return &Maker{Remote: m.Remote, At: m.At, Versions: m.Versions}
}

// DroppedByHelm is the doubt of a field that the API does not know, in an object that a chart makes.
var DroppedByHelm = Doubt{
	Kind: "dropped-field", Allows: Warning, Why: "Helm 3 does not ask the API server to refuse an unknown field",
}

// Versionless returns the name of an object without the maker's versions. The maker may be nil.
func (m *Maker) Versionless(name string) string {
	if m == nil {
		return name
	}
	for _, version := range m.Versions {
		if version = strings.TrimPrefix(version, "v"); strings.Contains(version, ".") {
			name = strings.NewReplacer(version, "", strings.ReplaceAll(version, ".", "-"), "").Replace(name)
		}
	}
	return name
}

// Setting is a key of a release's values. The zero Setting is one that is not known.
type Setting struct {
	// Key is its dotted path.
	Key string
	// Missing is set when the chart was searched, and no key sets the field.
	Missing bool
	// At is the key if the user wrote it, which Written tells, and otherwise the nearest one above it, if any.
	At      Span
	Written bool
	// Where says where the deployer takes it, if At does not show that: "under spec.values".
	Where string
}
