package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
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

// ReadState reads the output of "terraform show -json", or a state file itself. Of a plan it returns what will be, and
// also what is there before; otherwise prior is nil.
func ReadState(name string, data []byte, wants func(resourceType string) bool) (root, prior *Root) {
	stopped := func(at model.Span, why, advice string) (*Root, *Root) {
		return &Root{Name: name, Stopped: new(model.Broken(at, why, model.Advice(advice)))}, nil
	}
	start := model.Span{File: name, Line: 1, Column: 1}
	docs, broken := document.Chunk{Text: data}.Parse(name)
	if broken != nil {
		start = broken.Span
	}
	if broken != nil || len(docs) == 0 {
		return stopped(start, "a state or plan that is no valid JSON", "write it again with terraform show -json")
	}
	top, changes := docs[0].Root, map[string]value{}
	if top.Get("errored").Scalar().True() {
		return stopped(start, "a plan that Terraform did not finish", "mend its errors, and plan again")
	}
	for _, change := range top.Get("resource_changes").List() {
		if !change.Get("deposed").Present() {
			changes[change.Str("address")] = change.Get("change")
		}
	}
	rootOf := func(resources []resource) *Root {
		root := &Root{Name: name}
		for _, each := range resources {
			if wants(each.Type) {
				each.Source, each.Body = name, each.withoutSecrets(changes[each.Address])
				root.Blocks = append(root.Blocks, each.Block)
			}
		}
		return root
	}
	if !top.Get("planned_values").Present() {
		return rootOf(append(resourcesIn(top), resourcesIn(top.At("values.root_module"))...)), nil
	}
	before := resourcesIn(top.At("prior_state.values.root_module"))
	return rootOf(afterApply(before, resourcesIn(top.At("planned_values.root_module")), changes)), rootOf(before)
}

// resource is a managed resource of a state or a plan.
type resource struct {
	Block
	// sensitive has the shape of the Body, with true at each value that is. A state file lists their paths instead.
	sensitive, sensitivePaths value
}

func resourcesIn(module value) (all []resource) {
	for _, each := range module.Get("resources").List() {
		add := func(address string, instance, body value) {
			isDeposed := instance.Get("deposed_key").Present() || instance.Get("deposed").Present()
			if each.Str("mode") == "managed" && body.Is(model.Map) && !isDeposed {
				all = append(all, resource{
					Block{Type: each.Str("type"), Address: address, Body: body},
					instance.Get("sensitive_values"), instance.Get("sensitive_attributes"),
				})
			}
		}
		add(each.Str("address"), each, each.Get("values"))
		address := strings.TrimPrefix(each.Str("module")+"."+each.Str("type")+"."+each.Str("name"), ".")
		for _, instance := range each.Get("instances").List() {
			add(address, instance, instance.Get("attributes"))
		}
	}
	for _, child := range module.Get("child_modules").List() {
		all = append(all, resourcesIn(child)...)
	}
	return all
}

// afterApply completes the planned values: with holes for what only apply tells, and with the resources that the plan
// leaves alone, as under -target or -refresh-only.
func afterApply(prior, planned []resource, changes map[string]value) []resource {
	isPlanned := map[string]bool{}
	for _, each := range planned {
		isPlanned[each.Address] = true
		pending := changes[each.Address].Get("after_unknown")
		// A GKE cluster's pools are computed unless they are written in it.
		if pending.Get("node_pool").Is(model.Bool) {
			pending.Put(model.Literal("node_pool"), boolean(false, each.Body.Span))
		}
		withMarked(each.Body, pending, untilApply, each.Body.Span)
	}
	if len(changes) == 0 && len(planned) > 0 { // it was cut down to its values
		return planned
	}
	isDelete := func(action value) bool { return action.Text == "delete" }
	for _, each := range prior {
		if !isPlanned[each.Address] && !slices.ContainsFunc(changes[each.Address].Get("actions").List(), isDelete) {
			planned = append(planned, each)
		}
	}
	return planned
}

// withoutSecrets returns the body with holes for the values that are sensitive, before or after a change.
func (r resource) withoutSecrets(change value) value {
	for _, marks := range []value{r.sensitive, change.Get("before_sensitive"), change.Get("after_sensitive")} {
		r.Body = withMarked(r.Body, marks, isSensitive, r.Body.Span)
	}
	for _, path := range r.sensitivePaths.List() {
		at := r.Body
		for _, step := range path.List() {
			// The step into a set is its whole element, so all of the set is hidden.
			key := cmp.Or(step.At("value.value"), step.Get("value")).Scalar()
			if index, isIndex := key.Int(); at.Is(model.List) && isIndex && 0 <= index && int(index) < len(at.Items) {
				at = at.Items[index]
			} else if at.Is(model.Map) {
				at = at.Get(key.Text)
			}
		}
		if at.Filled() {
			*at = *hole(isSensitive, at.Span)
		}
	}
	// kubectl_manifest marks every body, and has a copy of it that is meant to be shown.
	if shown := r.Body.Get("yaml_body_parsed"); shown.Filled() && r.Body.Get("yaml_body").Incomplete() {
		r.Body.Put(model.Literal("yaml_body"), shown)
	}
	return r.Body
}

// withMarked puts a hole wherever marks, which has the shape of a value, is true. A secret that is not set stays so.
func withMarked(known, marks value, cause string, at model.Span) value {
	hasValue := cause == untilApply || known.Filled()
	if hasValue && marks.Scalar().True() {
		return hole(cause, at)
	}
	if known == nil {
		return nil
	}
	for _, field := range marks.Entries() {
		old := known.Get(field.Key.Text)
		if merged := withMarked(old, field.Value, cause, known.Span); merged != old && known.Is(model.Map) {
			known.Put(text(field.Key.Text, merged.Span).Value, merged)
		}
	}
	for i, item := range marks.List() {
		if i < len(known.Items) {
			known.Items[i] = withMarked(known.Items[i], item, cause, known.Span)
		}
	}
	return known
}
