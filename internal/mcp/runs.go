package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/internal/report/saved"
	"github.com/peruse/peruse/internal/verify"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
)

// usualScan ends in time for its own reply.
const usualScan = 45 * time.Second

func (s *server) scan(ctx context.Context, request *sdk.CallToolRequest, call scanCall) (*sdk.CallToolResult, *summary, error) {
	settings, err := s.exploring(config.Scan, call.target, call.limit, call.aim)
	if err != nil {
		return nil, nil, err
	}
	settings.Persona = cmp.Or(call.Persona, settings.Persona)
	return s.carryOut(ctx, request, session.Scan, settings, session.Build{})
}

func (s *server) exploring(command config.Command, app target, within limit, at aim) (config.Settings, error) {
	settings, err := s.settingsFor(command, app, within)
	if within.Seconds == 0 && s.Settings.Timeout == 0 {
		settings.Timeout = min(cmp.Or(settings.Timeout, usualScan), usualScan)
	}
	if settings.Since = cmp.Or(at.Since, settings.Since); len(at.Only) > 0 {
		settings.Only = at.Only
	}
	return settings, err
}

func (s *server) compare(ctx context.Context, request *sdk.CallToolRequest, call compareCall) (*sdk.CallToolResult, *summary, error) {
	old := session.Build{URL: call.Old}
	if !strings.Contains(call.Old, ":") {
		dir, err := s.scanNamed(call.Old)
		if err != nil {
			return nil, nil, err
		}
		var done func()
		if old, done, err = saved.Build(dir); err != nil {
			return nil, nil, err
		}
		defer done()
		old.Name = s.nameOf(dir)
	}
	settings, err := s.exploring(config.Compare, call.target, call.limit, call.aim)
	if err != nil {
		return nil, nil, err
	}
	if old.URL != "" { // it would get the login and the writes too
		start, err := session.ParseURL(old.URL)
		if err != nil {
			return nil, nil, err
		}
		if !isAppOf(settings, start) && len(append(withholdSecrets(&settings), withholdWrites(&settings)...)) > 0 {
			settings.Notes = append(settings.Notes, "The server was not started for the old build's address, so no login and no write was used.")
		}
	}
	return s.carryOut(ctx, request, session.Scan, settings, old)
}

func (s *server) run(ctx context.Context, request *sdk.CallToolRequest, call runCall) (*sdk.CallToolResult, *summary, error) {
	if strings.TrimSpace(call.Task) == "" {
		return nil, nil, errors.New("the task is empty; say what to do, or use scan to explore")
	}
	settings, err := s.settingsFor(config.MCP, call.target, call.limit)
	if err != nil {
		return nil, nil, err
	}
	settings.Task = call.Task
	return s.carryOut(ctx, request, session.Run, settings, session.Build{})
}

func (s *server) verify(ctx context.Context, request *sdk.CallToolRequest, call verifyCall) (*sdk.CallToolResult, *summary, error) {
	settings, err := s.settingsFor(config.Verify, call.target, call.limit)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case strings.TrimSpace(call.Instructions) != "": // their script stays out of the user's project
		settings.Instructions, settings.InstructionsFile, settings.Script = call.Instructions,
			"", verify.ScriptPath(settings.OutputDir, "", call.Instructions)
	case settings.Instructions+settings.InstructionsFile+settings.Script == "":
		return nil, nil, errors.New(`there is nothing to verify; give instructions, such as: Click "Save". Expect "Saved"`)
	}
	return s.carryOut(ctx, request, session.Verify, settings, session.Build{})
}

