package report

import (
	"slices"

	"github.com/peruse/peruse/session/journal"
)

// writeFiles gives each file of a suite the reports of a single verification, apart from those that CI reads.
func writeFiles(suite *journal.Run, options Options) error {
	options.Formats = slices.DeleteFunc(slices.Clone(options.Formats), func(format string) bool { return format == JUnit || format == SARIF })
	for _, file := range suite.Members {
		if file.Start.Version == 0 {
			continue // its folder is gone
		}
		if _, err := Write(file.Dir, options); err != nil {
			return err
		}
	}
	return nil
}
