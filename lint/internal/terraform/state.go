package terraform

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// IsState reports whether a text is a state or a plan. Such a file can hold secrets.
func IsState(data []byte) bool {
	mentions := func(key string) bool { return bytes.Contains(data, []byte(`"`+key+`"`)) }
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return false
	}
	if !mentions("terraform_version") && !mentions("root_module") {
		return false
	}
	top := topKeys(data)
	hasFormat := top["format_version"] || top["version"]
	switch {
	case top["kind"]:
		return false
	case top["terraform_version"] && hasFormat:
		return true
	case mentions("root_module"):
		return top["values"] || top["planned_values"] || mentions("format_version")
	}
	return mentions("lineage") // a state inside another document
}

// topKeys returns the keys of a JSON object, as far as it is valid.
func topKeys(data []byte) map[string]bool {
	keys, decoder := map[string]bool{}, json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // after an error, Decode fails too
		key, _ := token.(string)
		keys[key] = true
		err = decoder.Decode(&json.RawMessage{})
	}
	return keys
}

// ReadState reads the output of "terraform show -json", or a state file itself.
func ReadState(name string, data []byte, wants func(resourceType string) bool) *Root {
	root := &Root{Name: name}
	docs, broken := document.Chunk{Text: data}.Parse(name)
	if broken != nil {
		root.Stopped = new(model.Broken(broken.Span, "a state or plan that is no valid JSON",
			model.Advice("write it again with terraform show -json")))
		return root
	}
	top, unknown := docs[0].Root, map[string]value{}
	for _, change := range top.Get("resource_changes").List() {
		unknown[change.Str("address")] = change.At("change.after_unknown")
	}
	add := func(resource value, address string, body value) {
		if resource.Str("mode") == "managed" && wants(resource.Str("type")) && body.Is(model.Map) {
			// A GKE cluster's pools are computed unless they are written in it.
			if pending := unknown[address]; pending.Get("node_pool").Is(model.Bool) {
				pending.Put(model.Literal("node_pool"), boolean(false, body.Span))
			}
			root.Blocks = append(root.Blocks, Block{
				Type: resource.Str("type"), Address: address, Body: withUnknown(body, unknown[address], body.Span),
				Source: name,
			})
		}
	}
	var walk func(module value)
	walk = func(module value) {
		for _, resource := range module.Get("resources").List() {
			add(resource, resource.Str("address"), resource.Get("values"))
			for _, each := range resource.Get("instances").List() {
				add(resource, strings.TrimPrefix(resource.Str("module")+"."+resource.Str("type")+"."+resource.Str("name"), "."), each.Get("attributes"))
			}
		}
		for _, child := range module.Get("child_modules").List() {
			walk(child)
		}
	}
	for _, path := range []string{"", "values.root_module", "planned_values.root_module"} {
		walk(top.At(path))
	}
	return root
}

// withUnknown puts holes where a plan marks a value as known only after apply.
func withUnknown(known, unknown value, at model.Span) value {
	if unknown.Scalar().True() {
		return hole("apply", at)
	}
	if known == nil {
		return nil
	}
	for _, field := range unknown.Entries() {
		if merged := withUnknown(known.Get(field.Key.Text), field.Value, known.Span); merged != nil {
			known.Put(text(field.Key.Text, merged.Span).Value, merged)
		}
	}
	for i, item := range unknown.List() {
		if i < len(known.Items) {
			known.Items[i] = withUnknown(known.Items[i], item, known.Span)
		}
	}
	return known
}

// IsDownload reports whether a hole stands for what the http data source gets.
func IsDownload(unknown model.Value) bool {
	return strings.HasPrefix(firstHole.FindString(unknown.Text), "${data.http.")
}

// Explain says why a hole is unknown, and what the user can do about it.
func Explain(unknown model.Value) (why string, remedy model.Remedy) {
	switch cause := strings.Trim(firstHole.FindString(unknown.Text), "${}"); {
	case strings.HasPrefix(cause, "var."):
		return cause + " has no value", model.Advice("give it one with --var-file, or varFiles in the config")
	case cause == "apply":
		return "the plan leaves it to apply", model.Advice("pass the state to --pools in place of the plan")
	case cause == "file()" || cause == "templatefile()":
		return "it needs a file that is not in the repository, or does not parse", model.RemedyShowJSON
	case strings.HasSuffix(cause, "()"):
		return "the function " + cause + " is not evaluated", model.RemedyShowJSON
	case cause == "cycle":
		return "it depends on itself", model.Advice("break the cycle")
	case cause == "" || cause == "error" || cause == "unknown":
		return "its expression cannot be evaluated", model.RemedyShowJSON
	default:
		return "only Terraform can tell " + cause, model.RemedyShowJSON
	}
}
