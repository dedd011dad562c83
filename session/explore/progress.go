package explore

import "github.com/peruse/peruse/session/journal"

// tally counts the tasks that were first seen on one page.
type tally struct {
	total, left int
	told        journal.Progress
}

func (f *frontier) tallyOf(page string) *tally {
	if f.tallyByPage[page] == nil {
		f.tallyByPage[page] = &tally{told: journal.Progress{URL: page}}
		f.tallies = append(f.tallies, f.tallyByPage[page])
	}
	return f.tallyByPage[page]
}

// progress lists the pages whose counts have changed since it was last called.
// That need not be the current one: a link is often followed from elsewhere.
func (f *frontier) progress() []journal.Progress {
	for _, t := range f.tasks {
		t.page.left++
	}
	var changed []journal.Progress
	for _, page := range f.tallies {
		if now := (journal.Progress{URL: page.told.URL, Tried: page.total - page.left, Total: page.total}); now != page.told {
			page.told, changed = now, append(changed, now)
		}
		page.left = 0
	}
	return changed
}
