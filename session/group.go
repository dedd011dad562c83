package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/prove"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/llm"
	"github.com/peruse/peruse/session/explore"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/login"
	"github.com/peruse/peruse/session/persona"
	"github.com/peruse/peruse/session/plan"
)

const focusGroup = "focus-group"

// MaxPersonas is the most members of a group, each of which has a browser context.
const MaxPersonas = 64

// GroupOptions describe a focus group.
type GroupOptions struct {
	// Options hold for each member, and so do their limits. Persona, Planner
	// and OnRecord must not be set.
	Options
	// Personas are each what Options.Persona would be. With none, the group is
	// the built-in personas.
	Personas []string
	// Logins, if there are several, make up the group in place of Personas and Login. Each is named by its Name, and
	// also opens the pages that the app has shown only to another.
	Logins []*login.Profile
	// NewPlanner, if set, gives each member its Options.Planner.
	NewPlanner func(persona string) plan.Planner
	// Followed gives each member its Records.
	Followed bool
}

// Group is a focus group: personas that visit one app at once, each in its own
// context of one browser.
type Group struct {
	start   journal.Start
	dir     string
	browser *browser.Browser
	journal *journal.Writer
	members []*Member
	// keeper is nil without a login.
	keeper *login.Keeper
}

// membership is what a group shares with the session of a member.
type membership struct {
	browser *browser.Browser
	pace    *guard.Guard
	dir     string
	// skipsSight and skipsStructure leave those accessibility rules to other members.
	skipsSight, skipsStructure bool
	// claims holds the kinds of record that a member has taken on. The first member sees to leftovers.
	claims         *sync.Map
	skipsLeftovers bool
	// tasks and proofs spare the members from all doing the same work first. They are nil in a group of logins.
	tasks  *explore.Claims
	proofs *prove.Pool
}

// OpenGroup starts the browser and opens a session for each persona. It fails,
// leaving no folder behind, only if no session opens. The caller must Close the group.
func OpenGroup(ctx context.Context, options GroupOptions) (_ *Group, err error) {
	g := &Group{}
	options.hideSecrets()
	for _, profile := range options.Logins {
		profile.Hide(options.redactor)
	}
	if g.start, err = options.startRecord(); err != nil {
		return nil, err
	}
	start, _ := ParseURL(g.start.URL) // startRecord has parsed it
	pace, err := guard.New(guard.Policy{Start: start, Rate: options.Rate})
	if err != nil {
		return nil, err
	}
	if g.dir, err = newRunFolder(options.OutputDir, focusGroup, g.start.Began); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = g.Close()
			_ = os.RemoveAll(g.dir)
		}
	}()
	if g.browser, err = browser.Launch(ctx, options.Browser); err != nil {
		return nil, err
	}
	if err := options.signIn(ctx, g.browser, start); err != nil {
		return nil, err
	}
	g.keeper, g.start = options.keeper, redact.Value(options.redactor, g.start)
	var opening sync.WaitGroup
	var claims sync.Map
	var logins roles
	tasks, proofs := new(explore.Claims), prove.NewPool()
	for i, listed := range g.start.Members {
		member := &Member{Name: listed.Name, Dir: filepath.Join(g.dir, listed.Slug)}
		own := options.Options
		own.Baseline = baselineOf(options.Baseline, g.start.Members, i)
		own.Persona, own.Notes, own.membership = options.Personas[i], nil, &membership{browser: g.browser, pace: pace, dir: member.Dir}
		own.membership.claims, own.membership.skipsLeftovers = &claims, i > 0
		own.membership.shareAudit(options, i)
		if len(options.Logins) > 0 {
			own.Persona, own.Login, own.role = "", options.Logins[i], logins.add(listed.Name)
		} else {
			own.membership.tasks, own.membership.proofs = tasks, proofs
		}
		if options.NewPlanner != nil {
			own.Planner = options.NewPlanner(listed.Name)
		}
		if options.Followed {
			member.follow(&own)
		}
		g.members = append(g.members, member)
		opening.Go(func() { member.open(ctx, own) })
	}
	opening.Wait()
	for _, member := range g.members {
		if member.err != nil && len(options.Logins) > 0 { // with one login less, nothing would be compared
			return nil, member.err
		}
	}
	if !slices.ContainsFunc(g.members, func(m *Member) bool { return m.Session != nil }) {
		return nil, g.members[0].err
	}
	g.start.Notes = append(g.start.Notes, markLatest(g.dir)...)
	if g.journal, err = journal.Create(g.dir); err != nil {
		return nil, err
	}
	if err := g.journal.Append(journal.Record{Start: &g.start}); err != nil {
		return nil, err
	}
	return g, nil
}

