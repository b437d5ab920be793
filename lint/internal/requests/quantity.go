// Package requests parses quantities, and adds up what a pod's containers ask for as the scheduler does.
package requests

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/taintlint/taintlint/lint/model"
)

// most is more than any node has, and leaves room to add amounts.
const most model.Amount = 1 << 60

// hugeExponent matches what upstream's parser would take very long over.
var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)

// Parse reads a quantity as the API server does.
func Parse(value model.Value) (model.Amount, bool) {
	text := strings.TrimSpace(value.Text)
	if whole, isWhole := value.Int(); isWhole {
		text = strconv.FormatInt(whole, 10)
	}
	isScalar := value.Type == model.String || value.Type == model.Number
	isHuge := strings.ContainsAny(text, "eE") && hugeExponent.MatchString(text)
	if !isScalar || isHuge {
		return 0, false
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return 0, false
	}
	return amountOf(quantity), true
}

// Amount reads a quantity that is not negative.
func Amount(value model.Value) (model.Amount, bool) {
	amount, valid := Parse(value)
	return amount, valid && amount >= 0
}

func amountOf(quantity resource.Quantity) model.Amount {
	switch bound := int64(most / model.Whole); {
	case quantity.CmpInt64(bound) > 0:
		return most
	case quantity.CmpInt64(-bound) < 0:
		return -most
	}
	return model.Amount(quantity.MilliValue())
}
