package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/devserver"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

// askSettings reads the settings of a command that is pointed at the user's app.
// A user at a terminal is offered the profiles, and asked about what the files request.
func askSettings(ctx context.Context, name config.Command, flags *pflag.FlagSet) (config.Settings, error) {
	load := func() (config.Settings, error) { return config.Load(name, flags, os.Environ(), ".") }
	settings, err := load()
	if err == nil && interactive(settings) && len(settings.Profiles) > 0 && settings.Profile == "" && !flags.Changed("url") {
		if err = chooseProfile(ctx, settings, flags); err == nil {
			settings, err = load()
		}
	}
	if err != nil {
		return settings, err
	}
	requests := openRequests(ctx, settings)
	if len(requests) > 0 && canAsk(settings) {
		agreed, err := askConsent(ctx, requests)
		if err == nil && agreed {
			requests = nil
			settings, err = load()
		}
		if err != nil {
			return settings, err
		}
	}
	return withoutConsent(settings, requests)
}

// withoutConsent notes the requests that stay unagreed, and fails if there is no app to test without them.
func withoutConsent(settings config.Settings, requests []config.Request) (_ config.Settings, err error) {
	for _, request := range requests {
		// Without its address or its start command there is no app to test.
		if settings.URL == "" || request.StartsApp() || request.SignsIn() {
			return settings, errors.New(request.Refusal())
		}
		settings.Notes = append(settings.Notes, request.Refusal()+".")
	}
	// A slip in the URL should not wait for a download or a model.
	if _, err = session.ParseURL(settings.URL); err != nil && settings.URL == "" && len(settings.Profiles) > 0 {
		err = fmt.Errorf("there is no URL to test; give one, or a profile that has one, as in --profile %s",
			inert.ShellWord(settings.Profiles[0].Name))
	}
	return settings, err
}

// openRequests leaves out the start command of an app that is running.
func openRequests(ctx context.Context, settings config.Settings) []config.Request {
	app, err := session.ParseURL(settings.URL)
	return slices.DeleteFunc(slices.Clone(settings.Unagreed), func(request config.Request) bool {
		return request.StartsApp() && err == nil && devserver.Running(ctx, appAt(app, settings))
	})
}

// chooseProfile puts the user's answers in the flags.
func chooseProfile(ctx context.Context, settings config.Settings, flags *pflag.FlagSet) error {
	profiles := settings.Profiles
	if settings.URL != "" {
		profiles = append(slices.Clone(profiles), config.Profile{About: settings.URL})
	}
	options := profileOptions(profiles)
	chosen := options[0].Value
	fields := []huh.Field{huh.NewSelect[string]().Title("Which profile?").Options(options...).Value(&chosen)}
	visible := !settings.Headless
	if !flags.Changed("headless") && !flags.Changed("no-headless") && !settings.IsRemote() && ui.HasDisplay() {
		fields = append(fields, yesOrNo("Show the browser's window?", &visible))
	}
	if err := ask(ctx, fields...); err != nil {
		return err
	}
	if visible == settings.Headless {
		if err := flags.Set("headless", strconv.FormatBool(!visible)); err != nil {
			return err
		}
	}
	return flags.Set("profile", chosen)
}

func profileOptions(profiles []config.Profile) []huh.Option[string] {
	const none, margins = "(no profile)", 8
	columns, _, _ := term.GetSize(int(os.Stdout.Fd()))
	widest := len(none)
	for _, profile := range profiles {
		widest = max(widest, ansi.StringWidth(inert.Line(profile.Name)))
	}
	var options []huh.Option[string]
	for _, profile := range profiles {
		name := inert.Line(profile.Name)
		if name == "" {
			name = none
		}
		line := name + strings.Repeat(" ", 2+widest-ansi.StringWidth(name)) + inert.Line(profile.About)
		options = append(options, huh.NewOption(ansi.Truncate(line, max(widest, columns-margins), "…"), profile.Name))
	}
	return options
}

// withConsent asks a user at a terminal for the consent that try lacks, and after a yes tries again.
func withConsent(ctx context.Context, settings config.Settings, try func() error) error {
	for {
		failure := try()
		lacking, ok := errors.AsType[config.UnagreedError](failure)
		if !ok || !canAsk(settings) {
			return failure
		}
		if agreed, err := askConsent(ctx, []config.Request{lacking.Request}); !agreed {
			return cmp.Or(err, failure)
		}
	}
}

// askConsent shows each request in full, and remembers a yes.
func askConsent(ctx context.Context, requests []config.Request) (agreed bool, err error) {
	for _, request := range requests {
		text := request.Text
		if inert.Line(text) != text { // spacing or a control character could hide a part of it
			text = strconv.Quote(text)
		}
		_, _ = lipgloss.Printf("%s asks to %s\n    %s\n", inert.Line(request.Where), request.Purpose, themes.Terminal().Link.Bold(text))
	}
	fmt.Println()
	question := yesOrNo("Allow that?",
		&agreed).Description("The file may have come with a cloned repository. A yes holds until the text changes.")
	if err := ask(ctx, question); err != nil || !agreed {
		return false, err
	}
	for _, request := range requests {
		if err := request.Agree(); err != nil {
			return false, err
		}
	}
	return true, nil
}

func yesOrNo(title string, answer *bool) *huh.Confirm {
	return huh.NewConfirm().Title(title).Value(answer).WithButtonAlignment(lipgloss.Left)
}

func ask(ctx context.Context, fields ...huh.Field) error {
	err := huh.NewForm(huh.NewGroup(fields...)).RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil {
		return exitCancelled
	}
	return err
}
