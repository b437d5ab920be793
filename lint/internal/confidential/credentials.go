package confidential

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A form is one way to write a credential. The first group of its pattern that matches is the secret.
type form struct {
	// sign is in every match, and spares most lines the pattern.
	sign    string
	pattern *regexp.Regexp
}

// punctuation at the end of a word belongs to the text around it.
const punctuation = ".,:;)]}'\\`"

const shellWord = `("[^"\n]*"|'[^'\n]*'|[^\s"'-][^\s"']*)`

var (
	// A cleaned path has lost one slash of "://". A password may hold a slash that should have been escaped.
	urlLogin = form{"@", regexp.MustCompile(
		`(?i)(?:://|\b(?:https?|oci|ssh):/)(?:([^/\s"]+)|([^/\s":]*:\d*[^\d/\s"][^\s"]*?))@`)}
	bareLogin  = form{"@", regexp.MustCompile(`(?:^|[\s"'(=])([\w.%+-]+:[^\s@/"']+)@[\w-]+(?:\.[\w-]+)+[/:]`)}
	secretFlag = form{"--", regexp.MustCompile(
		`(?i)--[\w-]*(?:token|password|passwd|secret|credentials?|(?:api|access|client|private)-?key)` +
			`(?:=|["']?,?[ \t]+(?:\\\r?\n\s*)?)` + shellWord)}
	// secretVariable is not looked for in messages, where such text is a taint or a label.
	secretVariable = form{"=", regexp.MustCompile(
		`\b[A-Z\d_]*(?:TOKEN|PASSWORD|PASSWD|SECRET|API_?KEY|ACCESS_KEY)[A-Z\d_]*=` + shellWord)}

	// query also follows a file's name, which is all that some messages keep of a URL.
	query     = regexp.MustCompile(`(?:/[^\s?"']*|\.[a-z]{2,6})\?([\w%][^\s"]*)`)
	parameter = regexp.MustCompile(`([^&=]*=)?([^&]+)`)
	// publicParameters are those with which kustomize, helmfile and Terraform choose what to fetch.
	publicParameters = []string{"ref=", "version=", "depth=", "timeout=", "submodules=", "archive=", "path="}
)

// Redact replaces the credentials in a text: the login of a URL, the values of its query, and the value of
// a flag such as --token. Every output passes its text through it.
func Redact(text string) string {
	found := credentialsIn(text)
	if len(found) == 0 {
		return text
	}
	var shown strings.Builder
	done := 0
	for _, part := range merged(found) {
		shown.WriteString(text[done:part.start] + Omitted)
		done = part.end
	}
	return shown.String() + text[done:]
}

// MayHoldCredential is a quick test. If it is false, Redact changes nothing.
func MayHoldCredential(text string) bool {
	return strings.ContainsAny(text, "@?") || strings.Contains(text, "--")
}

func credentialsIn(text string, more ...form) (parts []extent) {
	if len(more) == 0 && !MayHoldCredential(text) {
		return nil
	}
	forms := append([]form{urlLogin, bareLogin, secretFlag}, more...)
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		isContinued := strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`)
		if isContinued && end < len(text) {
			continue
		}
		found := inQueries(text[start:end])
		for _, each := range forms {
			found = append(found, each.find(text[start:end])...)
		}
		for _, part := range found {
			parts = append(parts, extent{start + part.start, start + part.end})
		}
		start = end
	}
	return parts
}

func (f form) find(line string) (parts []extent) {
	if !strings.Contains(line, f.sign) {
		return nil
	}
	for _, at := range f.pattern.FindAllStringSubmatchIndex(line, -1) {
		group := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
		value := line[at[group]:at[group+1]]
		isRedacted := strings.TrimRight(value, punctuation) == Omitted
		if !isRedacted && value != "git" { // the user of every ssh URL
			parts = append(parts, extent{at[group], at[group+1]})
		}
	}
	return parts
}

func inQueries(line string) (parts []extent) {
	if !strings.Contains(line, "?") {
		return nil
	}
	for _, at := range query.FindAllStringSubmatchIndex(line, -1) {
		start := at[2]
		text := strings.TrimRight(line[start:at[3]], punctuation)
		for _, each := range parameter.FindAllStringSubmatchIndex(text, -1) {
			if !slices.Contains(publicParameters, text[each[0]:each[4]]) {
				parts = append(parts, extent{start + each[4], start + each[5]})
			}
		}
	}
	return parts
}

// merged returns the same bytes as extents that are in order, and do not overlap.
func merged(parts []extent) (all []extent) {
	byStart := func(a, b extent) int { return cmp.Compare(a.start, b.start) }
	for _, part := range slices.SortedFunc(slices.Values(parts), byStart) {
		if last := len(all) - 1; last >= 0 && part.start <= all[last].end {
			all[last].end = max(all[last].end, part.end)
		} else {
			all = append(all, part)
		}
	}
	return all
}
