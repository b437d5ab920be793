package gotmpl

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

// data returns the dot of the task's template.
func (t Task) data() (map[string]any, error) {
	values, err := decode(t.Values)
	own, ownErr := values, error(nil)
	if t.EnvironmentValues != nil {
		own, ownErr = decode(t.EnvironmentValues)
	}
	data := map[string]any{
		"Environment": map[string]any{"Name": t.Environment, "KubeContext": t.KubeContext, "Values": typed(own)},
		"Values":      typed(values), "Namespace": t.Namespace,
	}
	data["StateValues"] = data["Values"]
	if t.Release == nil {
		return data, errors.Join(err, ownErr)
	}
	labels, labelsErr := decode(t.Labels)
	release := map[string]any{"Labels": typed(labels)}
	for name, text := range t.Release {
		release[name] = text
	}
	data["Release"], data["KubeContext"], data["Chart"] = release, "", ""
	return data, errors.Join(err, ownErr, labelsErr)
}

func decode(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// typed returns a copy that a template may change, in which whole numbers are integers, as YAML gives them.
func typed(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = typed(field)
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = typed(item)
		}
		return items
	case json.Number:
		if whole, err := strconv.Atoi(value.String()); err == nil {
			return whole
		}
		number, _ := value.Float64() // it was written from one
		return number
	}
	return value
}
