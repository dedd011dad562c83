package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/start"
	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session/journal"
)

func sessionsCommand() *cobra.Command {
	var (
		statuses  []string
		olderThan string
		agreed    bool
	)
	command := &cobra.Command{
		Use:   "sessions [WORD...]",
		Short: "List, open and clear saved runs",
		Long: "Sessions lists the runs in the output folder, newest first, with what they take on disk. On a terminal, enter replays one. " +
			"Words keep the runs that have them all in their URL, task, personas, model or findings.",
		Example: `  peruse sessions
  peruse sessions checkout --status error,unfinished
  peruse sessions --json
  peruse sessions --clear 30d`,
		RunE: func(command *cobra.Command, words []string) error {
			settings, err := loadSettings(config.Sessions, command)
			if err != nil {
				return err
			}
			filter := archive.Filter{Text: strings.Join(words, " ")}
			if filter.Statuses, err = parseStatuses(statuses); err != nil {
				return err
			}
			if command.Flags().Changed("clear") {
				age, err := parseAge(olderThan)
				if err != nil {
					return err
				}
				return clearSessions(command.Context(), settings, filter, age, agreed)
			}
			if interactive(settings) {
				ctx := command.Context()
				return cmp.Or(start.Sessions(ctx, screenOptions(ctx, settings, filter)), signalled(ctx))
			}
			return printSessions(settings, filter)
		},
	}
	command.Flags().StringSliceVar(&statuses, "status", nil, "keep only runs that ended as in this comma `LIST` ("+statusNames()+")")
	command.Flags().StringVar(&olderThan, "clear", "", "delete those of the runs that are older than `AGE`, such as 30d, after asking")
	command.Flags().BoolVar(&agreed, "yes", false, "with --clear, do not ask")
	config.AddFlags(command.Flags(), config.Sessions)
	command.Flags().Lookup("json").Usage = "print the list as JSON"
	command.Flags().Lookup("plain").Usage = "print the list as lines"
	return command
}

// signalled gives the exit code for a screen that a signal closed, and else nil.
func signalled(ctx context.Context) error {
	if ctx.Err() != nil {
		return exitCancelled
	}
	return nil
}

func statusNames() string {
	var names []string
	for _, status := range archive.Statuses() {
		names = append(names, string(status))
	}
	return strings.Join(names, ", ")
}

func parseStatuses(names []string) ([]journal.Status, error) {
	var statuses []journal.Status
	for _, name := range names {
		status := journal.Status(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
		if !slices.Contains(archive.Statuses(), status) {
			return nil, fmt.Errorf("--status cannot be %q; use %s", name, statusNames())
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func printSessions(settings config.Settings, filter archive.Filter) error {
	all, err := archive.List(settings.OutputDir)
	if err != nil {
		return err
	}
	switch kept := filter.Apply(all); {
	case settings.JSON:
		printJSON(kept)
	case len(all) == 0:
		fmt.Fprintf(os.Stderr, "There are no sessions in %s; try `peruse demo`, or name another folder with --output.\n",
			inert.Line(settings.OutputDir))
	case len(kept) == 0:
		fmt.Fprintf(os.Stderr, "Nothing matches among %s.\n", journal.Count(len(all), "session"))
	default:
		_ = start.PrintRuns(os.Stdout, kept) // a reader such as head may have seen enough
	}
	return nil
}

func screenOptions(ctx context.Context, settings config.Settings, filter archive.Filter) start.Options {
	return start.Options{
		OutputDir: settings.OutputDir, Filter: filter, Theme: settings.Theme,
		Open: func(dir string) error { return replay(ctx, dir, settings) },
	}
}
