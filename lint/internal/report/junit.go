package report

import (
	"encoding/xml"
	"io"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/model"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Failure *junitReason `xml:"failure"`
	Skipped *junitReason `xml:"skipped"`
}

type junitReason struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a failed case of each error and warning, and a skipped one of each note.
func writeJUnit(w io.Writer, c *Check, _ Style) error {
	// The first case passes. Some hosts refuse a report without one.
	suite := junitSuite{
		Name:  "taintlint",
		Cases: []junitCase{{Name: "read " + english.Count(c.Files, "file"), Class: "taintlint"}},
	}
	for _, f := range c.Findings {
		test := junitCase{
			Name:  Clean(f.Span.String() + " " + f.Object.ID()),
			Class: f.Rule,
			File:  Clean(c.inRepository(f.Span)),
		}
		if f.Severity == model.Note {
			test.Skipped = &junitReason{Message: withHelp(f)}
			suite.Skipped++
		} else {
			test.Failure = &junitReason{
				Message: Clean(f.Message),
				Type:    f.Severity.String(),
				Text:    oneLine(f) + "\n" + Clean(f.Help),
			}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
