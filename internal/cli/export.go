package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/playwright"
	"github.com/peruse/peruse/internal/report/tilde"
	"github.com/peruse/peruse/internal/userfile"
	"github.com/peruse/peruse/session/journal"
)

func exportCommand() *cobra.Command {
	var ids []string
	var flags reportFlags
	command := &cobra.Command{
		Use:   "export [DIR]",
		Short: "Write a run's findings and task as Playwright tests",
		Long: "Export writes a test for each finding, which fails until the bug is fixed, and one that " +
			"passes for a completed task. Without DIR it takes the latest run.",
		Example: `  peruse export
  peruse export --finding exception-1a2b3c4d --to e2e/`,
		Args: atMost(1),
		RunE: func(command *cobra.Command, places []string) error {
			settings, err := loadSettings(config.Export, command)
			if err != nil {
				return err
			}
			reading := beginWait(command.Context(), readingRun)
			source, err := readRun(append(places, settings.OutputDir)[0], settings.OutputDir)
			reading.end()
			if err != nil {
				return explainNoRun(err)
			}
			spec, err := playwright.Of(source.Run, ids)
			if err != nil {
				return err
			}
			return saveSpec(spec, source.Dir, flags)
		},
	}
	config.AddFlags(command.Flags(), config.Export)
	command.Flags().StringSliceVar(&ids, "finding", nil, "only the finding with this `ID`; repeatable")
	command.Flags().StringVar(&flags.to, "to", "", "write to the file or folder `PATH`, in place of the run's folder")
	command.Flags().BoolVar(&flags.force, "force", false, "replace a file at --to, or tests that you have edited")
	return command
}

// saveSpec writes the tests with their helpers beside them or, if the user has named one file, in it.
func saveSpec(spec *playwright.Spec, dir string, flags reportFlags) error {
	folder, err := tilde.Expand(cmp.Or(flags.to, dir))
	if err != nil {
		return err
	}
	files := spec.Files()
	if flags.to != "" && slices.Contains([]string{".js", ".mjs", ".ts"}, filepath.Ext(folder)) {
		folder, files = filepath.Dir(folder), []playwright.File{{Name: filepath.Base(folder), Text: spec.String()}}
	}
	tests := filepath.Join(folder, files[0].Name)
	if !flags.force {
		if _, err := os.Lstat(tests); err == nil && flags.to != "" {
			return fmt.Errorf("%s exists; choose another name, or pass --force to replace it", tests)
		}
		if files, err = spareEdits(folder, files); err != nil {
			return err
		}
	}
	err = os.MkdirAll(folder, 0o750)
	for _, file := range slices.Backward(files) { // so that no test is left without its helpers
		if err == nil {
			err = atomic.WriteFile(filepath.Join(folder, file.Name), strings.NewReader(file.Text))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write the tests (%w); choose another place with --to", err)
	}
	fmt.Printf("Wrote %s to %s\n", journal.Count(spec.Len(), "test"), inert.Printable(tests))
	for _, helpers := range files[1:] {
		fmt.Printf("Keep %s beside that file, which imports it.\n", helpers.Name)
	}
	printNeeds(spec)
	fmt.Printf("Run them with `npx playwright test %s`.\n", inert.ShellWord(files[0].Name))
	return nil
}

// spareEdits leaves out the helpers that the user has edited, and refuses to replace edited tests.
func spareEdits(folder string, files []playwright.File) (toWrite []playwright.File, err error) {
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		_, missing := os.Lstat(path)
		earlier, _ := userfile.Text(path, userfile.Generated) // what cannot be read counts as edited
		switch {
		case missing != nil || playwright.IsUnedited(earlier):
			toWrite = append(toWrite, file)
		case !file.IsServedBy(earlier):
			return nil, fmt.Errorf("%s may have been edited, so it is kept; write elsewhere with --to, or pass --force to replace it", path)
		default:
			fmt.Printf("%s has been edited, so it is kept.\n", inert.Printable(path))
		}
	}
	return toWrite, nil
}

func printNeeds(spec *playwright.Spec) {
	if len(spec.Unasserted) > 0 {
		fmt.Printf("Marked fixme, with steps but no assertion: %s\n", inert.Line(strings.Join(spec.Unasserted, ", ")))
	}
	if spec.NeedsAxe() {
		fmt.Println("The accessibility tests need `npm install -D @axe-core/playwright`.")
	}
	if names := spec.Variables(); len(names) > 0 {
		fmt.Printf("They hold no secret, and read these from the environment: %s\n", strings.Join(names, ", "))
	}
}
