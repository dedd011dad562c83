//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/bench/explorer"
)

// entrant is a tool in one run.
type entrant struct {
	explorer.Tool
	// folder is also peruse's --output, so a second run in it has the memory of the first.
	folder string
	// goal is nil for a run that gets all of the time.
	goal *goal
}

// goal ends a run that has reached both counts and gone on for atLeast, and any run after atMost.
type goal struct {
	functions, screens int
	atLeast, atMost    time.Duration
}

func (b bench) compare(ctx context.Context, a app) (comparison, error) {
	served := serveInstrumented(a.url, b.headers)
	defer served.Close()
	c := comparison{app: a.name, limit: b.limit, ways: served.ways}
	for n := range b.runs {
		if err := b.round(ctx, &c, served, n); err != nil {
			return c, err
		}
	}
	c.functions, c.unparsed = served.functions.size()
	return c, nil
}

// round lets the tools take turns. Those that set the goals go first.
func (b bench) round(ctx context.Context, c *comparison, served *instrumented, n int) error {
	enter := func(runs *[]outcome, tool explorer.Tool, folder string, g *goal) error {
		done, err := b.measure(ctx, c.app, served, entrant{tool, fmt.Sprintf("%s-%s-%d", c.app, folder, n+1), g})
		*runs = append(*runs, done)
		return err
	}
	build := func(name, program string) explorer.Tool {
		return explorer.Tool{Name: name, Run: explorer.Peruse(program, b.peruseFlags).Run}
	}
	if err := enter(&c.bombadil, explorer.Bombadil(b.bombadil), "bombadil", nil); err != nil {
		return err
	}
	if b.old == "" {
		return enter(&c.peruse, build("peruse", b.peruse), "peruse", nil)
	}
	if err := enter(&c.old, build("old", b.old), "old", nil); err != nil {
		return err
	}
	functions, screens := max(len(c.old[n].Firsts), len(c.bombadil[n].Firsts)), len(c.old[n].Screens)
	const byItsTimeout = math.MaxInt64
	if err := enter(&c.peruse, build("new", b.peruse), "new", &goal{functions, screens, b.limit / 2, byItsTimeout}); err != nil {
		return err
	}
	return enter(&c.remembering, build("new with memory", b.peruse), "new", &goal{functions, screens, 0, b.limit / 2})
}

// resetApp keeps the proxy's address if the app's changes, since peruse remembers an app by it.
func (b bench) resetApp(ctx context.Context, name string, served *instrumented) error {
	reset := exec.CommandContext(ctx, "sh", "-c", b.reset)
	reset.Env, reset.Stderr = append(os.Environ(), "APP="+name), os.Stderr
	printed, err := reset.Output()
	if err != nil {
		return fmt.Errorf("the reset command failed for %s: %w", name, err)
	}
	if moved, isLocal := localURL(strings.TrimSpace(string(printed))); isLocal {
		served.app.Host = moved.Host
	}
	return nil
}

// measure counts the time from the start of the tool's process, and nothing that happens after the limit.
func (b bench) measure(ctx context.Context, name string, served *instrumented, e entrant) (outcome, error) {
	done := outcome{App: name, Tool: e.Name}
	dir := filepath.Join(b.out, e.folder)
	if err := errors.Join(os.MkdirAll(dir, 0o750), b.resetApp(ctx, name, served)); err != nil {
		return done, err
	}
	w, err := newWatcher(b.chromium, dir)
	if err != nil {
		return done, err
	}
	began, limit := time.Now(), b.limit
	job := explorer.Job{URL: served.startURL(), Browser: w.browser, Dir: dir, Deadline: began.Add(b.limit)}
	if e.goal != nil {
		limit = min(limit, e.goal.atMost)
		job.IsEnough = func() bool { return e.goal.isOver(w, dir, began) }
	}
	watching, stop := context.WithTimeout(ctx, limit)
	firsts := make(chan []time.Duration)
	go func() { firsts <- w.watch(watching, began, served.ways.addLinks) }()
	done.Account, err = e.Run(ctx, job)
	done.Seconds = min(time.Since(began), limit).Seconds()
	stop()
	done.Firsts = slices.DeleteFunc(<-firsts, func(at time.Duration) bool { return at > limit })
	if err == nil && e.Name != "Bombadil" {
		done.steps, err = readSteps(dir, began, limit)
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return done, err
	}
	done.Screens = openings(done.steps)
	served.ways.addSteps(done.steps)
	fmt.Fprintf(os.Stderr, "%s, %s: %d actions, %d functions and %d reports in %.0f s\n",
		name, e.Name, done.Actions, len(done.Firsts), len(done.Faults), done.Seconds)
	saved, err := json.Marshal(done)
	return done, errors.Join(err, os.WriteFile(filepath.Join(dir, strings.ReplaceAll(e.Name, " ", "-")+".json"), saved, 0o600))
}

// isOver reads the journal last, since that takes processor time from the run.
func (g goal) isOver(w *watcher, dir string, began time.Time) bool {
	elapsed := time.Since(began)
	if elapsed < g.atLeast || int(w.ran.Load()) < g.functions {
		return elapsed >= g.atMost
	}
	steps, _ := readSteps(dir, began, g.atMost) // there is none at first
	return elapsed >= g.atMost || len(openings(steps)) >= g.screens
}
