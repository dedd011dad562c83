package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/page"
)

// Severity ranks a finding by its harm to the app's users.
type Severity string

// The severities, worst first.
const (
	Critical Severity = "critical"
	Major    Severity = "major"
	Minor    Severity = "minor"
	Info     Severity = "info"
)

// Severities lists the severities, worst first.
func Severities() []Severity { return []Severity{Critical, Major, Minor, Info} }

// Rank is 0 for the worst severity and grows from there.
func (s Severity) Rank() int { return slices.Index(Severities(), s) }

// Proof says how far a finding can be trusted.
type Proof string

// The kinds of proof.
const (
	Reproduced Proof = "reproduced" // its steps raised it again in a fresh context
	Flaky      Proof = "flaky"      // only some replays did
	Unproven   Proof = "unproven"   // seen, but not replayed
	Opinion    Proof = "opinion"    // a model's judgement
)

// Finding is one cause of trouble, however many pages show it.
type Finding struct {
	// ID is the same in every run that meets the same cause.
	ID string `json:"id"`
	// BundleID is what the ID of an exception in a bundle would be by the bundle's own names. An IgnoreRule may give either.
	BundleID string `json:"bundle_id,omitempty"`
	// Kind is exception, console, http, crash and so on.
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	// Title says what the user did and what went wrong, so it follows the Steps as they are shortened.
	Title string `json:"title"`
	// Message is the fault in its check's own words, whatever the Steps. Without it, Title is.
	Message string `json:"message,omitempty"`
	// URL is the first page on which it was seen.
	URL string `json:"url"`
	// Evidence is the message with its stack, or the failing request.
	Evidence string `json:"evidence"`
	// Cause leads to the code at fault, and Stakes say what the fault stands in the way of.
	Cause  Cause    `json:"cause,omitzero"`
	Stakes []Stake  `json:"stakes,omitempty"`
	Proof  Proof    `json:"proof"`
	Steps  []string `json:"steps"`
	// Actions are the Steps for machines. The first opens an address.
	Actions []page.Action `json:"actions,omitempty"`
	// Replays counts those of the Steps, and Doubt says why a finding is Unproven.
	Replays Replays `json:"replays,omitzero"`
	Doubt   string  `json:"doubt,omitempty"`
	// Writes is set if the Steps send a write, and AtPassword if they end on a page that asks for a password.
	Writes     bool `json:"writes,omitempty"`
	AtPassword bool `json:"at_password,omitempty"`
	// Conditions are those under which it showed.
	Conditions Conditions `json:"conditions,omitzero"`
	// Baseline says whether the run's baseline has it, and Ignored why it is kept out of the results.
	Baseline Novelty `json:"baseline,omitempty"`
	Ignored  string  `json:"ignored,omitempty"`
	// Film has a picture after each of the Steps, relative to the run's folder.
	Film []string `json:"film,omitempty"`
	// Animation is a GIF of the Steps, relative to the run's folder.
	Animation string `json:"animation,omitempty"`
	// Places lists each page on which it was seen, URL first.
	Places []string `json:"places"`
	// Step is the number of the step that raised it first.
	Step int `json:"step"`
	// Screenshot is relative to the run's folder.
	Screenshot string `json:"screenshot,omitempty"`
	// Box is where in Screenshot the finding's element is, or else the control that raised it.
	Box *page.Box `json:"box,omitempty"`
	// Rule is the accessibility rule that is broken: one of peruse's or of axe-core's.
	Rule string `json:"rule,omitempty"`
	// Element and its computed Style are set for a finding about one element.
	Element string            `json:"element,omitempty"`
	Style   map[string]string `json:"style,omitempty"`
	// Subject is the Element, or else the control of the last step, as a person would name it.
	Subject string `json:"subject,omitempty"`
	// Symptom is what a test asserts to be gone. It is nil where there is nothing to assert, as for an opinion.
	Symptom *Symptom `json:"symptom,omitempty"`
	// Experiment is set if the finding needs records of peruse's own.
	Experiment *Experiment `json:"experiment,omitempty"`
	// Personas are those of a focus group who met it. Steps, Step and Screenshot are the first one's.
	Personas []string `json:"personas,omitempty"`
}

// Words is the fault in its check's own words.
func (f *Finding) Words() string { return cmp.Or(f.Message, f.Title) }

// BySeverity counts the findings of each severity.
func BySeverity(findings []Finding) map[Severity]int {
	counts := map[Severity]int{}
	for _, finding := range findings {
		counts[finding.Severity]++
	}
	return counts
}

// Tally words those counts, worst first: "2 major, 1 minor".
func Tally(findings []Finding) string {
	counts := BySeverity(findings)
	var parts []string
	for _, severity := range Severities() {
		if n := counts[severity]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, severity))
		}
	}
	return strings.Join(parts, ", ")
}

// IDOf derives a finding's id from its cause alone, so that it is the same on every page and in every run.
func IDOf(kind string, cause ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(cause, "\x00")))
	return kind + "-" + hex.EncodeToString(sum[:4])
}
