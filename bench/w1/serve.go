package w1

import (
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// Serve is the main loop of a system that lives in its clients' process. For
// each line "CLIENTS NANOSECONDS" it prints a Result, if all that it has started is stored as complete.
func Serve(start Start, completed func() (int64, error)) error {
	driver := &Driver{Connect: func() (Start, error) { return start, nil }}
	var clients int
	var length int64
	for n, _ := fmt.Scanln(&clients, &length); n == 2; n, _ = fmt.Scanln(&clients, &length) {
		result, err := driver.Run(clients, time.Duration(length))
		if err != nil {
			return err
		}
		if count, err := completed(); err != nil || count != driver.Started.Load() {
			return fmt.Errorf("%d of %d approvals are stored as complete: %w", count, driver.Started.Load(), err)
		}
		if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
			return err
		}
	}
	return nil
}
