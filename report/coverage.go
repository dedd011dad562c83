package report

import (
	"fmt"
	"strings"

	"github.com/peruse/peruse/report/inert"
	"github.com/peruse/peruse/session/journal"
)

// maxListed keeps the report of a large site readable. The result and the
// journal have the full lists.
const maxListed = 50

// AllowFlag is the flag that lets a held write through, quoted for a shell.
func AllowFlag(write string) string { return "--allow-request " + inert.ShellWord(write) }

// AllowAdvice is the sentence that leads into the AllowFlag of each held write.
func AllowAdvice(run *journal.Run) string {
	if run.Start.AllowWrites {
		return "--allow-writes covers only loopback and the hosts in scope. To send these too, add:"
	}
	return "If data may change, add --allow-writes for the hosts in scope, or allow each:"
}

func composeCoverage(p *page, run *journal.Run) {
	if !checked(run) {
		return
	}
	p.heading(2, "Covered")
	p.add(fmt.Sprintf("%s, in %s:", journal.Count(run.URLs.Len(), "page"), journal.Count(run.States.Len(), "distinct state")),
		bullets(run.URLs.Items(), maxListed, inert.Code))

	if run.Last.Untried+len(run.Skipped)+run.HeldWrites.Len()+run.Blocked.Len()+run.Excused == 0 {
		return
	}
	p.heading(2, "Not covered")
	if run.Last.Untried > 0 {
		p.heading(3, "Untried actions")
		p.add(fmt.Sprintf("The run ended with %s still to try. A higher `--timeout` or `--max-steps` reaches more.",
			journal.Count(run.Last.Untried, "action")))
	}
	if len(run.Skipped) > 0 {
		p.heading(3, "Skipped controls")
		p.add("These were not operated, in case they do harm.", bullets(run.Skipped, maxListed, func(skip journal.Skip) string {
			return fmt.Sprintf("%s on %s: %s", inert.Markdown(skip.Control), inert.Code(skip.URL), inert.Markdown(skip.Reason))
		}))
	}
	composeHeld(p, run)
	if run.Excused > 0 {
		p.heading(3, "Errors left out")
		p.add(fmt.Sprintf("%s came after a request that was held or could not be sent, and may be no more than its result. The journal marks them `induced`.",
			journal.Count(run.Excused, "error")))
	}
	if run.Blocked.Len() > 0 {
		p.heading(3, "Blocked navigations")
		p.add("These lead outside the scope. `--allow-host` adds a host to it.", bullets(run.Blocked.Items(), maxListed, inert.Code))
	}
}

func composeHeld(p *page, run *journal.Run) {
	writes := run.HeldWrites.Items()
	if len(writes) == 0 {
		return
	}
	flags := make([]string, len(writes))
	for i, write := range writes {
		flags[i] = AllowFlag(write)
	}
	p.heading(3, "Held writes")
	p.add("These never reached the server, so what follows from them is untested. "+
		strings.ReplaceAll(AllowAdvice(run), "--allow-writes", "`--allow-writes`"),
		inert.Block("sh", strings.Join(flags, " \\\n")))
}
