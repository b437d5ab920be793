package rules

import (
	"regexp"
	"strconv"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var wholeQuantity = regexp.MustCompile(`^(\d{1,9})([A-Za-z]*)$`)

// smallerUnits maps a unit of bytes to the one below it.
var smallerUnits = map[string]string{"Gi": "Mi", "G": "M", "Ti": "Gi", "T": "G"}

// meantQuantity returns a request with the unit that its author likely meant, if it looks like a slip.
func meantQuantity(s *placement.Shortage) (string, bool) {
	parts := wholeQuantity.FindStringSubmatch(s.Need.Written.Text)
	if parts == nil || s.Has == 0 {
		return "", false
	}
	number, _ := strconv.Atoi(parts[1]) // the pattern allows only digits
	unit, farOff := parts[2], s.Need.Amount/4 >= s.Has
	switch {
	case s.Need.Resource == "cpu" && unit == "M", s.Need.Resource == "cpu" && unit == "Mi":
		return parts[1] + "m", true
	case s.Need.Resource == "cpu" && unit == "":
		// Machines come with 64 or 96 CPUs, and requests with 50m or 250m.
		isHuge := number >= 100 && farOff
		looksLikeMilli := number%50 == 0 || isHuge
		return parts[1] + "m", looksLikeMilli && model.Amount(number) <= s.Has
	case s.Need.Resource == "memory" && smallerUnits[unit] != "":
		isHuge := number >= 100 || unit[0] == 'T'
		return parts[1] + smallerUnits[unit], farOff && isHuge && s.Need.Amount/1024 < s.Has
	}
	return "", false
}
