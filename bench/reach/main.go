//go:build unix

// Command reach runs peruse and Bombadil on the same apps for the same time, and
// compares the faults that they find and the code that they reach. With --old, it
// also measures how soon peruse gets as far as an older build of it did.
// README.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/peruse/peruse/bench/explorer"
	"github.com/peruse/peruse/bench/peer"
	"github.com/peruse/peruse/browser/install"
)

type app struct {
	name string
	url  *url.URL
}

type bench struct {
	apps                            []app
	limit                           time.Duration
	runs                            int
	headers                         http.Header
	peruseFlags                     []string
	peruse, old, bombadil, chromium string
	reset, cache, out               string
	onlyInstall                     bool
}

func main() { peer.Main(run) }

func parseFlags(arguments []string) (b bench, err error) {
	cache, err := peer.Cache()
	if err != nil {
		return b, err
	}
	flags := pflag.NewFlagSet("reach [flags] NAME=URL...", pflag.ContinueOnError)
	flags.DurationVar(&b.limit, "time", 2*time.Minute, "wall time of each run")
	flags.IntVar(&b.runs, "runs", 3, "runs of each tool on each app")
	flags.StringVar(&b.peruse, "peruse", "./peruse", "the program to measure")
	flags.StringVar(&b.old, "old", "", "an older build to compare it with, from nothing and with the memory of a first scan")
	holdWrites := flags.Bool("hold-writes", false, "hold peruse's writes, as a default scan does; Bombadil still writes")
	flags.StringArrayVar(&b.peruseFlags, "peruse-flag", nil, "a further flag for peruse scan, such as --workers=1")
	flags.StringVar(&b.reset, "reset", "", "a shell command that resets the app named in $APP before each run, and may print its new URL")
	headers := flags.StringArray("header", nil, "NAME=VALUE to add to each request, such as one that signs in")
	flags.StringVar(&b.cache, "cache", cache, "where Bombadil is installed")
	flags.StringVar(&b.out, "out", "", "folder for results and logs (default a new one)")
	flags.BoolVar(&b.onlyInstall, "install", false, "only install Bombadil, for a later run without a network")
	if err := flags.Parse(arguments); err != nil {
		return b, err
	}
	if !*holdWrites {
		b.peruseFlags = append(b.peruseFlags, "--allow-writes")
	}
	b.headers = http.Header{}
	for _, header := range *headers {
		name, value, _ := strings.Cut(header, "=")
		b.headers.Add(name, value)
	}
	for _, argument := range flags.Args() {
		name, address, _ := strings.Cut(argument, "=")
		u, isLocal := localURL(address)
		if !isLocal || filepath.Base(name) != name {
			return b, fmt.Errorf("%q is not an app on this machine; both tools write to it, "+
				"so give a throw-away copy as in shop=http://127.0.0.1:3000/", argument)
		}
		b.apps = append(b.apps, app{name, u})
	}
	if len(b.apps) == 0 && !b.onlyInstall || b.runs < 1 || b.limit < 2*time.Second {
		return b, errors.New("nothing could be run; give an app as NAME=URL, at least one run, and a --time of 2s or more")
	}
	if b.out == "" {
		b.out = filepath.Join(b.cache, "reach", time.Now().Format("20060102-150405"))
	}
	// The tools run in folders of their own.
	for _, path := range []*string{&b.peruse, &b.old, &b.cache, &b.out} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return b, err
		}
	}
	return b, nil
}

func localURL(address string) (_ *url.URL, isLocal bool) {
	u, err := url.Parse(address)
	return u, err == nil && u.Scheme == "http" && (u.Hostname() == "127.0.0.1" || u.Hostname() == "localhost")
}

func run(ctx context.Context, arguments []string) error {
	b, err := parseFlags(arguments)
	if err != nil {
		return err
	}
	b.bombadil, err = explorer.InstallBombadil(ctx, b.cache)
	if err != nil || b.onlyInstall {
		return err
	}
	if b.chromium, err = install.Find(true); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Results and logs go to", b.out)
	var comparisons []comparison
	defer func() { fmt.Print(tables(comparisons)) }()
	for _, a := range b.apps {
		c, err := b.compare(ctx, a)
		if err != nil {
			return err
		}
		comparisons = append(comparisons, c)
	}
	return nil
}
