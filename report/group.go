package report

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/report/digest"
	"github.com/peruse/peruse/session/journal"
)

const jointTitle = "Focus group"

// writeGroup saves each member's reports and the joint one, which comes first among the documents.
func (s *Source) writeGroup(group *journal.Run, options Options) ([]Document, error) {
	documents := []Document{{Title: jointTitle, Path: filepath.Join(group.Dir, "focus-group.md")}}
	for _, member := range group.Members {
		if member.Start.Version == 0 {
			continue // its folder is gone
		}
		own, err := s.writeMarkdown(member, options)
		if err != nil {
			return nil, err
		}
		for _, document := range own {
			document.Persona = member.Start.Persona
			documents = append(documents, document)
		}
	}
	audit := auditOf(group)
	if err := saveJSON(filepath.Join(group.Dir, AuditFile), audit); err != nil || !slices.Contains(options.Formats, Markdown) {
		return nil, err
	}
	p := s.newPage(group.Dir, jointTitle, options)
	composeGroup(p, group, audit)
	documents[0].Markdown = p.String()
	return documents, save(documents[0].Path, []byte(documents[0].Markdown))
}

func composeGroup(p *markdown, group *journal.Run, audit Audit) {
	found := digest.SectionsOf(group)
	composeFirstScreen(p, group)
	composeMembers(p, group)

	entries := map[string]AuditEntry{}
	for _, entry := range audit.Findings {
		entries[entry.ID] = entry
	}
	// A persona that saw no page says nothing about what all of them meet.
	present := len(slices.DeleteFunc(slices.Clone(group.Members), func(member *journal.Run) bool { return !digest.Checked(member) }))
	for _, section := range []struct {
		title string
		holds func(n int) bool
	}{
		{"What all of them met", func(n int) bool { return n >= present }},
		{"What some of them met", func(n int) bool { return n < present && n > 1 }},
		{"What only one met", func(n int) bool { return n < present && n == 1 }},
	} {
		headed := false
		for _, finding := range slices.Concat(found.Bugs, found.Notes) {
			if !section.holds(len(finding.Personas)) {
				continue
			}
			if !headed {
				p.heading(2, section.title)
				headed = true
			}
			p.add(anchor(finding))
			p.heading(3, inert.Markdown(finding.Title))
			p.add(whoMet(entries[finding.ID]))
			composeFinding(p, finding)
		}
	}
	composeBarriers(p, group, withPersonas(found.Barriers))
	composeEarlier(p, group)
	composeIgnored(p, group)
	composeDisagreements(p, group, audit)
	composeWrites(p, group)
	composeCoverage(p, group)
	composeToolNotes(p, group)
}

// withPersonas adds to the name of each component who met it.
func withPersonas(barriers []digest.Barrier) []digest.Barrier {
	for _, barrier := range barriers {
		for i, component := range barrier.Components {
			var personas []string
			for _, finding := range component.Findings {
				for _, name := range finding.Personas {
					personas = including(personas, name)
				}
			}
			barrier.Components[i].Name += ", met by " + strings.Join(personas, " and ")
		}
	}
	return barriers
}

func nameList(personas []string) string {
	separator := ", "
	if strings.Contains(strings.Join(personas, ""), ",") {
		separator = "; "
	}
	return inert.Markdown(strings.Join(personas, separator))
}

func whoMet(entry AuditEntry) string {
	lines := []string{"- **Met by:** " + nameList(entry.Personas)}
	if len(entry.Spared) > 0 {
		lines = append(lines, "- **On the same page, but did not meet it:** "+nameList(entry.Spared))
	}
	if len(entry.Absent) > 0 {
		lines = append(lines, "- **Never on that page:** "+nameList(entry.Absent))
	}
	return strings.Join(lines, "\n")
}
