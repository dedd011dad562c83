package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
	"github.com/peruse/peruse/session/recheck"
	"github.com/peruse/peruse/ui"
)

// recheckWith serves the view of a run that has these settings.
func recheckWith(settings config.Settings) func(context.Context, ui.Recheck, func(journal.Recheck)) error {
	return func(ctx context.Context, what ui.Recheck, tell func(journal.Recheck)) error {
		return recheckOne(ctx, settings, what, tell)
	}
}

// recheckSaved serves a replay.
func recheckSaved(ctx context.Context, what ui.Recheck, tell func(journal.Recheck)) error {
	settings, err := settingsFor(what.Run)
	if err != nil {
		return err
	}
	return recheckOne(ctx, settings, what, tell)
}

// settingsFor are those that `replay --live` would have, with the run's login. The run may be someone
// else's, so the user's logins and secrets go only to an app that is known to be the user's.
func settingsFor(run journal.Start) (config.Settings, error) {
	app, err := session.ParseURL(run.URL)
	if err != nil {
		return config.Settings{}, err
	}
	usual, _ := config.Load(config.Recheck, new(pflag.FlagSet), os.Environ(), ".") // what is wrong with them shows below
	saved := config.SavedLogins(app)
	isOwn := guard.IsLoopback(app) || len(saved) > 0 || isSameHost(usual.URL, run.URL)
	given := map[string]string{"url": run.URL}
	if isOwn && slices.Contains(append(saved, usual.DefinedLogins()...), run.Login) {
		given["session-profile"] = run.Login
	}
	flags, err := flagsOf(config.Recheck, given)
	if err != nil {
		return config.Settings{}, err
	}
	settings, err := config.Load(config.Recheck, flags, os.Environ(), ".")
	if err != nil {
		return settings, err
	}
	if !isOwn {
		settings.Secrets = nil
	}
	if !isOwn || run.Login == "" {
		settings.Login, settings.Logins, settings.StorageState = nil, nil, ""
	}
	return withoutConsent(settings, slices.DeleteFunc(settings.Unagreed, config.Request.StartsApp))
}

// flagsOf gives the command's flags as if the user had typed these. A blank value says nothing.
func flagsOf(command config.Command, given map[string]string) (*pflag.FlagSet, error) {
	flags := pflag.NewFlagSet(string(command), pflag.ContinueOnError)
	config.AddFlags(flags, command)
	for name, value := range given {
		if err := flags.Set(name, value); err != nil {
			return nil, err
		}
	}
	return flags, nil
}

// recheckOne replays a finding in a browser of its own, and leaves no run behind.
func recheckOne(ctx context.Context, settings config.Settings, what ui.Recheck, tell func(journal.Recheck)) error {
	output, err := os.MkdirTemp("", "peruse-recheck-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(output) }() // one that stays is harmless
	options, err := sessionOptions(ctx, session.Recheck, forRecheck(settings, what, output))
	if err != nil {
		return err
	}
	opened, err := session.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }() // the user may have closed it
	result, err := opened.Run(ctx)
	if err != nil || len(result.Rechecks) == 0 {
		return cmp.Or(err, errors.New(result.Summary))
	}
	tell(result.Rechecks[0])
	if what.Visible {
		opened.AwaitClose(ctx)
	}
	return nil
}

// forRecheck keeps of the settings how to reach the app. One key must not write, reset the
// data under a run that is still going, rent a browser or ask anything.
func forRecheck(settings config.Settings, what ui.Recheck, output string) config.Settings {
	run, finding := what.Run, what.Finding
	own := config.Settings{
		URL: run.URL, OutputDir: output, Plain: true, Headless: !what.Visible,
		Browser: settings.Browser, NoSandbox: settings.NoSandbox, Insecure: settings.Insecure, Rate: settings.Rate,
		AllowHosts: settings.AllowHosts, Login: settings.Login, StorageState: settings.StorageState, Secrets: settings.Secrets,
		Defined: settings.Defined, Invariants: settings.Invariants, Answers: settings.Answers, NoAxe: settings.NoAxe,
	}
	if isSameHost(settings.URL, run.URL) { // as it was typed, with any password or token
		own.URL = settings.URL
	}
	if !what.Visible {
		own.CDPURLs = settings.CDPURLs
	}
	if run.Command == string(session.Scan) { // as in its own replays; what a task sends is meant to be sent once
		own.AllowRequests = settings.AllowRequests
	}
	finding.Personas = nil
	if role := slices.IndexFunc(settings.Logins, func(l *login.Profile) bool { return l.Name == run.Login }); role >= 0 {
		own.Login = settings.Logins[role]
	}
	if run.Persona != "" && run.Persona != run.Login {
		finding.Personas = []string{run.Persona}
	}
	own.Replaying(&recheck.Baseline{URL: run.URL, Findings: []journal.Finding{finding}})
	return own
}

func isSameHost(address, other string) bool {
	one, err := session.ParseURL(address)
	two, otherErr := session.ParseURL(other)
	return err == nil && otherErr == nil && one.Host == two.Host
}