// startRecord checks the options, fills in their defaults and describes the group.
func (o *GroupOptions) startRecord() (journal.Start, error) {
	address, err := ParseURL(o.URL)
	if err != nil {
		return journal.Start{}, err
	}
	if o.Persona != "" || o.Planner != nil || o.OnRecord != nil {
		return journal.Start{}, errors.New("a group's members cannot share a Persona, Planner or OnRecord; use Personas, NewPlanner and Followed")
	}
	if o.Resume != "" {
		return journal.Start{}, errors.New("only a scan can be resumed; start the focus group anew")
	}
	if len(o.Logins) > 0 {
		if o.Login != nil || o.StorageState != "" {
			return journal.Start{}, errors.New("a group of logins cannot share one more; leave out --storage-state")
		}
		o.Personas = make([]string, len(o.Logins))
	}
	if len(o.Personas) == 0 {
		o.Personas = persona.Names(persona.BuiltIn())
	}
	if len(o.Personas) > MaxPersonas {
		return journal.Start{},
			fmt.Errorf("%d personas are over the limit of %d in a group; split them between runs", len(o.Personas), MaxPersonas)
	}
	if o.Reset != nil && len(o.Personas) > 1 {
		o.Reset, o.Notes = nil, append(slices.Clip(o.Notes), "The app's data is not reset, since other personas would be using it.")
	}
	address.User, o.OutputDir = nil, cmp.Or(o.OutputDir, defaultOutputDir)
	start := journal.Start{
		Version: journal.Version, Began: time.Now(), Command: focusGroup, URL: address.String(), Task: o.Task,
		TimeoutMS: o.Timeout.Milliseconds(), MaxSteps: o.MaxSteps, AllowWrites: o.AllowWrites, OwnWrites: o.OwnWrites,
		Reports: o.Reports, Notes: slices.Clone(o.Notes), Baseline: o.Baseline.Record(), Ignore: o.Ignore,
	}
	switch {
	case o.Command == Recheck:
		start.Command = string(Recheck)
	case o.Model != nil:
		start.Model = o.Model.Name()
	case o.NewPlanner == nil:
		start.Notes = append(start.Notes, explorerAlone)
	}
	names := make([]string, len(o.Personas))
	for i, text := range o.Personas {
		who := persona.Resolve(text, o.Defined)
		if who.NeedsModel() && o.Model == nil && o.NewPlanner == nil && o.Command != Scan && o.Command != Recheck {
			return start, fmt.Errorf("the persona %q is only words, so it needs a model; "+
				"start one with `ollama run %s`, name a server with --base-url, or choose from %s",
				who.Name, llm.RecommendedModel, strings.Join(persona.Names(persona.BuiltIn()), ", "))
		}
		// Reports tell members apart by name.
		name := cmp.Or(who.Name, "visitor")
		if len(o.Logins) > 0 {
			name = cmp.Or(o.Logins[i].Name, name)
		}
		names[i] = name
		for n := 2; slices.Contains(names[:i], names[i]); n++ {
			names[i] = fmt.Sprintf("%s (%d)", name, n)
		}
	}
	for i, slug := range persona.Slugs(names) {
		start.Members = append(start.Members, journal.Member{Name: names[i], Slug: slug})
	}
	return start, nil
}

// Dir is the group's folder, which holds those of its members.
func (g *Group) Dir() string { return g.dir }

// Start is the first record of the group's own journal.
func (g *Group) Start() journal.Start { return g.start }

// Members are in the order of GroupOptions.Personas.
func (g *Group) Members() []*Member { return slices.Clone(g.members) }

// Run runs all members at once, until each has ended. The result holds what was
// found in every case; the error is set when they all failed. Call it once.
func (g *Group) Run(ctx context.Context) (journal.Result, error) {
	if g.journal == nil {
		return journal.Result{}, errors.New("the group has been run or closed; open another")
	}
	results := make([]journal.Result, len(g.members))
	var running sync.WaitGroup
	for i, member := range g.members {
		running.Go(func() { results[i] = member.run(ctx, g.start) })
	}
	running.Wait()

	end := journal.GroupEnd(results)
	end.AtMS = time.Since(g.start.Began).Milliseconds()
	err := errors.Join(g.journal.Append(journal.Record{End: &end}), g.journal.Close())
	g.journal = nil
	// Whoever follows the members may read all the journals once their records end.
	for _, member := range g.members {
		member.endRecords()
	}
	if end.Status == journal.Failed {
		err = errors.Join(g.members[0].err, err)
	}
	run, unread := journal.LoadGroup(g.dir)
	if unread != nil {
		run = &journal.Run{Dir: g.dir, End: &end}
	}
	return run.Result(), errors.Join(err, unread)
}

// Close ends the browser. The folders stay.
func (g *Group) Close() error {
	var err error
	for _, member := range g.members {
		if member.Session != nil {
			err = errors.Join(err, member.Session.Close())
		}
	}
	if g.browser != nil {
		err = errors.Join(err, g.browser.Close())
	}
	if g.keeper != nil {
		err = errors.Join(err, g.keeper.Close())
	}
	if g.journal != nil {
		err = errors.Join(err, g.journal.Close())
		g.journal = nil
	}
	return err
}
