package check

import (
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"sync"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

// Options say what an Inspector looks for beyond the usual.
type Options struct {
	// Start is the address of the start page. Without it, any context's first page counts as that.
	Start string
	// Broke, if set, is told of each check that breaks, by any goroutine that inspects.
	Broke func(Breakage)
	// LetsWrite, if set, reports whether writes now reach the app. No probe then saves a record of the app's.
	LetsWrite func() bool
	// Withheld, if set, gives what another login was shown at an address that this one was not given.
	Withheld func(address string) Withheld
	// Needs are those of the run's persona.
	Needs page.Needs
	// Checks run after the built-in ones, and Invariants are the user's own rules.
	Checks     []*Check
	Invariants []Invariant
	// Axe is the source of axe-core, or "". It takes a share of the time of so many Workers or, AtLeisure, all that it needs.
	Axe       string
	Workers   int
	AtLeisure bool
	// IsRushed, if set, has it wait while it reports true.
	IsRushed func() bool
	// SkipSight and SkipStructure leave accessibility rules of that kind to
	// another member of a group, and ContrastIsMeasured leaves contrast to the UX report.
	SkipSight, SkipStructure, ContrastIsMeasured bool
}

// Inspector applies the checks to the steps of one run. It is safe for concurrent use.
type Inspector struct {
	options Options
	checks  []*Check
	sources sources
	auditor *auditor

	mu sync.Mutex
	// seen holds digests, as it has a key for each control of the app.
	seen map[uint64]bool
	seed maphash.Seed
	// typed holds the texts that peruse has typed, in lower case.
	typed map[string]bool
	// raisedBy holds the ids of the findings of each stack.
	raisedBy map[string][]string
	// longest holds the most records that each list has shown.
	longest map[uint64]int
	// upheld counts, by kind, the things that checks have found sound.
	upheld map[string]int
	// brokeFor holds a check that broke while the finding of that id was sought.
	brokeFor map[string]Breakage
}

// NewInspector returns an inspector that has seen nothing yet.
func NewInspector(options Options) *Inspector {
	return &Inspector{
		checks:  append(Builtin(), options.Checks...),
		options: options, auditor: newAuditor(options), seen: map[uint64]bool{}, seed: maphash.MakeSeed(),
		typed: map[string]bool{}, longest: map[uint64]int{},
		upheld: map[string]int{}, raisedBy: map[string][]string{}, brokeFor: map[string]Breakage{},
	}
}

// Inspect checks a step's events and its page, which must be the latest
// observation of tab.
func (i *Inspector) Inspect(ctx context.Context, tab *browser.Context, step Step) []Suspicion {
	found, _ := i.Seek(ctx, tab, step) // Options.Broke has been told
	return found
}

// Seek is Inspect for a replay, which says nothing of what it has not raised if a check broke.
func (i *Inspector) Seek(ctx context.Context, tab *browser.Context, step Step) (found []Suspicion, broken []Breakage) {
	step.broken = &broken
	p := i.begin(ctx, tab, step)
	p.checkEvents()
	p.checkPage()
	i.tell(broken, step.Seeking)
	return append(p.found, p.doubtedEvents()...), broken
}

// Events is the part of Inspect that checks the step's events, and leaves its page alone.
func (i *Inspector) Events(ctx context.Context, tab *browser.Context, step Step) []Suspicion {
	p := i.begin(ctx, tab, step)
	p.checkEvents()
	return append(p.found, p.doubtedEvents()...)
}

// Probes lists the experiments that the checks propose for the step's page.
func (i *Inspector) Probes(ctx context.Context, tab *browser.Context, step Step) (probes []plan.Probe) {
	var broken []Breakage
	step.broken = &broken
	p := i.begin(ctx, tab, step)
	for _, c := range i.checks {
		if c.Probes == nil || !p.isLoaded() {
			continue
		}
		p.attempt(c, func() error {
			proposed, err := c.Probes(p)
			for _, probe := range proposed {
				probe.Key = c.Kind + " " + probe.Key
				probes = append(probes, probe)
			}
			return err
		})
	}
	i.tell(broken, nil)
	return probes
}

func (i *Inspector) begin(ctx context.Context, tab *browser.Context, step Step) *Pass {
	p := &Pass{Step: step, ctx: ctx, inspector: i, tab: tab}
	if tab == nil {
		return p
	}
	p.log = tab.Log()
	if p.has(func(e page.Event) bool { return e.Kind == page.HTTPError }) {
		p.served = tab.Served()
	}
	if i.remembers() && p.isLoaded() {
		_, _ = p.Content() // a check that needs it asks again, and is then named as broken
	}
	return p
}

// Upheld counts, by kind, the things that checks have found sound.
func (i *Inspector) Upheld() map[string]int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return maps.Clone(i.upheld)
}

// remembers reports whether any check needs the content of earlier steps.
func (i *Inspector) remembers() bool {
	return slices.ContainsFunc(i.checks, func(c *Check) bool { return c.Remembers })
}

func (i *Inspector) tell(broken []Breakage, seeking []journal.Finding) {
	for _, breakage := range broken {
		if i.options.Broke != nil {
			i.options.Broke(breakage)
		}
		i.mu.Lock()
		for _, sought := range seeking {
			i.brokeFor[sought.ID] = breakage
		}
		i.mu.Unlock()
	}
}

func (i *Inspector) digest(key string) uint64 { return maphash.String(i.seed, key) }

func (i *Inspector) remember(key string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.seen[i.digest(key)] = true
}

func (i *Inspector) hasSeen(key string) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.seen[i.digest(key)]
}

// BlindTo says why this inspector could not raise the finding wherever it looked, or where it has sought it, or gives "".
func (i *Inspector) BlindTo(finding journal.Finding) string {
	if finding.Kind == "marked" || finding.Proof == journal.Opinion {
		return "it is a judgement, which no check can repeat"
	}
	if !slices.ContainsFunc(i.checks, func(c *Check) bool { return c.Kind == finding.Kind }) {
		return "no check of this run looks for its kind"
	}
	if finding.Kind == "invariant" && !slices.ContainsFunc(i.options.Invariants, func(v Invariant) bool { return v.id() == finding.ID }) {
		return "its invariant is no longer defined"
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if breakage, broke := i.brokeFor[finding.ID]; broke {
		return breakage.String()
	}
	return i.blindToBarrier(finding)
}

// once reports whether a check that is made once for each key is due. In a
// replay it always is.
func (i *Inspector) once(step Step, key string) bool {
	if step.Seeking != nil {
		return true
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	due := !i.seen[i.digest(key)]
	i.seen[i.digest(key)] = true
	return due
}
