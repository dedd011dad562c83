package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"golang.org/x/term"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/report"
	"github.com/peruse/peruse/session"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/ui"
)

// explore does one run, shows it and writes its reports.
func explore(ctx context.Context, command session.Command, settings config.Settings) error {
	if len(settings.Logins) > 0 {
		return focusGroup(ctx, command, settings)
	}
	options, err := sessionOptions(ctx, command, settings)
	if err != nil {
		return err
	}
	records := make(chan journal.Record)
	options.OnRecord = func(record journal.Record) { records <- record }
	opening := beginWait(ctx, openingWords(settings))
	opened, err := session.Open(ctx, options)
	opening.end()
	if err != nil {
		return err
	}

	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	var runErr error // safe to read once records is closed
	go func() {
		defer close(records)
		defer func() { _ = opened.Close() }() // each record is already on disk
		_, runErr = opened.Run(runCtx)
	}()
	members := []ui.Member{{Dir: opened.Dir(), Records: records, Steer: opened.Steer}}
	documents, showErr := show(ctx, settings, opened.Dir(), members, cancel,
		func() { ui.Plain(proseOutput(settings), records, settings.Verbose) })
	return conclude(command, settings, opened.Dir(), documents, runErr, showErr)
}

const writingReports = "Writing the reports"

func openingWords(settings config.Settings) string {
	if settings.Login != nil || settings.Logins != nil {
		return "Starting the browser and signing in"
	}
	return "Starting the browser and opening the app"
}

// conclude prints the closing lines and the result of a run or a group, and gives the exit code.
func conclude(command session.Command, settings config.Settings, dir string, documents []report.Document, runErr, showErr error) error {
	run, err := journal.Load(dir)
	if err != nil {
		return errors.Join(runErr, err)
	}
	if run.End == nil && runErr != nil { // the journal itself could not be written
		run.End = &journal.End{Status: journal.Failed, AtMS: run.Last.AtMS, Message: runErr.Error()}
	}
	result := run.Result()
	// The joint report says where to find those of the members.
	ui.Summary(proseOutput(settings), run, slices.DeleteFunc(documents, func(d report.Document) bool { return d.Persona != "" }))
	if settings.CanResume {
		offerResume(proseOutput(settings), run)
	}
	keepMutes(proseOutput(settings), run)
	keepAnswers(proseOutput(settings), run)
	if settings.JSON {
		printJSON(result)
	}
	if err := errors.Join(runErr, showErr); err != nil {
		complain(err.Error())
		return exitNoResult
	}
	decide := outcome
	switch {
	case command == session.Recheck:
		decide = recheckOutcome
	case run.Start.Command == journal.CompareCommand && settings.FailsOnChange:
		decide = changeOutcome
	case run.Start.Command == journal.CompareCommand:
		decide = compareOutcome
	case len(result.Personas) > 0:
		decide = groupOutcome
	case command == session.Verify:
		decide = verdictOutcome
	}
	code, reason := decide(result, command == session.Run && settings.Task != "", settings.FailOn)
	if reason != "" {
		complain(reason)
	}
	return code
}

