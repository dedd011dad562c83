// Package sarif writes a run as SARIF 2.1.0, in the form that GitHub code scanning needs.
package sarif

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

// GitHub shows no more results than this, and no longer a description.
const (
	maxResults     = 5000
	maxDescription = 480 // before escaping, which may double it
)

// Encode writes the findings and the failed checks. version is that of peruse.
func Encode(w io.Writer, run *journal.Run, version string) error {
	out := toolRun{
		Tool: tool{driver{Name: "peruse", Version: strings.TrimPrefix(version, "v"),
			InformationURI: "https://github.com/peruse/peruse", Rules: []rule{}}},
		Results:    []result{},
		Properties: runProperties{URL: run.Start.URL, Verdict: digest.Verdict(run), Covered: digest.Covered(run), Rechecks: run.Rechecks()},
	}
	if shard := run.Start.Shard; shard.Count > 1 { // or each shard's upload would close the alerts of the others
		out.AutomationDetails.ID = fmt.Sprintf("peruse/shard-%d-of-%d/", shard.Index, shard.Count)
	}
	for _, finding := range digest.Ignored(run) {
		out.Properties.Ignored = append(out.Properties.Ignored, ignored{finding.ID, finding.Title, finding.Ignored})
	}
	bugs, notes := digest.Findings(run)
	findings := slices.Concat(failedChecks(run), bugs, notes)
	for _, finding := range findings[:min(len(findings), maxResults)] {
		out.Tool.Driver.Rules = append(out.Tool.Driver.Rules, ruleOf(finding))
		out.Results = append(out.Results, resultOf(run, finding, len(out.Results)))
	}
	out.Invocations = []invocation{invocationOf(run, len(findings)-len(out.Results))}

	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(log{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []toolRun{out}})
}

func invocationOf(run *journal.Run, leftOut int) invocation {
	began, shortfall := run.Start.Began.UTC(), digest.Shortfall(run)
	in := invocation{Successful: shortfall == "", Start: began.Format(time.RFC3339), End: began.Add(run.Elapsed()).Format(time.RFC3339)}
	notify := func(level, text string) {
		in.Notifications = append(in.Notifications, notification{level, plain(text)})
	}
	if shortfall != "" {
		notify("error", shortfall)
	}
	if leftOut > 0 {
		notify("warning", fmt.Sprintf("The %d mildest findings are only in result.json.", leftOut))
	}
	for _, gap := range digest.Gaps(run) {
		notify("note", strings.Join(append([]string{gap.Title + ".", gap.Why}, gap.Flags...), " "))
	}
	for _, sent := range digest.Sent(run) {
		notify("note", sent.Title+". "+sent.Why+" "+strings.Join(run.SentWrites.Items(), ", "))
	}
	return in
}

func failedChecks(run *journal.Run) []journal.Finding {
	var findings []journal.Finding
	for _, check := range run.Checks {
		sum := sha256.Sum256([]byte(check.Text))
		id := fmt.Sprintf("check-%x", sum[:4])
		if check.Outcome == journal.OutcomeFailed && !slices.ContainsFunc(findings, func(f journal.Finding) bool { return f.ID == id }) {
			findings = append(findings, journal.Finding{
				ID: id, Kind: "check", Severity: journal.Major, Title: "A check failed: " + inert.Cut(check.Text, maxDescription), URL: check.URL,
				Evidence: check.Evidence, Proof: journal.Unproven, Doubt: "a check is evaluated once, and not replayed",
			})
		}
	}
	return findings
}

// ruleOf gives each finding a rule of its own: GitHub takes an alert's title
// and its Markdown from the rule.
func ruleOf(finding journal.Finding) rule {
	level := levelOf(finding)
	return rule{
		ID:                   finding.ID,
		ShortDescription:     plain(finding.Title),
		FullDescription:      plain(inert.Cut(digest.Happened(finding), maxDescription)),
		Help:                 message{Text: doubleBraces(digest.Text(finding)), Markdown: doubleBraces(digest.Markdown(finding))},
		DefaultConfiguration: configuration{level},
		Properties: ruleProperties{
			Tags: []string{cmp.Or(finding.Kind, "other")},
			Precision: cmp.Or(map[journal.Proof]string{journal.Reproduced: "very-high",
				journal.Flaky: "high", journal.Opinion: "low"}[finding.Proof], "medium"),
			Severity: strings.Replace(level, "note", "recommendation", 1),
		},
	}
}

func resultOf(run *journal.Run, finding journal.Finding, index int) result {
	sum := sha256.Sum256([]byte(finding.ID))
	return result{
		RuleID: finding.ID, RuleIndex: index, Level: levelOf(finding),
		Message:       plain(strings.TrimSuffix(finding.Title, ".") + ". " + digest.Proof(finding)),
		Locations:     []location{locationOf(run, finding)},
		Fingerprints:  fingerprints{LineHash: fmt.Sprintf("%x:1", sum[:8]), Finding: finding.ID},
		BaselineState: map[journal.Novelty]string{journal.IsNew: "new", journal.IsKnown: "unchanged"}[finding.Baseline],
		Properties: resultProperties{
			Severity: finding.Severity, Proof: finding.Proof,
			Places: finding.Places[:min(len(finding.Places), digest.MaxPlaces)], Personas: finding.Personas,
		},
	}
}

func levelOf(finding journal.Finding) string {
	switch {
	case finding.Proof == journal.Opinion || finding.Severity == journal.Info:
		return "note"
	case finding.Severity == journal.Minor:
		return "warning"
	}
	return "error"
}

// locationOf names a page's template as if it were a file, since GitHub
// refuses a log with an http address for a location. The path is part of an
// alert's identity, so it must not depend on the port or on which page came first.
func locationOf(run *journal.Run, finding journal.Finding) location {
	var files []string
	for _, place := range append([]string{finding.URL}, finding.Places...) {
		file := strings.NewReplacer("#", "/", ":", "_").Replace(digest.Template(run, place))
		files = append(files, strings.TrimPrefix(path.Join("/", file), "/"))
	}
	file := slices.MinFunc(files, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return location{physicalLocation{artifactLocation{(&url.URL{Path: cmp.Or(file, "index")}).String()}, region{1, 1, 1, 1}}}
}

// plain escapes what SARIF reads as a link or a placeholder, even in plain text.
func plain(text string) message {
	return message{Text: doubleBraces(strings.NewReplacer("[", `\[`, "]", `\]`, `\`, `\\`).Replace(cmp.Or(inert.Line(text), "Untitled")))}
}

func doubleBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
}
