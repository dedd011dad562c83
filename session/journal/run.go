package journal

import (
	"slices"

	"github.com/peruse/peruse/page"
)

// Run is what the records so far add up to. It keeps totals, not steps, so it
// stays small however long the run is. The zero value is an empty run.
type Run struct {
	// Dir is the run's folder.
	Dir   string
	Start Start
	// Last is the latest step; Last.N is the number of steps.
	Last Step
	// End is nil while the run goes on, and for one that was killed.
	End *End
	// Resumed is the latest Resumption, if the scan has had one. Start then describes all its parts.
	Resumed *Resumption
	// Screenshot is the latest picture, relative to Dir.
	Screenshot string

	// URLs, States, HeldWrites and Blocked are in the order first seen.
	URLs, States List
	// HeldWrites holds entries such as "POST /cart".
	HeldWrites List
	// SentWrites holds the Route of each Sent.
	SentWrites List
	// Templates holds the latest Step.Template of each of the URLs that has one.
	Templates map[string]string
	// Blocked holds the URLs outside the scope that the app tried to open.
	Blocked List
	Skipped []Skip
	// Excused counts the errors of the app that were put down to a lost request.
	Excused int
	// Unjudged holds those of End.
	Unjudged List
	Review   Review
	// Checks and Verdict are those of `peruse verify`. A run that was killed has no Verdict.
	Checks  []Check
	Verdict *Verdict
	Spec    Spec
	// Earlier are the tasks before the latest follow-up.
	Earlier []Task
	// Cells counts those of code mode.
	Cells int
	// Compared is nil unless two builds were, and Traced unless the run had --since.
	Compared *Compared
	Traced   *Traced
	// Members are the runs of a focus group, which the other fields then sum up.
	Members []*Run

	ModelCalls, PromptTokens, CompletionTokens int

	reach     reach
	writes    writes
	caveats   []Caveat
	changes   []Change
	opened    bool
	followUp  string
	findings  []Finding
	muted     List
	rechecks  map[string]Recheck
	byID      map[string]int
	novelties novelties
	// firstWordings holds that of each finding before any trial of it.
	firstWordings map[string]string
}

// Add folds one record into the run.
func (r *Run) Add(record Record) {
	r.addReview(record)
	r.addVerification(record)
	r.addTask(record)
	r.addSpec(record)
	r.writes.add(record)
	switch {
	case record.Start != nil:
		r.Start, r.novelties = *record.Start, newNovelties(record.Start.Baseline)
	case record.Resumption != nil:
		r.resume(*record.Resumption)
	case record.Step != nil:
		r.addStep(*record.Step)
	case record.Finding != nil:
		if r.byID == nil {
			r.byID, r.firstWordings = map[string]int{}, map[string]string{}
		}
		r.byID[record.Finding.ID], r.firstWordings[record.Finding.ID] = len(r.findings), record.Finding.wording()
		r.novelties.add(record.Finding.Known())
		finding := *record.Finding
		finding.Places = slices.Clone(finding.Places)
		r.findings = append(r.findings, finding)
	case record.Change != nil:
		r.changes = append(r.changes, *record.Change)
	case record.Compared != nil:
		r.Compared = record.Compared
	case record.Traced != nil:
		r.Traced = record.Traced
	case record.Sent != nil:
		r.SentWrites.add(record.Sent.Route)
	case record.Caveat != nil && !hasKind(r.caveats, record.Caveat.Kind):
		r.caveats = append(r.caveats, *record.Caveat)
	case record.Sighting != nil:
		if i, ok := r.byID[record.Sighting.Finding]; ok {
			r.findings[i].Places = append(r.findings[i].Places, record.Sighting.URL)
		}
	case record.Trial != nil:
		if i, ok := r.byID[record.Trial.Finding]; ok {
			r.findings[i].Apply(*record.Trial)
		}
	case record.Recheck != nil:
		if r.rechecks == nil {
			r.rechecks = map[string]Recheck{}
		}
		r.rechecks[record.Recheck.ID] = *record.Recheck
	case record.Steering != nil && record.Steering.Kind == Mute:
		r.muted.add(record.Steering.Text)
	case record.End != nil:
		r.End = record.End
		for _, title := range record.End.Unjudged {
			r.Unjudged.add(title)
		}
		r.addCall(record.End.Model)
	}
}

func (r *Run) addStep(step Step) {
	r.Last, r.opened = step, true
	r.reach.add(step)
	r.URLs.add(step.URL)
	r.States.add(step.State)
	r.addTemplate(step.URL, step.Template)
	r.Skipped = append(r.Skipped, step.Skipped...)
	r.addCall(step.Model)
	if step.Screenshot != "" {
		r.Screenshot = step.Screenshot
	}
	for _, event := range step.Events {
		if event.Induced && !event.ThirdParty {
			r.Excused++
		}
		switch event.Kind {
		case page.WriteHeld:
			r.HeldWrites.add(event.Text)
		case page.OutOfScope:
			r.Blocked.add(event.URL)
		default:
		}
	}
}

func (r *Run) addTemplate(address, template string) {
	if r.Templates == nil {
		r.Templates = map[string]string{}
	}
	if template != "" {
		r.Templates[address] = template
	}
}

func (r *Run) addCall(call *ModelCall) {
	if call != nil {
		r.ModelCalls += call.Calls
		r.PromptTokens += call.PromptTokens
		r.CompletionTokens += call.CompletionTokens
	}
}

// Opened reports whether the run got as far as recording a page.
func (r *Run) Opened() bool { return r.opened }

// Has reports whether the run has a finding with this id, ignored or not.
func (r *Run) Has(id string) bool {
	_, has := r.byID[id]
	return has
}

// List holds distinct strings in the order in which they came.
type List struct {
	items []string
	seen  map[string]bool
}

func (l *List) add(item string) {
	if item == "" || l.seen[item] {
		return
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[item] = true
	l.items = append(l.items, item)
}

// Has reports whether the item is in the list.
func (l *List) Has(item string) bool { return l.seen[item] }

// Len is the number of items.
func (l *List) Len() int { return len(l.items) }

// Items returns a copy of the items, which is never nil.
func (l *List) Items() []string { return append([]string{}, l.items...) }
