package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/start"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/persona"
)

// startScreen asks what to run and runs it. Without a terminal it prints the help.
func startScreen(root *cobra.Command, _ []string) error {
	if !interactive(config.Settings{}) {
		return root.Help()
	}
	ctx := root.Context()
	settings, err := loadSettings(config.FocusGroup, root)
	if err != nil {
		return err
	}
	if !interactive(settings) {
		return root.Help()
	}
	request, err := start.Ask(ctx, screenOptions(ctx, settings, archive.Filter{}), formFor(settings))
	if err != nil || request == nil {
		return cmp.Or(err, signalled(ctx))
	}

	// The command decides the defaults, so the settings are read again.
	name, kind, do := config.Scan, session.Scan, explore
	switch {
	case len(request.Chosen) > 0:
		name, kind, do = config.FocusGroup, session.Run, focusGroup
	case request.Task != "":
		name, kind = config.Run, session.Run
	}
	given, usual := map[string]string{"url": request.URL}, loginOf(settings)
	if request.Writes != "hold" { // no file can say otherwise
		given["writes"] = request.Writes
	}
	if request.Login != usual { // one that a file names still needs the user's consent
		given["session-profile"] = request.Login
	}
	flags, err := flagsOf(name, given)
	if err != nil {
		return err
	}
	if settings, err = askSettings(ctx, name, flags); err != nil {
		return err
	}
	if request.Login == "" {
		settings.Login, settings.Logins = nil, nil
	}
	if err := rememberLogin(request.URL, request.Login, usual); err != nil && request.Login != usual {
		settings.Notes = append(settings.Notes, fmt.Sprintf("The choice of login will not be remembered: %v.", err))
	}
	settings.Task, settings.Persona, settings.Personas = request.Task, "", request.Chosen
	return withApp(ctx, &settings, func() error { return do(ctx, kind, settings) })
}

// formFor offers every known persona, and ticks those that the settings name.
func formFor(settings config.Settings) start.Form {
	form := start.Form{
		Request:   start.Request{URL: settings.URL, Task: settings.Task},
		Logins:    func(address string) ([]string, string) { return loginsFor(settings, address) },
		FindModel: func(ctx context.Context) (string, error) { return findModel(ctx, settings) },
	}
	named := settings.Personas
	if len(named) == 0 && settings.Persona != "" {
		named = []string{settings.Persona}
	}
	for _, name := range named {
		form.Chosen = append(form.Chosen, persona.Resolve(name, settings.Defined).Name)
	}
	for _, name := range slices.Concat(persona.Names(persona.BuiltIn()), persona.Names(settings.Defined), form.Chosen) {
		p := persona.Resolve(name, settings.Defined)
		if offer := (start.Persona{Name: p.Name, About: p.Prompt, NeedsModel: p.NeedsModel()}); !slices.Contains(form.Personas, offer) {
			form.Personas = append(form.Personas, offer)
		}
	}
	return form
}

func findModel(ctx context.Context, settings config.Settings) (string, error) {
	if settings.NoModel {
		return "", errors.New("none, since no-model is set; only a task needs one")
	}
	model, err := llm.Connect(ctx, settings.Model)
	if errors.Is(err, llm.ErrNoServer) {
		return "", errors.New("none found; only a task needs one (see `peruse check-vlm`)")
	} else if err != nil {
		return "", err
	}
	return model.Name(), nil
}
