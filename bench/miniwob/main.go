// Command miniwob measures peruse and its peers on MiniWoB++ with one model.
// README.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/peruse/peruse/bench/peer"
	"github.com/peruse/peruse/browser/install"
)

type settings struct {
	agents, tasks       []string
	seeds               []int
	baseURL, cache, out string
	bench               bench
}

func main() { peer.Main(run) }

func parse(arguments []string) (settings, error) {
	var s settings
	cache, err := peer.Cache()
	if err != nil {
		return s, err
	}
	flags := pflag.NewFlagSet("miniwob", pflag.ContinueOnError)
	flags.StringSliceVar(&s.agents, "agents", []string{"script"}, "any of script, peruse, peruse-ai, browser-use and browser-use-flash")
	flags.StringSliceVar(&s.tasks, "tasks", []string{"reported"}, "reported, tuning, or names of tasks")
	flags.IntSliceVar(&s.seeds, "seeds", []int{1}, "each task is played once for each seed")
	flags.StringVar(&s.baseURL, "base-url", "", "an OpenAI-compatible server, such as http://127.0.0.1:8080/v1")
	flags.StringVar(&s.bench.model, "model", "", "the model's name on that server")
	flags.IntVar(&s.bench.limits.Calls, "calls", 10, "model calls allowed in an episode")
	flags.IntVar(&s.bench.limits.ReplyTokens, "reply-tokens", 1024, "tokens allowed in a reply")
	flags.BoolVar(&s.bench.limits.TextOnly, "text-only", false, "send no pictures, for a model that cannot see")
	flags.DurationVar(&s.bench.timeout, "timeout", 30*time.Minute, "ends an episode that hangs")
	flags.StringVar(&s.cache, "cache", cache, "where the tasks and peers are installed")
	flags.StringVar(&s.out, "out", "", "folder for results and logs; give it again to resume (default a new one)")
	if err := flags.Parse(arguments); err != nil {
		return s, err
	}
	if flags.NArg() > 0 {
		return s, fmt.Errorf("%q is not a flag; see --help", flags.Arg(0))
	}
	if s.bench.limits.Calls < 1 || s.bench.limits.ReplyTokens < 1 || s.bench.timeout <= 0 || len(s.agents) == 0 {
		return s, errors.New("nothing could be played; give an agent, and make --calls, --reply-tokens and --timeout positive")
	}
	s.bench.server, err = url.Parse(s.baseURL)
	for _, name := range s.agents {
		if name != "script" && (err != nil || s.bench.server.Host == "" || s.bench.model == "") {
			return s, fmt.Errorf("%s needs a model; give --model, and --base-url as in http://127.0.0.1:8080/v1", name)
		}
	}
	if s.out == "" {
		s.out = filepath.Join(s.cache, "runs", time.Now().Format("20060102-150405"))
	}
	// The peers run in folders of their own.
	var cacheErr, outErr error
	s.cache, cacheErr = filepath.Abs(s.cache)
	s.bench.dir, outErr = filepath.Abs(s.out)
	return s, errors.Join(err, cacheErr, outErr)
}

func run(ctx context.Context, arguments []string) error {
	s, err := parse(arguments)
	if err != nil {
		return err
	}
	var players []agent
	for _, name := range s.agents {
		player, err := prepare(ctx, s.cache, name)
		if err != nil {
			return err
		}
		players = append(players, player)
	}
	suite, err := installSuite(ctx, s.cache)
	if err != nil {
		return err
	}
	b := s.bench
	b.suite = os.DirFS(suite)
	if b.chromium, err = install.Find(true); err != nil {
		return err
	}
	var problems []problem
	for _, seed := range s.seeds {
		for _, task := range expandTasks(s.tasks) {
			problems = append(problems, problem{task, seed})
		}
	}
	fmt.Fprintln(os.Stderr, "Results and logs go to", b.dir)
	rows, err := b.playAll(ctx, players, problems)
	fmt.Print(tables(rows))
	return err
}

func prepare(ctx context.Context, cache, name string) (agent, error) {
	switch name {
	case "script":
		return agent{name, false, playScript}, nil
	case "peruse":
		return agent{name, true, playPeruse}, nil
	}
	other, found := peer.Agents()[name]
	if !found {
		return agent{}, fmt.Errorf("there is no agent %q; use script, peruse, peruse-ai, browser-use or browser-use-flash", name)
	}
	interpreter, err := peer.InstallPython(ctx, cache, other.Requirement)
	return agent{name, true, func(ctx context.Context, a assignment) (account, error) {
		valid, err := other.Play(ctx, interpreter, a.Assignment)
		return account{Valid: valid}, err
	}}, err
}

// playAll gives each problem to every agent before the next, and skips what
// the folder already holds. It returns the complete rows even with an error.
func (b bench) playAll(ctx context.Context, players []agent, problems []problem) (rows [][]result, err error) {
	if err := os.MkdirAll(b.dir, 0o750); err != nil {
		return nil, err
	}
	results, err := openLedger(filepath.Join(b.dir, "results.jsonl"))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, results.file.Close()) }()
	for _, p := range problems {
		row, err := b.playRow(ctx, results, players, p)
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (b bench) playRow(ctx context.Context, results *ledger, players []agent, p problem) (row []result, err error) {
	var goal string
	for _, player := range players {
		r, played := results.done[b.entry(player, p)]
		if !played {
			if goal == "" {
				if goal, err = b.readGoal(ctx, p); err != nil {
					return nil, err
				}
			}
			if r, err = b.episode(ctx, player, p, goal); err != nil {
				return nil, err
			}
			if err := results.add(r); err != nil {
				return nil, err
			}
			fmt.Fprintf(os.Stderr, "%s, %s: %s in %.0f s\n", p, player.name, r.outcome(), r.Seconds)
		}
		goal, row = r.Goal, append(row, r)
	}
	return row, nil
}