// sessionOptions finds the browser and the model that the settings ask for.
func sessionOptions(ctx context.Context, command session.Command, settings config.Settings) (session.Options, error) {
	chosen, err := browserOptions(ctx, settings)
	if err != nil {
		return session.Options{}, err
	}
	model, err := connectModel(ctx, settings)
	if refusal, ok := errors.AsType[config.UnagreedError](err); ok && settings.Task == "" {
		settings.Notes = append(slices.Clip(settings.Notes), refusal.Error()+".")
	} else if err != nil && !errors.Is(err, llm.ErrNoServer) {
		return session.Options{}, err
	}
	axe, notes := axeFor(command, settings)
	if why := chosen.WhyNoSandbox(); why != "" {
		notes = append(slices.Clip(notes), "The browser has no sandbox, since "+why+".")
	}
	return session.Options{
		Command:           command,
		URL:               settings.URL,
		Task:              settings.Task,
		Instructions:      settings.Instructions,
		Script:            settings.Script,
		CheckTimeout:      settings.CheckTimeout,
		Persona:           settings.Persona,
		Invariants:        settings.Invariants,
		Defined:           settings.Defined,
		ExtraInstructions: settings.ExtraInstructions,
		OutputDir:         settings.OutputDir,
		Workspace:         settings.Workspace,
		Timeout:           settings.Timeout,
		MaxSteps:          settings.MaxSteps,
		AppHasEnded:       settings.AppHasEnded,
		ServerLog:         settings.ServerLog,
		Resume:            settings.Resume,
		AppWait:           settings.Wait,
		Baseline:          settings.Baseline,
		Ignore:            settings.Ignore,
		Shard:             settings.Shard,
		Only:              settings.Only,
		Since:             settings.Since,
		Spec:              settings.Spec,
		Workers:           settings.Workers,
		Seed:              int64(settings.Seed),
		Fresh:             settings.Fresh,
		MaxModelSteps:     settings.MaxModelSteps,
		MaxElements:       settings.MaxElements,
		MaxNudges:         cmp.Or(settings.MaxNudges, -1), // here 0 means none
		TextOnly:          settings.Mode == config.ModeFast,
		Schema:            settings.Schema,
		Code:              settings.Mode == config.ModeCode,
		CellTimeout:       settings.CellTimeout,
		Model:             model,
		Browser:           chosen,
		Reset:             resetter(settings.Reset),
		Screen:            settings.Screen,
		Touch:             settings.Touch,
		AllowWrites:       settings.AllowWrites,
		OwnWrites:         settings.OwnWrites,
		Confined:          command == session.Verify && settings.Writes != "" && !settings.AllowWrites,
		Answers:           settings.Answers,
		AllowRequests:     settings.AllowRequests,
		AllowHosts:        settings.AllowHosts,
		Rate:              settings.Rate,
		Login:             settings.Login,
		Secrets:           settings.Secrets,
		StorageState:      settings.StorageState,
		Reports:           settings.Report.Kinds,
		Watched:           interactive(settings),
		Notes:             notes,
		Axe:               axe,
		Log:               settings.Log,
	}, nil
}

// connectModel gives nil if no model is wanted.
func connectModel(ctx context.Context, settings config.Settings) (model *llm.Client, err error) {
	if settings.NoModel {
		return nil, nil
	}
	err = withConsent(ctx, settings, func() (err error) {
		defer beginWait(ctx, "Looking for the model").end()
		model, err = llm.Connect(ctx, settings.Model)
		return err
	})
	return model, err
}

// show follows the run until its records end, and writes its reports.
func show(ctx context.Context, settings config.Settings, dir string, members []ui.Member, cancel, plain func()) ([]report.Document, error) {
	writeReports := sync.OnceValues(func() ([]report.Document, error) { return report.Write(dir, reportOptions(settings)) })
	if !interactive(settings) {
		limitOutput(ctx, settings.Timeout)
		plain()
		defer beginWait(ctx, writingReports).end()
		return writeReports()
	}
	err := ui.Live(ctx, ui.Options{Members: members, Cancel: cancel, Reports: writeReports, Preview: settings.Preview, Theme: settings.Theme,
		Recheck: recheckWith(settings), Accept: func(change journal.Change) error { return accept(io.Discard, change) }})
	defer beginWait(ctx, writingReports).end()
	if err != nil && !errors.Is(err, ui.ErrInterrupted) && ctx.Err() == nil {
		documents, _ := writeReports() // err holds its error
		return documents, err
	}
	return writeReports()
}

// interactive reports whether there is a user at a terminal who wants a screen.
func interactive(settings config.Settings) bool { return !settings.Plain && canAsk(settings) }

// canAsk reports whether there is a user at a terminal. Some CI services give a job a terminal, but nobody is at it.
func canAsk(settings config.Settings) bool {
	return !settings.JSON && !config.InCI(os.Environ()) && isTerminal(os.Stdin) && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// proseOutput is where text for people goes. --json keeps standard output for the result.
func proseOutput(settings config.Settings) *os.File {
	if settings.JSON {
		return os.Stderr
	}
	return os.Stdout
}
