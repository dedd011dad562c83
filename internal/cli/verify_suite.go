package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

const maxSuiteFiles = 500

// verifySuite runs a folder of checks. It prints a line for each as it ends, and has no live view, since a first attempt may not count.
func verifySuite(ctx context.Context, settings config.Settings) error {
	switch {
	case settings.Script != "":
		return errors.New("each file of a folder has its script beside it; leave out --script")
	case len(settings.Logins) > 0:
		return errors.New("a folder of checks runs with one login; give --session-profile one name, and each role a folder")
	}
	files, err := readSuite(settings)
	if err != nil {
		return err
	}
	settings.Plain = true
	options, err := sessionOptions(ctx, session.Verify, settings)
	if err != nil {
		return err
	}
	options.OnRecord = func(record journal.Record) {
		if start := record.Start; start != nil {
			_, _ = fmt.Fprintln(proseOutput(settings), inert.Line(journal.Sentences(
				fmt.Sprintf("Verifying %s on %s.", journal.Count(len(files), "file"), start.URL), journal.Sentences(start.Notes...))))
		} else if check := record.Check; check != nil && check.Outcome != journal.OutcomePending {
			_, _ = fmt.Fprintf(proseOutput(settings), "%-9s %s\n", check.Outcome, inert.Line(check.Text))
		}
	}
	dir, runErr := session.RunSuite(ctx, options, files)
	if dir == "" {
		return runErr
	}
	writing := beginWait(ctx, writingReports)
	documents, err := report.Write(dir, reportOptions(settings))
	writing.end()
	return conclude(session.Verify, settings, dir, documents, runErr, err)
}

// readSuite reads the instructions in a folder and those below it, and the scripts that have none, in the order of their names.
func readSuite(settings config.Settings) (files []session.SuiteFile, err error) {
	folder := settings.InstructionsFile
	paths, err := suitePaths(folder)
	if err != nil {
		return nil, fmt.Errorf("--instructions-file: %w", err)
	}
	stemOf := func(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
	var unread verify.UnclearError
	for _, path := range paths {
		twin := slices.IndexFunc(paths, func(other string) bool { return other != path && stemOf(other) == stemOf(path) && !isScript(other) })
		if isScript(path) && (twin >= 0 || settings.NoScript) {
			continue
		}
		name, _ := filepath.Rel(folder, path) // it was found below the folder
		settings.InstructionsFile, settings.Script = path, ""
		if err = settleScript(&settings); twin >= 0 && !settings.NoScript {
			err = fmt.Errorf("it would share its script with %s; rename one of them", filepath.Base(paths[twin]))
		}
		unread.Include(filepath.ToSlash(name), err)
		files = append(files, session.SuiteFile{Name: filepath.ToSlash(name), Instructions: settings.Instructions, Script: settings.Script})
	}
	if len(unread.Problems) > 0 {
		return nil, &unread
	}
	if len(files) == 0 {
		return nil, fmt.Errorf(`%s has no .md or .txt file; write one with steps such as: Click "Save". Expect "Saved"`, folder)
	}
	return files, nil
}

func isScript(path string) bool { return filepath.Ext(path) == verify.Extension }

func isRun(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, journal.FileName))
	return err == nil
}

// suitePaths leaves out a README, what is hidden, and the folders of runs and packages. It follows no link.
func suitePaths(folder string) (paths []string, err error) {
	root := folder + string(filepath.Separator) // which may itself be a link
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		name := strings.ToLower(entry.Name())
		isHidden := strings.HasPrefix(name, ".") || name == "node_modules"
		switch isText := filepath.Ext(name) == ".md" || filepath.Ext(name) == ".txt"; {
		case entry.IsDir() && (isHidden || isRun(path)):
			return fs.SkipDir
		case isHidden || entry.IsDir() || strings.HasPrefix(name, "readme.") || !isText && !isScript(path):
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is a link or a device; put the file itself there", path)
		case len(paths) == 2*maxSuiteFiles:
			return fmt.Errorf("%s has more than %d checks and their scripts; verify its folders one by one", folder, maxSuiteFiles)
		default:
			paths = append(paths, path)
		}
		return nil
	})
	return paths, err
}
