package sarif

import "github.com/peruse/peruse/session/journal"

// The part of SARIF 2.1.0 that peruse writes, under the standard's names.

type log struct {
	Schema  string    `json:"$schema"`
	Version string    `json:"version"`
	Runs    []toolRun `json:"runs"`
}

type toolRun struct {
	Tool              tool          `json:"tool"`
	AutomationDetails automation    `json:"automationDetails,omitzero"`
	Invocations       []invocation  `json:"invocations"`
	Results           []result      `json:"results"`
	Properties        runProperties `json:"properties"`
}

type tool struct {
	Driver driver `json:"driver"`
}

type driver struct {
	Name           string `json:"name"`
	Version        string `json:"version,omitempty"`
	InformationURI string `json:"informationUri"`
	Rules          []rule `json:"rules"`
}

type automation struct {
	ID string `json:"id"`
}

type invocation struct {
	Successful    bool           `json:"executionSuccessful"`
	Start         string         `json:"startTimeUtc"`
	End           string         `json:"endTimeUtc"`
	Notifications []notification `json:"toolExecutionNotifications,omitempty"`
}

type notification struct {
	Level   string  `json:"level"`
	Message message `json:"message"`
}

type message struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type rule struct {
	ID                   string         `json:"id"`
	ShortDescription     message        `json:"shortDescription"`
	FullDescription      message        `json:"fullDescription"`
	Help                 message        `json:"help"`
	DefaultConfiguration configuration  `json:"defaultConfiguration"`
	Properties           ruleProperties `json:"properties"`
}

type configuration struct {
	Level string `json:"level"`
}

type ruleProperties struct {
	Tags      []string `json:"tags"`
	Precision string   `json:"precision"`
	Severity  string   `json:"problem.severity"`
}

type result struct {
	RuleID        string           `json:"ruleId"`
	RuleIndex     int              `json:"ruleIndex"`
	Level         string           `json:"level"`
	Message       message          `json:"message"`
	Locations     []location       `json:"locations"`
	Fingerprints  fingerprints     `json:"partialFingerprints"`
	BaselineState string           `json:"baselineState,omitempty"`
	Properties    resultProperties `json:"properties"`
}

type fingerprints struct {
	// LineHash is the only one that GitHub reads. Its uploader may replace it.
	LineHash string `json:"primaryLocationLineHash"`
	Finding  string `json:"peruseFinding/v1"`
}

type location struct {
	Physical physicalLocation `json:"physicalLocation"`
}

type physicalLocation struct {
	Artifact artifactLocation `json:"artifactLocation"`
	Region   region           `json:"region"`
}

type artifactLocation struct {
	URI string `json:"uri"`
}

type region struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type runProperties struct {
	URL     string `json:"url"`
	Verdict string `json:"verdict"`
	Covered string `json:"covered"`
	// Rechecks are no results with the state "absent", for GitHub would show those as open alerts.
	Rechecks []journal.Recheck `json:"rechecks,omitempty"`
	// Ignored are no results with suppressions, for the same reason.
	Ignored []ignored `json:"ignored,omitempty"`
}

type ignored struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

type resultProperties struct {
	Severity journal.Severity `json:"severity"`
	Proof    journal.Proof    `json:"proof"`
	Places   []string         `json:"places,omitempty"`
	Personas []string         `json:"personas,omitempty"`
}
