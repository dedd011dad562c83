//go:build unix

// Command planted plants faults in apps, and counts those that a default scan finds.
// README.md describes the method.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/peruse/peruse/bench/peer"
	"github.com/peruse/peruse/browser/install"
	"github.com/peruse/peruse/session/journal"
)

type bench struct {
	peruse, old         string
	gitea, mailpit      string
	peruseFlags         []string
	cache, out          string
	set                 string
	serveOnly, untilMet bool
	// scratch is removed at the end, once the servers have stopped.
	scratch string
	servers sync.WaitGroup
}

func main() { peer.Main(run) }

// parseFlags returns the apps that the arguments name, or else all, with the chosen set of faults.
func (b *bench) parseFlags(arguments []string) ([]app, error) {
	cache, err := peer.Cache()
	if err != nil {
		return nil, err
	}
	flags := pflag.NewFlagSet("planted [flags] [APP...]", pflag.ContinueOnError)
	flags.StringVar(&b.set, "faults", loud,
		"the set to plant: loud (they raise errors), silent, unseen or none; for a scan that writes, writes, unseen-writes or sound; "+
			"for comparisons, changes or same")
	flags.BoolVar(&b.serveOnly, "serve", false, "print the apps' addresses and serve them until interrupted, with no scan")
	flags.StringVar(&b.peruse, "peruse", "", "the program to measure (default a build of this checkout)")
	flags.StringVar(&b.old, "old", "", "an older build that scans each app first, to compare when the two meet each fault")
	flags.BoolVar(&b.untilMet, "until-met", false, "interrupt a scan once it has met all of its app's faults, proved or not")
	flags.StringArrayVar(&b.peruseFlags, "peruse-flag", nil, "a further flag for peruse scan, such as --timeout=5m")
	flags.StringVar(&b.gitea, "gitea", "", "the program of Gitea 1.25.5 (default installed with micromamba)")
	flags.StringVar(&b.mailpit, "mailpit", "", "the program of Mailpit 1.30.1 (default installed with micromamba)")
	flags.StringVar(&b.cache, "cache", cache, "where the apps are installed")
	flags.StringVar(&b.out, "out", "", "folder for the runs and logs (default a new one)")
	if err := flags.Parse(arguments); err != nil {
		return nil, err
	}
	if b.out == "" {
		b.out = filepath.Join(b.cache, "planted", time.Now().Format("20060102-150405"))
	}
	// Scans run in folders of their own.
	for _, path := range []*string{&b.peruse, &b.old, &b.cache, &b.out} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return nil, err
		}
	}
	set, ok := faultSets()[b.set]
	if !ok {
		return nil, fmt.Errorf("there is no set of faults %q; choose from %s", b.set, strings.Join(slices.Sorted(maps.Keys(faultSets())), ", "))
	}
	apps, err := pick(b.apps(), flags.Args())
	if err != nil {
		return nil, err
	}
	apps = set.assign(apps)
	if len(apps) == 0 {
		return nil, fmt.Errorf("the set %s has none of these apps; choose other apps or --faults", b.set)
	}
	return apps, nil
}

func pick(apps []app, wanted []string) ([]app, error) {
	var names []string
	for _, a := range apps {
		names = append(names, a.name)
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no app %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(apps, func(a app) bool { return len(wanted) > 0 && !slices.Contains(wanted, a.name) }), nil
}

func run(ctx context.Context, arguments []string) (err error) {
	var b bench
	apps, err := b.parseFlags(arguments)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "planted-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if b.serveOnly {
		return b.serveAll(ctx, apps, os.Stdout)
	}
	if b.peruse == "" {
		if b.peruse, err = peer.BuildPeruse(ctx, b.scratch); err != nil {
			return err
		}
	}
	fmt.Fprintln(os.Stderr, "Runs and logs go to", b.out)
	if b.set == changes || b.set == same {
		return b.compareAll(ctx, apps, os.Stdout)
	}
	return b.scanAll(ctx, apps, os.Stdout)
}

// scanAll prints the tables, even of a run that is cut short.
func (b *bench) scanAll(ctx context.Context, apps []app, out io.Writer) error {
	var scores, oldScores []score
	defer func() { _, _ = fmt.Fprint(out, timeTables(oldScores, scores), tables(scores), tables(oldScores)) }()
	for _, a := range apps {
		if b.old != "" {
			second := a
			second.name += "-old"
			s, err := b.measure(ctx, second, b.scanWith(b.old, a.faults))
			if err != nil {
				return fmt.Errorf("%s: %w", second.name, err)
			}
			oldScores = append(oldScores, s)
		}
		s, err := b.measure(ctx, a, b.scanWith(b.peruse, a.faults))
		if err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
		scores = append(scores, s)
	}
	if slices.ContainsFunc(slices.Concat(scores, oldScores), func(s score) bool { return s.data == changed }) {
		return fmt.Errorf("a scan changed an app's data; compare before.txt with after.txt below %s", b.out)
	}
	return nil
}

