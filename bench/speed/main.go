//go:build unix

// Command speed times peruse beside its peers, on the same browser and pages,
// and prints the ratios with their targets. README.md describes the method.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/peruse/peruse/bench/peer"
)

type measure struct {
	name string
	// take may return rows along with an error.
	take func(*bench, context.Context) ([]row, error)
}

func measures() []measure {
	return []measure{
		{"step", (*bench).steps}, {"run", (*bench).runs}, {"explore", (*bench).explore},
		{"start", (*bench).starts}, {"memory", (*bench).memory}, {"growth", (*bench).growth},
	}
}

func main() { peer.Main(run) }

func parseFlags(arguments []string) (b *bench, chosen []measure, err error) {
	cache, err := peer.Cache()
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, m := range measures() {
		names = append(names, m.name)
	}
	b = &bench{}
	flags := pflag.NewFlagSet("speed", pflag.ContinueOnError)
	only := flags.StringSlice("only", names, "the measures to take")
	pages := flags.String("pages", "", "a regular expression that picks the pages of step, explore and start by name")
	flags.BoolVar(&b.quick, "quick", false, "take few samples, explore for 8 s, and end the memory scan at 2,000 steps")
	flags.BoolVar(&b.tunedOn, "tuned-on", false, "leave out the held-out apps; use this while you work on speed")
	flags.StringSliceVar(&b.without, "without", nil, "peers to leave out of step and run, such as playwright-mcp")
	flags.StringArrayVar(&b.playwrightFlags, "playwright-flag", nil, "a further flag for playwright-mcp, such as --timeout-settle=0")
	flags.StringVar(&b.cache, "cache", cache, "where the peers and apps are installed")
	flags.StringVar(&b.out, "out", "", "folder for samples.json and the logs (default a new one in the cache)")
	if err := flags.Parse(arguments); err != nil {
		return nil, nil, err
	}
	for _, name := range *only {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, nil, fmt.Errorf("there is no measure %q; use %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, measures()[i])
	}
	if flags.NArg() > 0 {
		return nil, nil, fmt.Errorf("%q is not a flag; pick measures with --only", flags.Arg(0))
	}
	if b.pages, err = regexp.Compile("(?i)" + *pages); err != nil {
		return nil, nil, fmt.Errorf("--pages is no regular expression: %w", err)
	}
	if b.out == "" {
		b.out = filepath.Join(b.cache, "speed", time.Now().Format("20060102-150405"))
	}
	// The tools run in folders of their own.
	for _, path := range []*string{&b.cache, &b.out} {
		if *path, err = filepath.Abs(*path); err != nil {
			return nil, nil, err
		}
	}
	return b, chosen, nil
}

// run goes on after a measure that fails, and prints what it has even when it is interrupted.
func run(ctx context.Context, arguments []string) error {
	b, chosen, err := parseFlags(arguments)
	if err != nil {
		return err
	}
	defer b.close()
	if err := b.prepare(ctx); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Samples and logs go to", b.out)
	var rows []row
	var failures []error
	for _, m := range chosen {
		began := time.Now()
		taken, err := m.take(b, ctx)
		rows = append(rows, taken...)
		if ctx.Err() != nil {
			failures = append(failures, errors.New("the benchmark was interrupted"))
			break
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
		}
		fmt.Fprintf(os.Stderr, "%s took %.0f s\n", m.name, time.Since(began).Seconds())
	}
	fmt.Print(table(rows))
	samples, err := json.MarshalIndent(rows, "", " ")
	return errors.Join(append(failures, err, os.WriteFile(filepath.Join(b.out, "samples.json"), samples, 0o600))...)
}
