package cli

import (
	"context"
	"time"
)

// gracePeriod is how long a command may take to tidy up after Ctrl-C.
// One that waits for standard input never would end.
const gracePeriod = time.Second

func await(ctx context.Context, ended <-chan error) error {
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(gracePeriod):
		return ctx.Err()
	}
}
