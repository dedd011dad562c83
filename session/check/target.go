package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

func targetCheck() *Check {
	return &Check{
		Kind: "write", Remembers: true, Page: onChange(judgeTarget), stage: onAnyPage,
		Doc: "A row's Edit or Delete sends its request to the address of another row. Major.",
	}
}

// judgeTarget knows a row's id from its links, or from the answer that brought the list.
func judgeTarget(p *Pass, c change) {
	i := slices.IndexFunc(c.Events, func(e page.Event) bool { return e.IsHeld() && lastID(e.URL) != "" })
	if i < 0 || slices.ContainsFunc(c.Events[i+1:], page.Event.IsHeld) {
		return
	}
	write := c.Events[i]
	list, row, shown := c.chosenRow()
	if row < 0 || !areDistinct(titlesOf(list)) {
		return
	}
	// Finding every row's id takes long in a long list, and is needed only to say whose the request was.
	replies := p.replies()
	if idsOf(page.List{Records: list.Records[row : row+1]}, shown, write.URL, replies)[0] == lastID(write.URL) {
		p.Uphold(write.Method, endpointOf(write.URL), "row")
		return
	}
	ids := idsOf(list, shown, write.URL, replies)
	if other := slices.Index(ids, lastID(write.URL)); other >= 0 && !strings.HasPrefix(ids[row], "unknown") && areDistinct(ids) {
		p.Report(Report{
			Cause: []string{write.Method, endpointOf(write.URL), "row"}, URL: shown.URL, Severity: journal.Major,
			Title: fmt.Sprintf("%q for %s goes to %s", c.Operated.Name, list.Records[row].Title, list.Records[other].Title),
			Evidence: fmt.Sprintf("Expected: a request for %s, whose id is %s.\nGot: %s %s",
				list.Records[row].Title, ids[row], write.Method, pathOf(write.URL)),
			Symptom: &journal.Symptom{Kind: journal.Sends, Method: write.Method, URL: write.URL},
		})
	}
}

// chosenRow finds the row whose control the action is, or has opened the menu or dialog that it is in. Without one it gives -1.
func (c change) chosenRow() (list page.List, row int, shown *page.Page) {
	steps := c.steps()
	for n := len(steps) - 1; n > 0; n-- {
		step := steps[n]
		for _, list := range steps[n-1].Shown().Lists {
			row := slices.IndexFunc(list.Records, func(r page.Record) bool { return slices.Contains(r.Controls, step.Operated.ID) })
			if row >= 0 && len(list.Columns) > 1 && len(list.Records) > 1 {
				_, wasThere := step.Before.Find(c.Operated.Locator)
				if n < len(steps)-1 && wasThere {
					return list, -1, nil
				}
				return list, row, step.Before
			}
		}
		if _, isThere := step.Before.Find(c.Operated.Locator); step.Loaded && n < len(steps)-1 || !isThere && !step.showsDialog() {
			break
		}
	}
	return list, -1, nil
}

// idsOf gives the id of each record in the collection that an address is about.
func idsOf(list page.List, shown *page.Page, address string, replies []reply) []string {
	collection := collectionOf(address)
	ids := make([]string, len(list.Records))
	for i, record := range list.Records {
		for _, link := range shown.ControlsOf(record.Controls) {
			if collectionOf(link.Href) == collection {
				ids[i] = cmp.Or(ids[i], lastID(link.Href))
			}
		}
		for _, r := range replies {
			named := slices.DeleteFunc(slices.Concat(r.lists...), func(o object) bool { return !names(o.text, record.Title) })
			if path.Base(pathOf(r.url)) == collection && len(named) == 1 {
				ids[i] = cmp.Or(ids[i], named[0].id)
			}
		}
		ids[i] = cmp.Or(ids[i], "unknown "+strconv.Itoa(i))
	}
	return ids
}

// splitAtID gives the last segment of a path that is an id, and the one before it.
func splitAtID(address string) (collection, id string) {
	segments := strings.Split(strings.ToLower(pathOf(address)), "/")
	for i := len(segments) - 1; i > 0; i-- {
		if strings.HasPrefix(urlshape.Of("/"+segments[i]), "/:id") {
			return segments[i-1], segments[i]
		}
	}
	return "", ""
}

func collectionOf(address string) string {
	collection, _ := splitAtID(address)
	return collection
}

func lastID(address string) string {
	_, id := splitAtID(address)
	return id
}
