//go:build unix

package explorer

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/session/journal"
)

// Fault is a report of either tool, in words that are the same for both.
type Fault struct {
	Kind string `json:"kind"`
	What string `json:"what"`
}

const thrown, logged, answered = "exception", "console", "http"

// IsError reports whether it is of a kind that Bombadil has a property for.
func (f Fault) IsError() bool { return f.Kind == thrown || f.Kind == logged || f.Kind == answered }

var (
	errorLead = regexp.MustCompile(`^(Uncaught )?(\(in promise\) )?(\w*(Error|Exception): )?`)
	variable  = regexp.MustCompile(`https?://[^/\s]+|\b[\da-f-]{8,}\b|\d+`)
)

func messageFault(kind, message string) Fault {
	const longest = 100
	line, _, _ := strings.Cut(message, "\n")
	words := []rune(variable.ReplaceAllString(errorLead.ReplaceAllString(line, ""), "#"))
	return Fault{kind, strings.TrimSpace(string(words[:min(len(words), longest)]))}
}

func statusFault(status int, url string) Fault {
	path, _, _ := strings.Cut(urlshape.Of(urlshape.Page(url)), "?")
	return Fault{answered, fmt.Sprint(status, " ", path)}
}

// FaultOf words a finding of peruse.
func FaultOf(finding journal.Finding) Fault {
	switch symptom := finding.Symptom; {
	case finding.Kind == thrown || finding.Kind == logged:
		return messageFault(finding.Kind, finding.Evidence)
	case symptom != nil && symptom.Kind == journal.Answers:
		return statusFault(symptom.Status, symptom.URL)
	}
	return Fault{finding.Kind, finding.Words()}
}

// faults reads the values that Bombadil's four default properties fail on.
func (e traceEntry) faults() (faults []Fault) {
	for _, snapshot := range e.Snapshots {
		var (
			status     int
			exceptions []string
			entries    []struct{ Args []json.RawMessage }
		)
		switch {
		case snapshot.Name == "responseStatus" && json.Unmarshal(snapshot.Value, &status) == nil && status >= http.StatusBadRequest:
			faults = append(faults, statusFault(status, e.State.URL))
		case snapshot.Name == "uncaughtExceptions" && json.Unmarshal(snapshot.Value, &exceptions) == nil:
			for _, exception := range exceptions {
				faults = append(faults, messageFault(thrown, exception))
			}
		case snapshot.Name == "consoleErrors" && json.Unmarshal(snapshot.Value, &entries) == nil:
			for _, entry := range entries {
				faults = append(faults, messageFault(logged, joinArguments(entry.Args)))
			}
		}
	}
	return faults
}

func joinArguments(arguments []json.RawMessage) string {
	words := make([]string, len(arguments))
	for i, argument := range arguments {
		if json.Unmarshal(argument, &words[i]) != nil {
			words[i] = string(argument)
		}
	}
	return strings.Join(words, " ")
}