func (s *server) recheck(ctx context.Context, request *sdk.CallToolRequest, call recheckCall) (*sdk.CallToolResult, *summary, error) {
	dir, err := s.runWith(call.Run, call.IDs)
	if err != nil {
		return nil, nil, err
	}
	baseline, err := saved.Baseline(dir)
	if err == nil {
		baseline, err = baseline.Only(call.IDs)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(baseline.Due()) == 0 {
		return nil, nil, fmt.Errorf("the run %s has no findings to replay; name another run, or scan", s.nameOf(dir))
	}
	if call.URL == "" {
		call.URL = baseline.URL
	}
	settings, err := s.settingsFor(config.Recheck, call.target, call.limit)
	if err != nil {
		return nil, nil, err
	}
	settings.Replaying(baseline)
	return s.carryOut(ctx, request, session.Recheck, settings, session.Build{})
}

// carryOut does a whole run within one call, or a comparison with an old build that is not zero.
func (s *server) carryOut(ctx context.Context, request *sdk.CallToolRequest,
	command session.Command, settings config.Settings, old session.Build) (*sdk.CallToolResult, *summary, error) {
	return s.carryOutWith(ctx, request, command, settings, old, func(options *session.Options) {
		// A scan that tests writes gets to few screens in its time.
		options.Sketching = command == session.Scan && old.URL == "" && old.Saved == nil && !options.AllowWrites && !options.OwnWrites
	})
}

func (s *server) carryOutWith(ctx context.Context, request *sdk.CallToolRequest, command session.Command,
	settings config.Settings, old session.Build, adapt func(*session.Options)) (*sdk.CallToolResult, *summary, error) {
	var done tally
	defer showProgress(ctx, request, settings.Timeout, &done)()
	select {
	case s.runs <- struct{}{}:
		defer func() { <-s.runs }()
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	run, err := s.record(ctx, command, settings, old, func(options *session.Options) error {
		adapt(options)
		if command == session.Run && options.Model == nil && options.Requirements == nil {
			return errors.New("peruse has no model of its own for the task; " +
				"do it with open and act, or have the user start the server with --model or --base-url")
		}
		options.OnRecord = done.add
		return nil
	})
	return s.conclude(run, err)
}

// record runs a session and writes its reports. Once there is a journal, it returns the run with any error.
func (s *server) record(ctx context.Context, command session.Command,
	settings config.Settings, old session.Build, adapt func(*session.Options) error) (*journal.Run, error) {
	var dir string
	err := s.Prepare(ctx, command, settings, func(options session.Options) error {
		options.Confined = !options.AllowWrites
		if err := adapt(&options); err != nil {
			return err
		}
		opened, err := openRunner(ctx, options, settings, old)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }() // each record is already on disk
		dir = opened.Dir()
		_, err = opened.Run(ctx)
		return err
	})
	if dir == "" { // a note may say why, as of a start command that was not run
		return nil, errors.New(strings.Join(append([]string{err.Error()}, settings.Notes...), "\n"))
	}
	source, unread := report.Read(dir)
	if unread != nil {
		return nil, errors.Join(err, unread)
	}
	_, unwritten := source.Write(s.Reports(settings))
	return source.Run, errors.Join(err, unwritten)
}

// runner is a session, a group or a comparison.
type runner interface {
	Dir() string
	Run(context.Context) (journal.Result, error)
	Close() error
}

// openRunner opens a group only to replay findings that several personas met.
func openRunner(ctx context.Context, options session.Options, settings config.Settings, old session.Build) (runner, error) {
	if old.URL != "" || old.Saved != nil {
		return session.OpenComparison(ctx,
			session.CompareOptions{Options: options, Old: old, New: session.Build{URL: options.URL}, Accepted: settings.Accepted})
	}
	if options.Command != session.Recheck || len(settings.Personas) < 2 {
		return session.Open(ctx, options)
	}
	options.OnRecord = nil
	return session.OpenGroup(ctx, session.GroupOptions{Options: options, Personas: settings.Personas})
}

// conclude gives the reply for a run. One that failed still tells what it found.
func (s *server) conclude(run *journal.Run, err error) (*sdk.CallToolResult, *summary, error) {
	if run == nil {
		return nil, nil, err
	}
	s.noteScan(run)
	found := s.summarize(run, 0)
	if err != nil && run.Status() != journal.Failed {
		found.Incomplete = line(err.Error(), longLine)
	}
	result := textResult(found.text())
	result.IsError = err != nil
	return result, found, nil
}

func textResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func jpeg(picture []byte) sdk.Content {
	return &sdk.ImageContent{Data: picture, MIMEType: "image/jpeg"}
}
