package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// What a reply may hold. The run's folder has the rest.
const (
	mostListed = 20
	mostAsides = 8

	shortLine, longLine, longestAnswer = 160, 600, 8000
)

// summary is a run in brief. Clients show either it or its text, so each is whole.
type summary struct {
	Run          string         `json:"run" jsonschema:"its name, for report, finding and recheck"`
	Dir          string         `json:"dir" jsonschema:"the folder with its reports"`
	Status       journal.Status `json:"status" jsonschema:"running if the call goes on, for wait"`
	Verdict      string         `json:"verdict,omitempty" jsonschema:"of verify: passed or failed"`
	Summary      string         `json:"summary"`
	Incomplete   string         `json:"incomplete,omitempty" jsonschema:"why the run cannot count as a pass"`
	Answer       string         `json:"answer,omitempty"`
	Requirements []required     `json:"requirements,omitempty"`
	Checks       []checked      `json:"checks,omitempty"`
	Rechecks     []rechecked    `json:"rechecks,omitempty"`
	Changes      []changed      `json:"changes,omitempty" jsonschema:"of compare: what users meet differently, which may be meant"`
	Findings     []listed       `json:"findings"`
	Questions    []asked        `json:"questions,omitempty" jsonschema:"facts that may be meant, for the tool answer"`
	LeftBehind   []string       `json:"left_behind,omitempty" jsonschema:"records of peruse's own that the app still has"`
	Next         int            `json:"next_offset,omitempty" jsonschema:"for report, if there are more findings"`
	HeldWrites   []string       `json:"held_writes,omitempty"`
	SentWrites   []string       `json:"sent_writes,omitempty" jsonschema:"requests other than GET that reached the app"`
	Unjudged     []string       `json:"unjudged,omitempty" jsonschema:"errors that may follow from a held write, or may be faults"`
	Notes        []string       `json:"notes,omitempty"`
	Caution      string         `json:"caution"`
}

type listed struct {
	ID       string           `json:"id"`
	Severity journal.Severity `json:"severity"`
	Kind     string           `json:"kind"`
	Proof    journal.Proof    `json:"proof"`
	Title    string           `json:"title"`
	URL      string           `json:"url"`
	Baseline journal.Novelty  `json:"baseline,omitempty"`
}

type changed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	Steps string `json:"steps"`
}

type asked struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

type rechecked struct {
	ID     string       `json:"id"`
	Fate   journal.Fate `json:"fate" jsonschema:"fixed, still_there or unreachable"`
	Title  string       `json:"title"`
	Reason string       `json:"reason,omitempty"`
}

type checked struct {
	Outcome  string `json:"outcome"`
	Text     string `json:"text"`
	Evidence string `json:"evidence,omitempty"`
}

// summarize lists findings, checks and rechecks from offset on, in each case the bad news first.
func (s *server) summarize(run *journal.Run, offset int) *summary {
	found := &summary{
		Run: s.nameOf(run.Dir), Dir: run.Dir, Status: run.Status(), Findings: []listed{}, Caution: caution,
		Summary:    line(digest.Verdict(run), longLine) + " " + digest.Covered(run) + " " + line(digest.Ending(run), longLine),
		Incomplete: line(digest.Shortfall(run), longLine),
		Answer:     inert.Cut(strings.Join(inert.Lines(digest.Answer(run)), "\n"), longestAnswer),
		HeldWrites: lines(run.HeldWrites.Items(), shortLine), Notes: lines(run.Start.Notes, longLine),
		SentWrites: lines(run.SentWrites.Items(), shortLine), Unjudged: lines(run.Unjudged.Items(), shortLine),
	}
	if verdict := run.Result().Verdict; verdict != nil {
		found.Verdict = *verdict
	}
	found.Requirements = requirementsOf(run)
	found.LeftBehind = lines(run.Result().LeftBehind, shortLine)
	for _, question := range run.Questions() {
		found.Questions = append(found.Questions, asked{line(question.ID, shortLine), line(question.Text, shortLine)})
	}
	for _, change := range part(run.OpenChanges(), offset) {
		found.Changes = append(found.Changes, changed{line(change.ID, shortLine), line(change.Title, shortLine),
			line(digest.ShortURL(run.Start.URL, change.URL), shortLine), line(strings.Join(change.Steps, "; "), 2*shortLine)})
	}
	if len(found.HeldWrites) > 0 {
		found.Notes = append(found.Notes, "Held writes never reached the app. "+
			"Only the user can allow them, by starting the server with --writes own, --allow-writes or --allow-request.")
	}
	findings := slices.Concat(digest.Findings(run))
	if digest.IsRecheck(run) { // the known ones are among the rechecks
		findings = slices.DeleteFunc(findings, func(f journal.Finding) bool { return f.Baseline == journal.IsKnown })
	}
	for _, finding := range part(findings, offset) {
		found.Findings = append(found.Findings, listing(finding, run.Start.URL))
	}
	rechecks := digest.EarlierFindings(run)
	for _, earlier := range part(goodLast(rechecks, func(e digest.Earlier) bool { return e.Fate == journal.Fixed }), offset) {
		found.Rechecks = append(found.Rechecks,
			rechecked{line(earlier.ID, shortLine), earlier.Fate, line(earlier.Title, shortLine), line(earlier.Reason, shortLine)})
	}
	for _, check := range part(goodLast(run.Checks, func(c journal.Check) bool { return c.Outcome == journal.OutcomePassed }), offset) {
		found.Checks = append(found.Checks, checked{digest.Outcome(check), line(check.Text, shortLine), line(check.Evidence, 2*shortLine)})
	}
	if next := offset + mostListed; next < max(len(findings), len(rechecks), len(run.Checks), len(run.OpenChanges())) {
		found.Next = next
	}
	return found
}

