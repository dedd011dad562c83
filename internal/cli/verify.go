package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

func verifyCommand() *cobra.Command {
	return exploring(config.Verify, session.Verify, verifyApp, &cobra.Command{
		Short: "Check that a feature works, and pass or fail it",
		Long: "Verify turns instructions into checks, acts, and gives a verdict with evidence from the page. " +
			"Plain steps need no model. A pass is saved as a script, which later runs replay. " +
			"A folder of checks is a suite: those that only read run together, and each that writes alone, after --reset-command. " +
			"It lets the app on this machine be changed. It exits with 0 (passed), 1 (failed) or 2 (no verdict).",
		Example: `  peruse verify localhost:3000/account --instructions 'Click "Save changes". Expect "saved".'
  peruse verify localhost:3000 --instructions-file checks/cart.md --start-path /shop
  peruse verify localhost:3000 --instructions-file checks --format junit
  peruse verify --profile checkout`,
	})
}

func verifyApp(ctx context.Context, command session.Command, settings config.Settings) (err error) {
	if info, unseen := os.Stat(settings.InstructionsFile); unseen == nil && info.IsDir() {
		err = verifySuite(ctx, settings)
	} else if err = settleScript(&settings); err == nil {
		err = explore(ctx, command, settings)
	}
	// An error is printed as one line, and these are many.
	if unclear, ok := errors.AsType[*verify.UnclearError](err); ok && len(unclear.Problems) > 1 {
		fmt.Fprintln(os.Stderr, "peruse:", strings.Join(inert.Lines(err.Error()), "\n"))
		if settings.JSON {
			printJSON((&journal.Run{End: &journal.End{Status: journal.Failed, Message: err.Error()}}).Result())
		}
		return exitNoResult
	}
	return err
}

// settleScript reads any file of instructions, and decides where their script is kept.
func settleScript(settings *config.Settings) (err error) {
	file := settings.InstructionsFile
	if file != "" {
		if settings.Instructions, err = verify.ReadFile(file); err != nil {
			return fmt.Errorf("--instructions-file: %w", err)
		}
		if strings.TrimSpace(settings.Instructions) == "" {
			return fmt.Errorf(`%s is empty; write steps in it, such as: Click "Save". Expect "Saved"`, file)
		}
	}
	switch {
	case settings.NoScript:
		settings.Script = ""
	case settings.Script != "":
	case file != "" && filepath.Ext(file) == verify.Extension:
		settings.Script, settings.Instructions = file, ""
	case file != "":
		settings.Script = strings.TrimSuffix(file, filepath.Ext(file)) + verify.Extension
	case settings.Instructions != "":
		settings.Script = verify.ScriptPath(config.ProjectDir("."), settings.ScriptName, redactorFor(*settings).Known(settings.Instructions))
	}
	return nil
}

// verdictOutcome gives the exit code of a verification. The summary has its reason.
func verdictOutcome(result journal.Result, _ bool, failOn string) (code exitCode, reason string) {
	switch {
	case result.Status == journal.Cancelled:
		return exitCancelled, ""
	case result.Verdict == nil:
		return exitNoResult, ""
	case *result.Verdict == string(journal.OutcomeFailed) && failOn != config.NeverFail:
		return exitFailOn, ""
	case slices.ContainsFunc(result.Suite, func(file journal.Result) bool { return file.Verdict == nil }):
		return exitNoResult, ""
	case failOn == "":
		return exitResult, ""
	}
	return judge(result, failOn)
}
