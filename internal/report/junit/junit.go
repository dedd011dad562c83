// Package junit writes a run as JUnit XML. It keeps to what both Ant's schema
// and Jenkins's allow.
package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

const maxListed = 50

type testSuite struct {
	ID         int        `xml:"id,attr"`
	Package    string     `xml:"package,attr"`
	Name       string     `xml:"name,attr"`
	Timestamp  string     `xml:"timestamp,attr"`
	Hostname   string     `xml:"hostname,attr"`
	Tests      int        `xml:"tests,attr"`
	Failures   int        `xml:"failures,attr"`
	Errors     int        `xml:"errors,attr"`
	Skipped    int        `xml:"skipped,attr"`
	Time       string     `xml:"time,attr"`
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`
	Out        string     `xml:"system-out"`
	Err        string     `xml:"system-err"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// testCase has passed if it has none of its three outcomes.
type testCase struct {
	Class   string   `xml:"classname,attr"`
	Name    string   `xml:"name,attr"`
	Time    string   `xml:"time,attr"`
	Failure *outcome `xml:"failure"`
	Error   *outcome `xml:"error"`
	Skipped *outcome `xml:"skipped"`
}

type outcome struct {
	Message string `xml:"message,attr"`
	// Type is required of a failure and an error, and forbidden on a skip.
	Type string `xml:"type,attr,omitempty"`
	Text string `xml:",chardata"`
}

// Encode writes one suite: a case for the run itself, each check, each finding,
// old or new, and each template without a bug. Findings as bad as failOn are failures, and
// the others skipped. In a folder of checks, each file is one case.
func Encode(w io.Writer, run *journal.Run, failOn journal.Severity) error {
	if failOn.Rank() < 0 {
		failOn = journal.Minor
	}
	suite := testSuite{
		Package: "peruse", Name: inert.Line("peruse " + run.Start.Command), Hostname: "localhost", // Ant's word for unknown
		Timestamp: run.Start.Began.UTC().Format("2006-01-02T15:04:05"), Time: fmt.Sprintf("%.3f", run.Elapsed().Seconds()),
		Properties: []property{{"url", inert.Line(run.Start.URL)}, {"status", inert.Line(string(run.Status()))}},
		Out:        output(run),
	}
	suite.add(runCase(run))
	for i, check := range run.Checks {
		if run.IsSuite() && i < len(run.Members) {
			suite.add(fileCase(check, run.Members[i]))
		} else {
			suite.add(checkCase(check))
		}
	}
	bugs, notes := digest.Findings(run)
	ignored, isRecheck := digest.Ignored(run), digest.IsRecheck(run)
	for _, finding := range slices.Concat(bugs, notes, ignored) {
		if !isRecheck || finding.Baseline != journal.IsKnown {
			suite.add(findingCase(finding, failOn))
		}
	}
	for _, earlier := range digest.EarlierFindings(run) {
		suite.add(earlierCase(earlier, isRecheck, failOn))
	}
	for _, template := range clearTemplates(run, slices.Concat(bugs, ignored)) {
		suite.add(testCase{Class: "peruse.pages", Name: "no bug found on " + template})
	}

	content, err := xml.MarshalIndent(struct {
		XMLName xml.Name  `xml:"testsuites"`
		Suite   testSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		// The encoder escapes line ends in text, where they may stand as they are. Attributes have none.
		_, err = fmt.Fprintln(w, xml.Header+strings.ReplaceAll(string(content), "&#xA;", "\n"))
	}
	return err
}

func (s *testSuite) add(c testCase) {
	c.Class, c.Name, c.Time = inert.Line(c.Class), inert.Line(c.Name), cmp.Or(c.Time, "0")
	count := func(o *outcome, n *int) {
		if o != nil {
			if !strings.Contains(o.Text, o.Message) { // GitLab shows only the text
				o.Text = strings.TrimSpace(o.Message + "\n" + o.Text)
			}
			o.Message, o.Type, o.Text = inert.Line(o.Message), inert.Line(o.Type), strings.Join(inert.Lines(o.Text), "\n")
			*n++
		}
	}
	count(c.Failure, &s.Failures)
	count(c.Error, &s.Errors)
	count(c.Skipped, &s.Skipped)
	s.Cases, s.Tests = append(s.Cases, c), s.Tests+1
}

// runCase keeps the suite from being green, or empty, when the run fell short.
func runCase(run *journal.Run) testCase {
	c := testCase{Class: "peruse.run", Name: "the run checked the app", Time: fmt.Sprintf("%.3f", run.Elapsed().Seconds())}
	if run.IsSuite() { // its files have their own cases, times and failures
		c.Name, c.Time = "the suite ran to its end", ""
		if run.Status() != journal.Completed {
			c.Error = &outcome{Message: digest.Ending(run), Type: "incomplete"}
		}
		return c
	}
	if why := digest.Shortfall(run); why != "" {
		c.Error = &outcome{Message: why, Type: "incomplete", Text: why}
	} else if run.Verdict != nil && run.Verdict.Outcome == journal.OutcomeFailed {
		c.Failure = &outcome{Message: run.Verdict.Reason, Type: "verdict", Text: run.Verdict.Reason}
	}
	if digest.IsVerification(run) {
		c.Name = "the verification passed"
	}
	return c
}

func checkCase(check journal.Check) testCase {
	c := testCase{Class: "peruse.checks", Name: fmt.Sprintf("%d. %s", check.N, check.Text)}
	o := &outcome{Message: cmp.Or(check.Evidence, digest.Outcome(check)), Type: "check",
		Text: strings.Join([]string{check.Source, check.Evidence, check.URL}, "\n")}
	switch check.Outcome {
	case journal.OutcomePassed:
	case journal.OutcomeFailed:
		c.Failure = o
	case journal.OutcomePending:
		o.Type, c.Skipped = "", o
	default:
		c.Error = o
	}
	return c
}

// fileCase goes by the file's name alone, so that its history outlasts new files and new steps.
func fileCase(check journal.Check, file *journal.Run) testCase {
	check.Source = file.Start.Task + "\n"
	for _, own := range file.Checks {
		check.Source += fmt.Sprintf("\n%s: %s. %s", digest.Outcome(own), own.Text, own.Evidence)
	}
	check.Source += "\n"
	c := checkCase(check)
	c.Class, c.Name, c.Time = "peruse.suite", check.Text, fmt.Sprintf("%.3f", file.Elapsed().Seconds())
	return c
}

// caseOf is the same in every run, so that a CI system sees a finding get fixed.
func caseOf(finding journal.Known) testCase {
	// Of several cases with the same name only one is kept, and titles can be alike.
	return testCase{Class: "peruse.findings." + finding.Kind, Name: fmt.Sprintf("%s [%s]", finding.Title, finding.ID)}
}

func earlierCase(earlier digest.Earlier, isRecheck bool, failOn journal.Severity) testCase {
	c := caseOf(earlier.Known)
	o := &outcome{Message: strings.TrimSuffix(earlier.Word+": "+earlier.Reason, ": "), Text: earlier.URL}
	switch {
	case earlier.Fate == journal.Fixed:
	case earlier.Fate == journal.StillThere && earlier.Severity.Rank() <= failOn.Rank():
		o.Type, c.Failure = cmp.Or(string(earlier.Severity), "finding"), o
	case earlier.Fate == journal.Unreachable && isRecheck:
		o.Type, c.Error = "unreachable", o
	default:
		c.Skipped = o
	}
	return c
}

func findingCase(finding journal.Finding, failOn journal.Severity) testCase {
	c := caseOf(finding.Known())
	o := &outcome{Message: fmt.Sprintf("%s: %s", finding.Severity, finding.Title), Text: digest.Text(finding)}
	switch {
	case finding.Fails(failOn):
		o.Type, c.Failure = cmp.Or(string(finding.Severity), "finding"), o
	case finding.Ignored != "":
		o.Message, c.Skipped = "Ignored: "+finding.Ignored, o
	case finding.Baseline == journal.IsKnown:
		o.Message, c.Skipped = "Known: the baseline has it.", o
	case finding.Baseline == journal.IsUncompared:
		o.Message, c.Skipped = "The baseline's accessibility audit did not look here.", o
	case finding.Proof == journal.Opinion:
		o.Message, c.Skipped = "A model's opinion never fails a run.", o
	default:
		o.Message, c.Skipped = fmt.Sprintf("It is %s, and only %s or worse fails the run.", finding.Severity, failOn), o
	}
	return c
}

func clearTemplates(run *journal.Run, bugs []journal.Finding) []string {
	if digest.Shortfall(run) != "" || digest.IsVerification(run) || digest.IsRecheck(run) {
		return nil
	}
	done := map[string]bool{}
	for _, bug := range bugs {
		for _, place := range append([]string{bug.URL}, bug.Places...) {
			done[digest.Template(run, place)] = true
		}
	}
	var templates []string
	for _, address := range run.URLs.Items() {
		if template := digest.Template(run, address); !done[template] {
			done[template], templates = true, append(templates, template)
		}
	}
	slices.Sort(templates)
	return templates
}

func output(run *journal.Run) string {
	lines := slices.Concat([]string{"Verdict: " + digest.Verdict(run), "Covered: " + digest.Covered(run), "Ended: " + digest.Ending(run)},
		run.Start.Notes)
	for _, gap := range slices.Concat(digest.Gaps(run), digest.Sent(run)) {
		lines = append(lines, "\n"+gap.Title+". "+gap.Why,
			inert.Bullets(gap.Items, gap.Most(maxListed), func(item digest.Item) string {
				return item.Format(inert.Line, inert.Line)
			})+inert.Bullets(gap.Flags, maxListed, inert.Line))
	}
	// Jenkins and GitLab publish the file that [[ATTACHMENT|path]] names.
	return strings.ReplaceAll(strings.Join(inert.Lines(strings.Join(lines, "\n")), "\n"), "ATTACHMENT|", "ATTACHMENT |")
}
