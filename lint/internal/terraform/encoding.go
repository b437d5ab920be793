package terraform

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"hash"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// encoded returns the first argument, encoded. The result keeps the argument, so that decoding it again loses no
// position.
func (c call) encoded(encode func(value) ([]byte, error)) value {
	source := c.forReaders(c.args[0])
	data, err := encode(source)
	if err != nil || isFailure(c.args[0]) {
		return failure(c.at)
	}
	c.tick(len(data) / bytesPerStep)
	result := text(string(data), c.at)
	if c.unknownIn(source) != nil {
		result.Type = model.Hole
	}
	result.Origin = &document.Origin{Encoded: source}
	return result
}

// withHoles replaces each Partial map with a hole, since encoded text cannot mark a map as partial.
func withHoles(v value) value {
	return v.Map(func(part value) value {
		if part.Partial {
			return unknownAs(part)
		}
		return part
	})
}

func (c call) jsonEncode() value {
	return c.encoded(func(v value) ([]byte, error) { return json.Marshal(withHoles(v).Plain()) })
}

func (c call) yamlEncode() value {
	return c.encoded(func(v value) ([]byte, error) {
		result, err := ctyyaml.YAMLEncodeFunc.Call([]cty.Value{toCty(withHoles(v))})
		if err != nil {
			return nil, err
		}
		return []byte(result.AsString()), nil
	})
}

func (c call) base64Encode() value {
	return c.encoded(func(v value) ([]byte, error) { return base64.StdEncoding.AppendEncode(nil, []byte(v.Text)), nil })
}

func (c call) base64Decode() value {
	if !c.args[0].Known() {
		return unknownAs(c.args[0])
	}
	data, err := base64.StdEncoding.DecodeString(c.args[0].Text)
	if err != nil {
		return failure(c.at)
	}
	return text(string(data), c.at)
}

func (c call) decodeAll(source value) value {
	if source.Origin != nil && source.Origin.Encoded != nil {
		return document.NewList(c.at, source.Origin.Encoded)
	}
	docs, broken := document.ParseEmbedded(source)
	hasNoShape := broken != nil || len(docs) == 0 || !isCollection(docs[0].Root) || docs[0].Template
	isNoText := !source.Is(model.String) && source.Known()
	switch {
	case !source.Known() && hasNoShape:
		return unknownAs(source)
	case broken != nil || isNoText:
		return failure(c.at)
	}
	result := document.NewList(c.at)
	for _, doc := range docs {
		result.Items = append(result.Items, doc.Root)
	}
	return result
}

func (c call) decode() value {
	if c.args[0].Is(model.String) && strings.TrimSpace(c.args[0].Text) == "" {
		return null(c.at)
	}
	return c.index(c.decodeAll(c.args[0]), number(0, c.at), c.at)
}

// hashing returns a function such as md5. These only compute names, so weak ones are no risk.
func hashing(newHash func() hash.Hash) ownFunction {
	return onText(func(text string) string {
		sum := newHash()
		sum.Write([]byte(text))
		return hex.EncodeToString(sum.Sum(nil))
	})
}
