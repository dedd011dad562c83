package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/session/journal"
)

// Lead is one thing that leads from a finding to its cause.
type Lead struct {
	// Label is peruse's own word for it, such as "Source".
	Label string
	// Text is one line, and Block is lines to be shown as they are. Either may be empty.
	Text, Block string
}

// Leads lists what is known of the finding's cause, the surest first.
func Leads(finding journal.Finding) []Lead {
	cause := finding.Cause
	wrong, call := Lead{Label: "Wrong value"}, Lead{Label: "Request", Text: cause.Call}
	if value := cause.Value; value != nil {
		wrong.Text = strings.TrimPrefix(value.Label+": "+value.Text, ": ")
		switch value.Field {
		case "":
			call.Label = "Worked out by the page, from"
		case journal.InMarkup:
			call.Label = "Written by the server, in the HTML of"
		default:
			call.Label, call.Text = "Sent by the server", cause.Call+", field "+value.Field
		}
	}
	leads := []Lead{sourceLead(cause.Source), wrong, call,
		{Label: "The server printed", Block: cause.ServerLog}, {Label: "The server answered", Block: cause.Response}}
	return slices.DeleteFunc(leads, func(lead Lead) bool { return cmp.Or(lead.Text, lead.Block) == "" })
}

// withEvidence is Leads with the finding's evidence, which only its source comes before.
func withEvidence(finding journal.Finding) []Lead {
	leads, at := Leads(finding), 0
	if inert.Line(finding.Evidence) == "" {
		return leads
	}
	if finding.Cause.Source != nil {
		at++
	}
	return slices.Insert(leads, at, Lead{Label: "Evidence", Block: finding.Evidence})
}

// sourceLead numbers the lines, and marks the one at fault.
func sourceLead(source *journal.Source) Lead {
	if source == nil {
		return Lead{}
	}
	lead := Lead{Label: "Source", Text: source.String()}
	if len(source.Code) == 1 && source.Column > 0 { // as in minified code, where a line says little
		lead.Text += ":" + strconv.Itoa(source.Column)
	}
	if source.Function != "" {
		lead.Text += ", in " + source.Function
	}
	width := len(strconv.Itoa(source.First + len(source.Code) - 1))
	lines := make([]string, len(source.Code))
	for i, code := range source.Code {
		mark := " "
		if source.First+i == source.Line {
			mark = ">"
		}
		lines[i] = strings.TrimRight(fmt.Sprintf("%s %*d | %s", mark, width, source.First+i, code), " ")
	}
	lead.Block = strings.Join(lines, "\n")
	return lead
}