func listing(f journal.Finding, start string) listed {
	return listed{line(f.ID, shortLine), f.Severity, f.Kind, f.Proof,
		line(f.Title, shortLine), line(digest.ShortURL(start, f.URL), shortLine), f.Baseline}
}

func part[T any](all []T, offset int) []T {
	return all[min(offset, len(all)):min(offset+mostListed, len(all))]
}

func goodLast[T any](all []T, isGood func(T) bool) []T {
	bad := slices.DeleteFunc(slices.Clone(all), isGood)
	return append(bad, slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !isGood(item) })...)
}

func line(text string, limit int) string { return inert.Cut(inert.Line(text), limit) }

func lines(texts []string, limit int) (kept []string) {
	for _, text := range texts[:min(len(texts), mostAsides)] {
		kept = append(kept, line(text, limit))
	}
	if more := len(texts) - len(kept); more > 0 {
		kept = append(kept, fmt.Sprintf("and %d more", more))
	}
	return kept
}

func (l listed) String() string {
	return strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %s: %s (on %s)",
		l.ID, l.Baseline, l.Severity, l.Kind, l.Proof, l.Title, l.URL)), " ")
}

func (s *summary) text() string {
	quoted := []string{s.Summary}
	add := func(label, text string) {
		if text != "" {
			quoted = append(quoted, label+text)
		}
	}
	add("Not a pass: ", s.Incomplete)
	add("Answer: ", s.Answer)
	for _, change := range s.Changes {
		add(change.ID+": ", fmt.Sprintf("%s (on %s; %s)", change.Title, change.URL, change.Steps))
	}
	for _, r := range s.Requirements {
		add(fmt.Sprintf("%d %s: ", r.N, r.State), r.Text+" -> "+r.Evidence)
		add("  The page: ", r.Page)
	}
	for _, check := range s.Checks {
		add(check.Outcome+": ", strings.TrimSuffix(check.Text+" -> "+check.Evidence, " -> "))
	}
	for _, recheck := range s.Rechecks {
		add(recheck.ID+" "+recheck.Fate.String()+": ", cmp.Or(recheck.Reason, recheck.Title))
	}
	for _, finding := range s.Findings {
		add("", finding.String())
	}
	for _, question := range s.Questions {
		add("Question "+question.ID+": ", question.Text)
	}
	add("Left behind: ", strings.Join(s.LeftBehind, ", "))
	add("Held writes: ", strings.Join(s.HeldWrites, ", "))
	add("Sent writes: ", strings.Join(s.SentWrites, ", "))
	add("Errors not judged: ", strings.Join(s.Unjudged, "; "))
	ours := append([]string{fmt.Sprintf("Run %s, in %s", s.Run, s.Dir), agent.Fence(strings.Join(quoted, "\n"))}, s.Notes...)
	if s.Next > 0 {
		ours = append(ours, fmt.Sprintf("There is more: call report with offset %d.", s.Next))
	}
	return strings.Join(append(ours, s.Caution), "\n")
}
