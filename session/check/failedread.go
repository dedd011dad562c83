package check

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func failedReadCheck() *Check {
	const retries = 12 * time.Second // clients try three more times, over seven seconds
	return &Check{
		Kind: "failure", Patience: retries, Remembers: true, Page: judgeFailedRead, Probes: onContent(proposeFailedRead), stage: onAnyPage,
		Doc: "When peruse fails the call for a list, the page goes blank, loads for ever or says nothing. Minor if another page copes " +
			"with that, and else info.",
	}
}

const copesWithFailure = "a page copes with a failed read"

func judgeFailedRead(p *Pass) error {
	last := p.lastAction()
	failed := slices.IndexFunc(last.Events, func(e page.Event) bool { return e.Status == http.StatusInternalServerError })
	if last.Action.Kind != page.FailRead || last.Failed || failed < 0 {
		return nil
	}
	now, err := p.Content()
	if err != nil {
		return err
	}
	c, path := p.change(now), pathOf(last.Events[failed].URL)
	p.isUnsound = true // whatever else it shows is peruse's doing
	var fault string
	var symptom *journal.Symptom
	switch {
	case p.seen.Emptiness == browser.EmptyPage:
		fault, symptom = "goes blank", &journal.Symptom{Kind: journal.Blank}
	case saysFailed.MatchString(p.Page.Text) || saysTryLater.MatchString(p.Page.Text) ||
		takesItBack.MatchString(strings.Join(p.Page.Notices, " ")):
		p.inspector.remember(copesWithFailure)
		p.Uphold(endpointOf(path))
		return nil
	case len(p.seen.Spinners) > 0:
		fault = "loads for ever"
		symptom = &journal.Symptom{Kind: journal.Shows, Selector: p.seen.Spinners[0].Selector, Text: p.seen.Spinners[0].Text}
	case len(c.history) == 0 || len(c.news()) > 0 || c.has(func(e page.Event) bool { return e.Kind == page.Dialog }) || p.Page.IsLong():
		return nil
	case c.Action.Text != "" && len(c.before.Lists) > 0 &&
		!slices.ContainsFunc(now.Lists, func(l page.List) bool { return len(l.Records) > 0 }) &&
		len(c.before.Lists[0].Records) > 2 && !shows(p.Page, c.before.Lists[0].Records[0].Title):
		fault = "drops its list without a word"
	case c.Action.Text == "" && c.keepsOldList():
		fault = "keeps the old list without a word"
		symptom = &journal.Symptom{Kind: journal.Shows, Selector: now.Lists[0].Selector, Text: now.Lists[0].Records[0].Title}
	default:
		return nil
	}
	report := Report{
		Cause: []string{screenOf(p.Page.URL), "read"}, Symptom: symptom,
		Title:    fmt.Sprintf("%s %s when a call fails", shownPath(p.Page.URL), fault),
		Evidence: fmt.Sprintf("Expected: word of the failure, after GET %s answered 500.\nGot: a page that %s.", path, fault),
	}
	if document, _, isRouted := strings.Cut(report.Cause[0], "#"); isRouted { // one call may serve all the routes of a document
		report.Cause = []string{document, endpointOf(path), "read"}
	}
	p.reportUncoping(report)
	return nil
}

// keepsOldList reports whether the list is still that from before the action whose late answer has just failed.
func (c change) keepsOldList() bool {
	i := slices.IndexFunc(c.history, func(s Step) bool { return s.Action.Kind == page.DelayRead && s.Page.Document == c.Page.Document })
	if i < 0 || len(c.now.Lists) == 0 || len(c.now.Lists[0].Records) == 0 {
		return false
	}
	old, _ := counterpart(c.now.Lists[0], c.history[i].Shown())
	// A page that takes the choice back has told its user so.
	return slices.Equal(rowsOf(old), rowsOf(c.now.Lists[0])) && c.Page.URL == c.Before.URL && !c.Page.LooksLike(c.history[i].Page) &&
		!slices.ContainsFunc(strings.Split(c.Page.Text, "\n"), func(line string) bool {
			return takesItBack.MatchString(line) && !strings.Contains(c.history[i].Page.Text, line)
		})
}

// reportUncoping blames the page if another copes. Else it waits for a second try, and then blames the app. A replay may be seeking either.
func (p *Pass) reportUncoping(report Report) {
	i, again := p.inspector, "tries again after "+p.Page.Document
	ofApp := report
	ofApp.Cause, ofApp.Severity = []string{"reads"}, journal.Info
	switch {
	case p.Seeking != nil: // a replay sees no other page, so it cannot tell which of the two holds
		for _, r := range []Report{report, ofApp} {
			if p.isSought(journal.IDOf(p.check.Kind, r.Cause...)) {
				p.Report(r)
			}
		}
	case i.hasSeen(copesWithFailure):
		p.Report(report)
	case p.lastAction().Action.Text != "" && i.once(p.Step, "fails at "+p.keyOf(page.List{})):
		i.remember(again)
	case !i.hasSeen(again):
		p.Report(ofApp)
	}
}

// ofTheShell matches the calls that an app needs before any page, and those whose failure may sign the run out.
var ofTheShell = lazyregexp.New(`(?i)auth|session|token|login|csrf|/(me|user|whoami|` +
	`profile)/?$|config|setting|flag|i18n|locale|manifest|/_|\.(html?|js|css|svg)$`)

// proposeFailedRead fails the last call that a page with a list has made.
// One that has not coped is tried again when the others have shown whether the app ever does.
func proposeFailedRead(p *Pass, content *page.Content) []plan.Probe {
	read := p.lastAction()
	isSecond := read.Action.Kind == page.FailRead && p.inspector.hasSeen("tries again after "+p.Page.Document)
	path := read.Action.Text
	if !isSecond {
		paths := slices.DeleteFunc(pathsOf(read.Reads), func(path string) bool {
			return ofTheShell.MatchString(path) || path == pathOf(p.Page.URL)
		})
		if !read.Loaded || len(content.Lists) == 0 || len(paths) == 0 || read.Action.Kind == page.FailRead {
			return nil
		}
		path = paths[len(paths)-1]
	}
	probe := probeOf(fmt.Sprint(p.keyOf(page.List{}), isSecond), "to see it cope with a failed call",
		page.Action{Kind: page.FailRead, Text: path}, page.Action{Kind: page.Reload})
	if isSecond {
		probe.From, probe.CanWait = p.Page.URL, true
	}
	return []plan.Probe{probe}
}

func pathsOf(addresses []string) []string {
	paths := make([]string, len(addresses))
	for i, address := range addresses {
		paths[i] = pathOf(address)
	}
	return paths
}
