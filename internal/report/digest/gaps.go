package digest

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/session/journal"
)

// Gap is one kind of thing that a run did not test.
type Gap struct {
	// Title and Why are peruse's own words.
	Title, Why string
	Items      []Item
	// Flags close the gap, and are quoted for a shell.
	Flags []string
	// IsWhole is set if a report should list all its items, however many.
	IsWhole bool
}

// Most is how many items a report with room for so many should list.
func (g Gap) Most(room int) int {
	if g.IsWhole {
		return len(g.Items)
	}
	return room
}

// Item is a thing that was left out. Any of its fields may be empty.
type Item struct{ What, URL, Why string }

// Format words the item, given how to write a text and an address.
func (i Item) Format(text, address func(string) string) string {
	line := text(i.What)
	if i.URL != "" {
		line = strings.TrimPrefix(line+" on ", " on ") + address(i.URL)
	}
	if i.Why != "" {
		line += ": " + text(i.Why)
	}
	return line
}

var flagName = regexp.MustCompile(`--writes own|--[a-z-]+`)

// WithFlags puts the flags in peruse's own words between backticks.
func WithFlags(text string) string { return flagName.ReplaceAllString(text, "`$0`") }

// AllowFlag is the flag that lets a held write through, quoted for a shell.
func AllowFlag(write string) string { return "--allow-request " + inert.ShellWord(write) }

// AllowAdvice is the sentence that leads into the AllowFlag of each held write.
func AllowAdvice(run *journal.Run) string {
	if run.Start.AllowWrites {
		return "--allow-writes covers only loopback and the hosts in scope. To send these too, add:"
	}
	if !run.Start.OwnWrites {
		return OwnOffer + " If any data may change, add --allow-writes for the hosts in scope, or allow each:"
	}
	return "If your own data may change too, add --allow-writes for the hosts in scope, or allow each:"
}

type gapList []Gap

func (l *gapList) add(present bool, gap Gap) {
	if present {
		*l = append(*l, gap)
	}
}

// Gaps lists what the run, or any of its personas, knew of and did not test.
func Gaps(run *journal.Run) []Gap {
	var gaps gapList
	gaps.add(run.Last.Untried > 0, Gap{Title: "Untried actions", Why: fmt.Sprintf(
		"The run ended with %s still to try. A higher --timeout or --max-steps reaches more.", journal.Count(run.Last.Untried, "action"))})

	left := unreachedItems(run)
	gaps.add(len(left) > 0, Gap{Title: "Not reached", Why: "The run knew of these, and did not test them.", Items: left, IsWhole: true})

	skipped := Gap{Title: "Skipped controls", Why: "These were not operated, in case they do harm."}
	for _, skip := range run.Skipped {
		skipped.Items = append(skipped.Items, Item{skip.Control, skip.URL, skip.Reason})
	}
	gaps.add(len(skipped.Items) > 0, skipped)
	return append(gaps, RequestGaps(run)...)
}

// RequestGaps are those of the Gaps that come from the guard's work on requests. A Coverage has the others.
func RequestGaps(run *journal.Run) []Gap {
	var gaps gapList
	held := Gap{Title: "Held writes", Why: "These never reached the server, so what follows from them is untested. " + AllowAdvice(run)}
	for _, write := range run.HeldWrites.Items() {
		held.Flags = append(held.Flags, AllowFlag(write))
	}
	gaps.add(len(held.Flags) > 0, held)

	gaps.add(run.Unjudged.Len() > 0, Gap{Title: "Errors not judged", Why: UnjudgedAdvice, Items: itemsOf(run.Unjudged.Items())})

	gaps.add(run.Excused > 0, Gap{Title: "Errors left out", Why: journal.Count(run.Excused, "error") +
		" came after a request that was held or could not be sent, and may be no more than its result. The journal marks them as induced."})

	blocked := Gap{Title: "Blocked navigations", Why: "These lead outside the scope. --allow-host adds a host to it."}
	for _, address := range run.Blocked.Items() {
		blocked.Items = append(blocked.Items, Item{URL: address})
	}
	gaps.add(len(blocked.Items) > 0, blocked)
	return gaps
}

// What the lists of unjudged errors and of sent writes mean.
const (
	UnjudgedAdvice = "These may follow from a held request, or may be faults of the app. To tell, allow the request and run again."
	SentMeaning    = "These requests other than GET reached the server: a page sent them as it loaded, they only read, or they were allowed."
)

// Sent lists the writes that were let through, in the form of a Gap. It is empty if there were none.
func Sent(run *journal.Run) []Gap {
	if run.SentWrites.Len() == 0 {
		return nil
	}
	return []Gap{{Title: "Sent writes", Why: SentMeaning, Items: itemsOf(run.SentWrites.Items()), IsWhole: true}}
}

func itemsOf(texts []string) (items []Item) {
	for _, text := range texts {
		items = append(items, Item{What: text})
	}
	return items
}

func unreachedItems(run *journal.Run) []Item {
	var items []Item
	seen := map[Item]bool{}
	for _, part := range parts(run) {
		for _, left := range part.Unreached() {
			item := Item{left.What, left.URL, left.Reason}
			if left.Count > 1 {
				item.What += fmt.Sprintf(" (%d)", left.Count)
			}
			if key := (Item{left.What, left.URL, left.Reason}); !seen[key] {
				seen[key], items = true, append(items, item)
			}
		}
	}
	return items
}