// startPlanted serves an app until the context ends. The address is that of its start page with the faults.
func (b *bench) startPlanted(ctx context.Context, a app, dir string) (sound running, address string, err error) {
	if err := errors.Join(os.MkdirAll(b.out, 0o750), os.Mkdir(dir, 0o750)); err != nil {
		return sound, "", fmt.Errorf("%w; give --out a new folder", err)
	}
	if sound, err = a.start(ctx, dir); err != nil {
		return sound, "", err
	}
	faulty, err := plant(sound.client, a.faults)
	if err != nil {
		return sound, "", err
	}
	b.servers.Go(func() {
		<-ctx.Done()
		faulty.Close()
	})
	return sound, faulty.URL + a.startPage, checkPlanted(ctx, sound.client, client{url: faulty.URL}, a.faults)
}

// serveAll prints each app's address, and returns once the context has ended.
func (b *bench) serveAll(ctx context.Context, apps []app, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer b.servers.Wait()
	defer stop()
	for _, a := range apps {
		_, address, err := b.startPlanted(ctx, a, filepath.Join(b.out, a.name))
		if err != nil {
			return fmt.Errorf("%s: %w", a.name, err)
		}
		if _, err := fmt.Fprintln(out, a.name, address); err != nil {
			return err
		}
	}
	<-ctx.Done()
	return nil
}

// scanner scans an address, and keeps its run in dir.
type scanner func(ctx context.Context, address, dir string) (journal.Result, error)

func (b *bench) measure(ctx context.Context, a app, scan scanner) (score, error) {
	ctx, stop := context.WithCancel(ctx)
	defer b.servers.Wait()
	defer stop()
	dir := filepath.Join(b.out, a.name)
	sound, address, err := b.startPlanted(ctx, a, dir)
	if err != nil {
		return score{}, err
	}
	before, err := sound.saveData(ctx, filepath.Join(dir, "before.txt"))
	if err != nil {
		return score{}, err
	}
	result, err := scan(ctx, address, dir)
	if err != nil {
		return score{}, err
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", a.name, result.Summary)
	times, err := stepTimes(result.Dir)
	if err != nil {
		return score{}, err
	}
	after, err := sound.saveData(ctx, filepath.Join(dir, "after.txt"))
	if b.writing() {
		return newScore(a, result, times, compareRecords(before, after, result.LeftBehind)), err
	}
	return newScore(a, result, times, compareData(before, after)), err
}

// scanWith scans by default, but for the sets that need writes. It has no model, and runs in a browser that reaches only loopback.
func (b *bench) scanWith(program string, faults []fault) scanner {
	return func(ctx context.Context, address, dir string) (journal.Result, error) {
		var isEnough func() bool
		if b.untilMet && len(faults) > 0 {
			isEnough = func() bool { return hasMetAll(filepath.Join(dir, "latest"), faults) }
		}
		return b.runPeruse(ctx, program, dir, isEnough, "scan", address)
	}
}

func (b *bench) runPeruse(ctx context.Context, program, dir string, isEnough func() bool, arguments ...string) (journal.Result, error) {
	var result journal.Result
	chromium, err := install.Find(true)
	if err != nil {
		return result, err
	}
	if chromium, err = peer.ConfineBrowser(chromium, dir); err != nil {
		return result, err
	}
	var output, log bytes.Buffer
	arguments = append(arguments, "--no-model", "--json", "--browser", chromium, "--output", dir)
	if b.writing() {
		arguments = append(arguments, "--writes", "own", "--timeout", "3m")
	}
	command := exec.CommandContext(ctx, program, append(arguments, b.peruseFlags...)...)
	command.Dir, command.Stdout, command.Stderr = dir, &output, &log
	err = peer.RunUntil(command, isEnough)
	unread := json.Unmarshal(output.Bytes(), &result)
	if wasEnough := result.Status == journal.Cancelled && isEnough != nil; err != nil && !wasEnough {
		return result, fmt.Errorf("the scan failed (%w):\n%s", err, log.String())
	}
	return result, unread
}
