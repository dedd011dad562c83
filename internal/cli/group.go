package cli

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/ui"
)

func focusGroupCommand() *cobra.Command {
	return exploring(config.FocusGroup, session.Run, focusGroup, &cobra.Command{
		Short: "Send several personas through an app at once",
		Long: "Focus-group runs each persona in its own browser context, and reports what all of them " +
			"met, what only one met and where they disagree. The built-in personas need no model: " +
			strings.Join(persona.Names(persona.BuiltIn()), ", ") + ".",
		Example: `  peruse focus-group localhost:3000
  peruse focus-group localhost:3000 --personas mobile,keyboard --timeout 5m
  peruse focus-group localhost:3000 --personas personas.txt --task "Find the cheapest lamp"`,
	})
}

// focusGroup runs the personas at once, shows them and writes their reports.
func focusGroup(ctx context.Context, command session.Command, settings config.Settings) error {
	options, err := sessionOptions(ctx, command, settings)
	if err != nil {
		return err
	}
	personas := settings.Personas
	if len(personas) == 0 && options.Persona != "" {
		personas = []string{options.Persona}
	} else if options.Persona != "" {
		options.Notes = append(options.Notes, "The list of personas is the whole group, so the setting \"persona\" was not used.")
	}
	options.Persona = ""
	opening := beginWait(ctx, openingWords(settings))
	group, err := session.OpenGroup(ctx, session.GroupOptions{Options: options, Personas: personas, Logins: settings.Logins, Followed: true})
	opening.end()
	if err != nil {
		return err
	}
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := group.Run(runCtx)
		_ = group.Close() // each record is already on disk
		ended <- err
	}()
	var members []ui.Member
	for _, member := range group.Members() {
		shown := ui.Member{Name: member.Name, Dir: member.Dir, Records: member.Records}
		if member.Session != nil {
			shown.Steer = member.Session.Steer
		}
		members = append(members, shown)
	}
	documents, showErr := show(ctx, settings, group.Dir(), members, cancel,
		func() { plainGroup(proseOutput(settings), group, settings.Verbose) })
	return conclude(command, settings, group.Dir(), documents, <-ended, showErr)
}

// plainGroup prints each member's lines under its name, until all have ended.
func plainGroup(w io.Writer, group *session.Group, verbose bool) {
	const widest = 24
	start := group.Start()
	header := make(chan journal.Record, 1)
	header <- journal.Record{Start: &start}
	close(header)
	ui.Plain(w, header, verbose)
	// Slugs stay distinct where long names, cut short, would not.
	width := 0
	for _, member := range start.Members {
		width = max(width, min(widest, ansi.StringWidth(member.Slug)))
	}
	var turn sync.Mutex
	var printing sync.WaitGroup
	for i, member := range group.Members() {
		slug := start.Members[i].Slug
		lines := prefixed{w, &turn, "[" + slug + "] " + strings.Repeat(" ", max(0, width-ansi.StringWidth(slug)))}
		printing.Go(func() { ui.Plain(lines, withoutShared(member.Records, start), verbose) })
	}
	printing.Wait()
}

// withoutShared leaves out of a member's start record what the group's has said.
func withoutShared(records <-chan journal.Record, group journal.Start) <-chan journal.Record {
	own := make(chan journal.Record)
	go func() {
		defer close(own)
		for record := range records {
			if start := record.Start; start != nil {
				notes := slices.DeleteFunc(slices.Clone(start.Notes), func(note string) bool { return slices.Contains(group.Notes, note) })
				record.Start = &journal.Start{Command: "open", URL: start.URL, Notes: notes}
			}
			own <- record
		}
	}()
	return own
}

// prefixed puts a prefix before each write, which must be one line.
type prefixed struct {
	w      io.Writer
	turn   *sync.Mutex
	prefix string
}

func (p prefixed) Write(line []byte) (int, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	_, err := io.WriteString(p.w, p.prefix+string(line))
	return len(line), err
}

// groupOutcome is outcome for a focus group. A persona without a result leaves
// the others theirs, but --fail-on cannot pass what was not checked.
func groupOutcome(result journal.Result, hadTask bool, failOn string) (code exitCode, reason string) {
	if result.Status == journal.Cancelled {
		return exitCancelled, ""
	}
	var without []string
	for _, member := range result.Personas {
		if code, why := outcome(member, hadTask, config.NeverFail); code == exitNoResult || member.Status == journal.Failed {
			without = append(without, member.Persona)
			if member.Status != journal.Failed {
				reason = cmp.Or(reason, ": "+why)
			}
		}
	}
	if len(without) > 0 {
		reason = "no result from " + strings.Join(without, "; ") + reason
	}
	if len(without) == len(result.Personas) {
		return exitNoResult, reason
	}
	if code, why := judge(result, failOn); code != exitResult {
		return code, why
	}
	if len(without) > 0 && failOn != config.NeverFail {
		return exitNoResult, reason
	}
	return exitResult, reason
}
