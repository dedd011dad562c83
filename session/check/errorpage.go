package check

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/session/journal"
)

func errorPageCheck() *Check {
	return &Check{
		Kind: "http",
		Doc:  "A page answers 200 but shows a server error or a stack trace, or a link leads to a router's \"page not found\". Major.",
		Page: onExamined(func(p *Pass, seen browser.Examination) { p.addUnsound(errorPage(p.Step, seen)) }),
	}
}

var (
	// stackTrace matches the start of a page that is a trace and nothing else.
	stackTrace = lazyregexp.New(`^(?:.{0,80}\n){0,2}?(Traceback \(most recent call last\):? ?\n? ?File "|` +
		`[\w.$]*(?:Error|Exception)\b.{0,300}\n? ?at [\w.$<>/ -]+ ?\(?[^\s]*\.\w+:\d+|panic: .*\n? ?goroutine \d+)`)
	// errorHeading matches the whole title or heading of a server's or framework's error page.
	errorHeading = lazyregexp.New(`(?i)^((http )?(error|status)? ?50[0234]\W*)?(internal server error|` +
		`bad gateway|service (temporarily )?unavailable|gateway time-?out|whitelabel error page|` +
		`server error in '.*' application|unexpected application error|application error: a (client|` +
		`server)-side exception .*|error establishing a database connection)\W*(\(?50[0234]\)?)?$`)
	// phpError matches what PHP prints into the middle of a page.
	phpError = lazyregexp.New(`^(Fatal error|Parse error|Warning): .+ in \S+\.php( on line |:)\d+`)
	// missingHeading matches the heading of a router's page for addresses that it does not know.
	missingHeading = lazyregexp.New(`(?i)^(oops\W*)?((error )?404\W*((page )?not found|` +
		`this page could not be found)?|page not found\W*(404)?|cannot GET /\S*)\W*$`)
	// onPurpose matches the address or link of a page that is meant to show an error: a sample, a log or a report of one.
	onPurpose = lazyregexp.New(`(?i)error|exception|trace|\b(404|50\d)\b|not.?found|` +
		`\blogs?\b|/raw/|\.txt\b|/(issues?|messages?|docs?|status|blog|posts?|questions?)/`)
)

// errorPage reports a page that answers with success and is an error page all the same.
func errorPage(step Step, seen browser.Examination) []Suspicion {
	page := step.Page
	asked := page.URL
	if step.followedLink() && step.Operated.Href != "" {
		asked = step.Operated.Href
	}
	firstLine, _, _ := strings.Cut(page.Text, "\n")
	var sign string
	for _, junk := range seen.Junk {
		if junk.Tag == "b" && phpError.MatchString(junk.Text) {
			sign = junk.Text
		}
	}
	_, route, _ := strings.Cut(asked, "//")
	_, route, _ = strings.Cut(route, "/")
	const fewControls = 5
	switch trace := stackTrace.FindStringSubmatch(page.Text); {
	case sign != "":
	case onPurpose.MatchString("/" + route + " " + step.Operated.Name):
		if trace != nil || seen.Trace != "" || errorHeading.MatchString(seen.Heading) {
			step.drop("error page", "its address or link says that it is meant to show an error")
		}
		return nil
	case trace != nil && len(page.Controls) <= fewControls:
		sign = trace[1]
	case errorHeading.MatchString(seen.Heading):
		sign = seen.Heading
	case errorHeading.MatchString(firstLine):
		sign = firstLine
	case seen.Trace != "":
		return []Suspicion{shownError(step, strings.Join(strings.Fields(headline(seen.Trace)), " "), seen.Trace)}
	case step.Loaded && step.followedLink() && step.Operated.Href != "" &&
		(missingHeading.MatchString(seen.Heading) || missingHeading.MatchString(page.Text)):
		return []Suspicion{missingPage(step, seen.Heading)}
	default:
		return nil
	}
	sign, _, _ = strings.Cut(sign, "\n")
	const longestQuote = 600
	quote := page.Text[max(0, strings.Index(page.Text, sign)):]
	return []Suspicion{shownError(step, sign, strings.ToValidUTF8(quote[:min(len(quote), longestQuote)], ""))}
}

func shownError(step Step, sign, quote string) Suspicion {
	page := step.Page
	return step.guess(journal.Finding{
		ID: journal.IDOf("http", "error page", endpointOf(page.URL)), Kind: "http", Severity: journal.Major,
		Title:    errorPageLead + pathOf(page.URL) + ": " + sign,
		Evidence: page.URL + " answered " + strconv.Itoa(page.Status) + " and shows:\n" + quote,
		Symptom:  &journal.Symptom{Kind: journal.Shows, Text: strings.TrimSuffix(sign, "…")},
	})
}

// missingPage is a dead link in an app whose server answers every address.
func missingPage(step Step, heading string) Suspicion {
	link := step.Operated.Href
	if !missingHeading.MatchString(heading) {
		heading = step.Page.Text
	}
	suspicion := step.guess(journal.Finding{
		ID: deadLinkID(link), Kind: "http", Severity: journal.Major,
		Title: deadLinkLead + shownPath(link), Evidence: link + " leads to a page that says " + strconv.Quote(heading),
		Symptom: &journal.Symptom{Kind: journal.Shows, Text: heading},
	})
	suspicion.OnLoad = false
	if step.Before != nil {
		suspicion.URL = step.Before.URL
	}
	return suspicion
}

// deadLinkID is the id that httpError gives a link to the address if it answers 404.
func deadLinkID(address string) string {
	return journal.IDOf("http", http.MethodGet, routeOf(address), strconv.Itoa(http.StatusNotFound))
}

// shownPath is an address's path with any route in its fragment.
func shownPath(address string) string {
	if _, route, _ := strings.Cut(address, "#"); strings.Contains(route, "/") {
		return pathOf(address) + "#" + route
	}
	return pathOf(address)
}
