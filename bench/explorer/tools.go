//go:build unix

// Package explorer runs peruse's explorer and Bombadil on an app for a set time.
package explorer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/peruse/peruse/bench/peer"
	"github.com/peruse/peruse/session/journal"
)

const bombadilVersion = "0.7.0"

// Job is one run of a tool.
type Job struct {
	URL, Browser, Dir string
	Deadline          time.Time
	// IsEnough, if set, can end a run of peruse before the deadline.
	IsEnough func() bool
}

// Account is what a tool says that it did.
type Account struct {
	Actions int     `json:"actions"`
	Faults  []Fault `json:"faults"`
	// Restarts counts the times that it gave up early and was started again.
	Restarts int `json:"restarts"`
}

// Tool is an explorer.
type Tool struct {
	Name string
	Run  func(context.Context, Job) (Account, error)
}

// execute runs a program until it ends, or has overstayed the deadline by far.
func (j Job) execute(ctx context.Context, program string, arguments ...string) error {
	const grace = 30 * time.Second
	ctx, cancel := context.WithDeadline(ctx, j.Deadline.Add(grace))
	defer cancel()
	log, err := os.OpenFile(filepath.Join(j.Dir, "output.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.Stdout, command.Stderr = j.Dir, log, log
	command.Env = append(os.Environ(), "CHROME="+j.Browser, "RUST_LOG=error")
	if err = peer.RunUntil(command, j.IsEnough); command.ProcessState != nil {
		err = nil // both exit with an error when they have found something
	}
	return errors.Join(err, log.Close())
}

// Peruse gets no reset command, so its replays have only the app as it has left it, and only its own time.
func Peruse(program string, extra []string) Tool {
	return Tool{"peruse", func(ctx context.Context, j Job) (Account, error) {
		limit := time.Until(j.Deadline).Round(time.Millisecond).String()
		arguments := []string{"scan", j.URL, "--no-model", "--plain", "--browser", j.Browser, "--timeout", limit, "--output", j.Dir}
		if err := j.execute(ctx, program, append(arguments, extra...)...); err != nil {
			return Account{}, err
		}
		run, err := journal.Load(filepath.Join(j.Dir, "latest"))
		if err != nil {
			return Account{}, fmt.Errorf("peruse left no journal (%w); see the log in %s", err, j.Dir)
		}
		result := run.Result()
		done := Account{Actions: result.Steps}
		for _, finding := range result.Findings {
			if finding.Severity != journal.Info {
				done.Faults = append(done.Faults, FaultOf(finding))
			}
		}
		return done, nil
	}}
}

// InstallBombadil returns its program.
func InstallBombadil(ctx context.Context, cache string) (string, error) {
	modules, err := peer.InstallNode(ctx, cache, "@antithesishq/bombadil", bombadilVersion)
	return filepath.Join(modules, ".bin", "bombadil"), err
}

// Bombadil has the default properties and actions, and peruse's window. It goes on after a violation.
func Bombadil(program string) Tool {
	return Tool{"Bombadil", func(ctx context.Context, j Job) (done Account, err error) {
		done.Restarts = -1
		for ; time.Until(j.Deadline) > time.Second && ctx.Err() == nil; done.Restarts++ {
			out := filepath.Join(j.Dir, "trace-"+strconv.Itoa(done.Restarts+1))
			limit := fmt.Sprintf("%ds", int(time.Until(j.Deadline).Seconds())+1)
			err := j.execute(ctx, program, "browser", "test", "--headless", "--no-sandbox",
				"--width", "1280", "--height", "800", "--time-limit", limit, "--output-path", out, j.URL)
			if err == nil {
				err = done.AddTrace(filepath.Join(out, "trace.jsonl"), j.Deadline)
			}
			if err != nil {
				return done, fmt.Errorf("no trace from Bombadil (%w); see the log in %s", err, j.Dir)
			}
		}
		return done, nil
	}}
}

// traceEntry is a line of Bombadil's trace. Its snapshots are what its default properties judge.
type traceEntry struct {
	Timestamp int64
	Action    json.RawMessage
	State     struct{ URL string }
	Snapshots []struct {
		Name  string
		Value json.RawMessage
	}
}

// AddTrace adds what a trace of Bombadil holds up to the deadline.
func (a *Account) AddTrace(path string, deadline time.Time) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for lines := json.NewDecoder(file); ; {
		var entry traceEntry
		switch err := lines.Decode(&entry); {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), time.UnixMicro(entry.Timestamp).After(deadline):
			return nil
		case err != nil:
			return err
		}
		if string(entry.Action) != "null" {
			a.Actions++
		}
		for _, found := range entry.faults() {
			if !slices.Contains(a.Faults, found) {
				a.Faults = append(a.Faults, found)
			}
		}
	}
}
