package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/devserver"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/session"
)

// withApp opens the debug log, starts the app and waits for it, as far as the settings ask, and ends both after the run.
func withApp(ctx context.Context, given *config.Settings, run func() error) error {
	closeLog, err := openDebugLog(given)
	if err != nil {
		return err
	}
	defer closeLog()
	settings := *given
	app, err := session.ParseURL(settings.URL)
	if err != nil {
		return err
	}
	if name := settings.ServerLogFile; name != "" {
		runApp := run
		run = func() (err error) { // the app may make the file as it starts
			if given.ServerLog, err = devserver.FollowFile(name); err != nil {
				return err
			}
			return runApp()
		}
	}
	if settings.Wait == 0 {
		return run()
	}
	say := func(format, text string) {
		_, _ = fmt.Fprintf(proseOutput(settings), format+"\n", inert.Line(redactorFor(settings).Text(text)))
	}
	running := devserver.Running(ctx, appAt(app, settings))
	var process *devserver.Process
	switch {
	case settings.Start.Line == "" && running:
	case settings.Start.Line == "":
		say("Waiting for %s.", app.Host)
	case running && !settings.CI:
		say("%s answers already, so the start command was not run.", app.Host)
	default:
		if running { // in CI that may be another job's build
			say("%s answers before the start command has run.", app.Host)
		}
		say("Starting the app: %s", settings.Start.Line)
		if process, err = devserver.Start(settings.Start); err != nil {
			return err
		}
		defer func() {
			defer beginWait(ctx, "Stopping the app").end()
			process.Stop()
		}()
		given.AppHasEnded, given.ServerLog = func() bool { return process.Died() != nil }, process.Log
	}
	waiting := beginWait(ctx, "Waiting for "+app.Host+" to answer")
	err = devserver.Wait(ctx, appAt(app, settings), settings.Wait, process)
	waiting.end()
	if err != nil {
		return showTail(err, settings)
	}
	err = run()
	if process == nil || ctx.Err() != nil {
		return err
	}
	failure := process.Died()
	if failure == nil {
		return err
	}
	// What a dead app did not show was not checked, so that cannot be a pass.
	complain(showTail(failure, settings).Error())
	if err == nil || errors.Is(err, exitResult) {
		return exitNoResult
	}
	return err
}

func appAt(address *url.URL, settings config.Settings) devserver.App {
	return devserver.App{URL: address, Insecure: settings.Insecure}
}

// showTail prints the last output of a command that failed, and returns the error.
// An app may well log the password that it was sent.
func showTail(err error, settings config.Settings) error {
	var failure *devserver.Failure
	if errors.As(err, &failure) && len(failure.Tail) > 0 {
		fmt.Fprintln(os.Stderr, "The start command's last output:")
		for _, line := range inert.Lines(redactorFor(settings).Text(strings.Join(failure.Tail, "\n"))) {
			fmt.Fprintln(os.Stderr, "  |", line)
		}
	}
	return err
}

func redactorFor(settings config.Settings) *redact.Redactor {
	redactor := new(redact.Redactor)
	if settings.Login != nil {
		settings.Login.Hide(redactor)
	}
	for name, secret := range settings.Secrets {
		redactor.Add(name, secret)
	}
	return redactor
}

// resetter is nil without a command, which tells proof that it cannot put the data back.
func resetter(command devserver.Command) func(context.Context) error {
	if command.Line == "" {
		return nil
	}
	return func(ctx context.Context) error { return devserver.Reset(ctx, command) }
}
