package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/scaffold"
	"github.com/peruse/peruse/llm"
)

func initCommand() *cobra.Command {
	var forAssistant bool
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a peruse.yaml for this project",
		Long: "Init checks for a browser, writes a commented peruse.yaml with a guess at your app's port and " +
			"start command, and keeps .env and the output folder out of git. It keeps what is there.",
		Example: "  peruse init\n  peruse init --assistant",
		Args:    atMost(0),
		RunE: func(command *cobra.Command, _ []string) error {
			if config.InCI(os.Environ()) {
				return errors.New("init does not run in CI; run it on your own machine, and commit peruse.yaml")
			}
			settings, err := loadSettings(config.Scan, command)
			if err != nil {
				return err
			}
			return initProject(command.Context(), settings, checklist{out: os.Stdout, live: interactive(settings)}, forAssistant)
		},
	}
	command.Flags().BoolVar(&forAssistant, "assistant", false, "also teach coding assistants peruse's tools, in a skill and in AGENTS.md")
	return command
}

func initProject(ctx context.Context, settings config.Settings, list checklist, forAssistant bool) error {
	if err := ensureBrowser(ctx, settings); err != nil {
		return err
	}
	found := checkBrowser(ctx, settings)
	if found.Status == llm.Failed {
		return errors.New(found.Detail + "; " + found.Fix)
	}
	list.show(found)

	path, exists := config.Locate(".", config.YAMLFile)
	if exists {
		list.show(passed("config", "kept "+path))
	} else {
		app := scaffold.Guess(".")
		if err := scaffold.WriteSettings(path, app); err != nil {
			return err
		}
		list.show(passed("config", "wrote "+path))
		list.show(describeGuess(app))
	}

	dir := filepath.Dir(path)
	private := []string{config.DotenvFile}
	if output := outputBelow(dir, settings.OutputDir); output != "" {
		private = append(private, output+"/")
	}
	added, err := scaffold.Ignore(dir, private...)
	if err != nil {
		return err
	}
	ignoreFile := filepath.Join(dir, scaffold.IgnoreFile)
	if len(added) > 0 {
		list.show(passed("git", fmt.Sprintf("added %s to %s", strings.Join(added, " and "), ignoreFile)))
	} else {
		list.show(passed("git", fmt.Sprintf("%s has %s", ignoreFile, strings.Join(private, " and "))))
	}
	if scaffold.Tracked(ctx, dir, config.DotenvFile) {
		list.show(warned("git", ".env is committed, so git goes on tracking it",
			"before it gets a key or a password, run `git rm --cached .env`"))
	}
	if forAssistant {
		wrote, err := scaffold.Teach(dir)
		if err != nil {
			return err
		}
		what := "wrote " + strings.Join(wrote, ", ")
		if len(wrote) == 0 {
			what = "kept the skill and the section of AGENTS.md"
		}
		list.show(passed("assistant", what))
		list.print("\nGive your assistant the server too, as in `claude mcp add peruse -- peruse mcp`.")
	}
	list.print("\nNext: `peruse doctor` checks the set-up, and `peruse scan` looks for errors.")
	return nil
}

func describeGuess(app scaffold.App) llm.Check {
	switch {
	case app.Command == "":
		return warned("app", "nothing here says how it is served", "set port and start-command in "+config.YAMLFile)
	case app.Port == "":
		return warned("app", fmt.Sprintf("`%s`, going by %s, on an unknown port", app.Command, app.Source), "set port in "+config.YAMLFile)
	}
	return passed("app", fmt.Sprintf("`%s` on port %s, going by %s", app.Command, app.Port, app.Source))
}

// outputBelow gives the output folder as the .gitignore in dir would name it, or nothing if it lies elsewhere.
func outputBelow(dir, output string) string {
	if output == config.UsualOutput { // it is in whichever folder a run starts in, and a bare name matches them all
		return filepath.Base(output)
	}
	dir, dirErr := filepath.Abs(dir)
	output, outputErr := filepath.Abs(output)
	below, err := filepath.Rel(dir, output)
	if errors.Join(dirErr, outputErr, err) != nil || below == "." || !filepath.IsLocal(below) {
		return ""
	}
	return filepath.ToSlash(below)
}
