package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/crash"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/internal/report/merge"
	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

type reportFlags struct {
	to    string
	force bool
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	command := &cobra.Command{
		Use:   "report [DIR...]",
		Short: "Write a saved run's reports in any format, or merge shards",
		Long: "Report writes a run's reports into its folder, from its journal alone. Without DIR it " +
			"takes the latest run. The folders or zips of a scan's shards are merged into a new run.",
		Example: `  peruse report --format html,junit,sarif
  peruse report --to ~/bugs.md
  peruse report shards/* --fail-on major`,
		RunE: func(command *cobra.Command, places []string) error {
			settings, err := loadSettings(config.Report, command)
			if err != nil {
				return err
			}
			reading := beginWait(command.Context(), readingRun)
			source, err := runToReport(places, settings.OutputDir)
			reading.end()
			if err != nil {
				return explainNoRun(err)
			}
			return reportOn(command.Context(), source, settings, flags)
		},
	}
	config.AddFlags(command.Flags(), config.Report)
	command.Flags().StringVar(&flags.to, "to", "", "also copy the reports, with their pictures, to the file or folder `PATH`")
	command.Flags().BoolVar(&flags.force, "force", false, "let --to replace files")
	return command
}

const readingRun = "Reading the run"

// readRun reads the run at place. A zip is first unpacked into the output folder.
func readRun(place, output string) (*report.Source, error) {
	dir, err := saved.Folder(place, func() (string, error) { return session.NewFolder(output, "unzipped") })
	if err != nil {
		return nil, err
	}
	return report.Read(dir)
}

func runToReport(places []string, output string) (*report.Source, error) {
	if len(places) > 1 {
		return mergeRuns(places, output)
	}
	source, err := readRun(append(places, output)[0], output)
	// A pattern such as shards/* matches only one folder if the other jobs died.
	if err == nil && len(places) == 1 && source.Start.Shard.Count > 1 {
		return mergeRuns(places, output)
	}
	return source, err
}

func mergeRuns(places []string, output string) (*report.Source, error) {
	plan, err := merge.Open(places)
	if err != nil {
		return nil, err
	}
	defer func() { _ = plan.Close() }() // they were only read
	dir, err := session.NewFolder(output, "merged")
	if err == nil {
		err = plan.Write(dir)
	}
	if err != nil {
		return nil, err
	}
	return report.Read(dir)
}

func reportOn(ctx context.Context, source *report.Source, settings config.Settings, flags reportFlags) error {
	options := reportOptions(settings)
	if len(options.Kinds) == 0 {
		options.Kinds = slices.DeleteFunc(report.Kinds(), func(kind string) bool {
			return kind != journal.BugsReport && !slices.Contains(source.Start.Reports, kind)
		})
	}
	if flags.to != "" {
		options.Formats = append(options.Formats, report.FormatOf(flags.to))
	}
	writing := beginWait(ctx, writingReports)
	documents, err := source.Write(options)
	dir, shown := source.Dir, slices.Clone(documents)
	if err != nil && flags.to != "" { // the run may be read-only
		if dir, err = os.MkdirTemp("", "peruse-report-"); err == nil {
			defer func() { _ = os.RemoveAll(dir) }()
			documents, err = writeInCopy(dir, source.Dir, options)
		}
		shown = nil
	} else if err != nil {
		err = fmt.Errorf("%w, or write it elsewhere with --to", err)
	}
	writing.end()
	if err != nil {
		return err
	}
	prose, result := proseOutput(settings), source.Result()
	if source.Start.Merged > 0 {
		for _, note := range source.Start.Notes {
			_, _ = fmt.Fprintln(prose, inert.Line(note))
		}
	}
	ui.Summary(prose, source.Run, slices.DeleteFunc(shown, func(d report.Document) bool { return d.Persona != "" }))
	if flags.to != "" {
		copies, err := report.ExportAll(documents, dir, flags.to, flags.force)
		for _, copied := range copies {
			_, _ = fmt.Fprintln(prose, "Copied to", inert.Printable(copied.Path))
		}
		if exists, ok := errors.AsType[*report.ExistsError](err); ok {
			return fmt.Errorf("%w, or add --force to replace it", exists)
		} else if err != nil {
			return err
		}
	}
	if settings.JSON {
		printJSON(result)
	}
	code, reason := reportOutcome(source.Run, settings.FailOn)
	if code == exitResult && settings.FailsOnChange {
		code, reason = changeOutcome(result, false, settings.FailOn)
	}
	if reason != "" {
		complain(reason)
	}
	return code
}

// writeInCopy copies the run into dir and writes its reports there.
func writeInCopy(dir, run string, options report.Options) ([]report.Document, error) {
	if err := os.CopyFS(dir, os.DirFS(run)); err != nil {
		return nil, fmt.Errorf("cannot write in %s, nor copy it (%w); check its permissions and the free space", run, err)
	}
	return report.Write(dir, options)
}

// reportOutcome is 0 for the report of a run that was cut short, unless the run
// is being judged, was merged or checked nothing.
func reportOutcome(run *journal.Run, failOn string) (code exitCode, reason string) {
	if digest.IsRecheck(run) && run.Status() == journal.Completed {
		return recheckOutcome(run.Result(), false, failOn)
	}
	judged := failOn != config.NeverFail
	if code, reason := judge(run.Result(), failOn); code != exitResult {
		return code, reason
	}
	if judged && run.Verdict != nil && run.Verdict.Outcome == journal.OutcomeFailed {
		return exitFailOn, "the verification failed"
	}
	if why := digest.Shortfall(run); why != "" && (judged || run.Start.Merged > 0 || !digest.Checked(run)) {
		return exitNoResult, "this is not a pass. " + why
	}
	return exitResult, ""
}

func reportOptions(settings config.Settings) report.Options {
	options := settings.Report
	options.FailOn, options.Version = journal.Severity(settings.FailOn), strings.Fields(crash.Build())[0]
	return options
}

// explainNoRun adds the next step to the error for a place without a run.
func explainNoRun(err error) error {
	if errors.Is(err, saved.ErrNoRun) {
		return fmt.Errorf("%w; name a run's folder or a .zip of one, or make one with `peruse scan URL`", err)
	}
	return err
}
