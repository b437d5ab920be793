package report

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
)

// GitHub's code scanning refuses a file with more results or more bytes after gzip, and keeps no more locations of a
// result.
const (
	maxSARIFResults   = 25_000
	maxSARIFBytes     = 10_000_000
	maxSARIFLocations = 100
)

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

// writeWithin writes as many of the first results as fit in maxBytes after gzip. total is the number of findings.
func (run sarifRun) writeWithin(w io.Writer, total, maxBytes int) error {
	for {
		if left := total - len(run.Results); left > 0 {
			text := fmt.Sprintf("%d of %d findings are left out, the least severe, "+
				"to stay within the limits of GitHub's code scanning. "+
				"--format json has them all.", left, total)
			run.Invocations = []sarifInvocation{{true, []sarifNotification{{"warning", sarifText{Text: text}}}}}
		}
		var plain bytes.Buffer
		if err := JSON(&plain, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}); err != nil {
			return err
		}
		size := plain.Len()
		if size > maxBytes {
			size = gzippedSize(plain.Bytes())
		}
		if size <= maxBytes || len(run.Results) == 0 {
			_, err := plain.WriteTo(w)
			return err
		}
		run.Results = run.Results[:int(0.9*float64(len(run.Results))*float64(maxBytes)/float64(size))]
	}
}

// gzippedSize packs lightly, so that whoever uploads the file gets it no larger.
func gzippedSize(data []byte) int {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer takes every write
	_, _ = packer.Write(data)
	_ = packer.Close()
	return packed.Len()
}
