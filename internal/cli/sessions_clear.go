package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/start"
	"github.com/peruse/peruse/report/archive"
)

// parseAge takes days too, which a time.Duration does not.
func parseAge(text string) (time.Duration, error) {
	written := strings.ToLower(strings.TrimSpace(text))
	age, err := time.ParseDuration(written)
	if number, isDays := strings.CutSuffix(written, "d"); isDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		age = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--clear cannot be %q; use an age such as 30d or 12h, or 0 for all", text)
	}
	return age, nil
}

// clearSessions deletes the runs that pass the filter and began more than age ago, once the user has agreed.
func clearSessions(ctx context.Context, settings config.Settings, filter archive.Filter, age time.Duration, agreed bool) error {
	all, err := archive.List(settings.OutputDir)
	if err != nil {
		return err
	}
	prose := proseOutput(settings)
	old := slices.DeleteFunc(filter.Apply(all), func(entry archive.Entry) bool {
		if time.Since(entry.Began) < age {
			return true
		}
		why := archive.WhyKept(entry)
		if why != "" {
			fmt.Fprintf(os.Stderr, "%s is kept, since %s.\n", inert.Line(filepath.Base(entry.Dir)), why)
		}
		return why != ""
	})
	if len(old) > 0 && !agreed {
		_ = start.PrintRuns(prose, old) // a reader such as head may have seen enough
		if !canAsk(settings) {
			return fmt.Errorf("nothing was deleted; add --yes to delete %s", start.Amount(old))
		}
		if err := ask(ctx, yesOrNo("Delete "+start.Amount(old)+"?", &agreed)); err != nil || !agreed {
			return err
		}
	}
	old = slices.DeleteFunc(old, func(entry archive.Entry) bool {
		failure := archive.Clear(entry)
		err = errors.Join(err, failure)
		return failure != nil
	})
	_, _ = fmt.Fprintf(prose, "Deleted %s.\n", start.Amount(old))
	if settings.JSON && err == nil {
		printJSON(old)
	}
	return err
}
