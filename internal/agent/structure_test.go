package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/page"
)

func described(t rapid.TB, view agent.View, shown *page.Page) string {
	text, _, err := view.Describe(shown)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestARowKeepsItsHeadingAndColumnNames(t *testing.T) {
	table := page.List{Kind: page.Table, Columns: []page.Column{{Name: "Item"}, {Name: "Stock"}, {Name: "Actions"}}}
	text, controls := "Intro\nInventory\nITEM\tSTOCK\tACTIONS\n", []page.Control{}
	for i := range 200 {
		cells := []string{fmt.Sprint("Part", i), fmt.Sprint(i * 3), "Edit"}
		table.Records = append(table.Records, page.Record{Cells: cells, Controls: []int{i + 1}})
		text, controls = text+strings.Join(cells, "\t")+"\n", append(controls, control("button", "Edit"))
	}
	content := &page.Content{Headings: []string{"Inventory"}, Lists: []page.List{table}}
	got := described(t, agent.View{Content: content, Focus: "part150", Text: 80, Controls: 1}, pageOf(text, controls...))
	wantText(t, got, "# Inventory\nItem|Stock\n", "…\n", "Part150|450\n")
}

func TestCardsAndValuesAreALineEach(t *testing.T) {
	cards := page.List{Kind: page.Cards, Columns: make([]page.Column, 3), Records: []page.Record{
		{Cells: []string{"Lamp", "$5", "Buy"}, Controls: []int{1}}, {Cells: []string{"Desk", "$5", "Buy"}, Controls: []int{2}},
	}}
	content := &page.Content{Lists: []page.List{cards}, Values: []page.Value{{Label: "Total", Text: "$10"}}}
	shown := pageOf("Free delivery\nLamp\n$5\nBuy\nDesk\n$5\nBuy\nTotal\n$10", control("button", "Buy"), control("button", "Buy"))
	wantText(t, described(t, agent.View{Content: content, Text: 3000}, shown), "Text:\nFree delivery\nLamp|$5\nDesk|$5\nTotal: $10\nControls:")
}

func TestContentNeverCostsTheTextAWord(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "ab", "5", "50", "Total", "x y", ""})
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(word, 0, 12).Draw(t, "lines")
		list := page.List{Kind: rapid.SampledFrom([]page.ListKind{page.Table, page.Cards}).Draw(t, "kind"),
			Columns: []page.Column{{Name: word.Draw(t, "name")}, {Name: word.Draw(t, "name")}}}
		for _, cells := range rapid.SliceOfN(rapid.SliceOfN(word, 2, 2), 0, 4).Draw(t, "records") {
			list.Records = append(list.Records, page.Record{Cells: cells})
		}
		content := &page.Content{Lists: []page.List{list}, Headings: []string{word.Draw(t, "heading")},
			Values: []page.Value{{Label: word.Draw(t, "label"), Text: word.Draw(t, "value")}}}
		_, got, _ := strings.Cut(described(t, agent.View{Content: content, Text: 3000}, pageOf(strings.Join(lines, "\n"))), "Text:")
		got = strings.NewReplacer("Controls: none", "", "</page>", "", "|", "", ": ", "").Replace(got)
		for _, line := range lines {
			if !strings.Contains(got, line) {
				t.Fatalf("%q is lost from %q", line, got)
			}
		}
	})
}

func TestAMenuIsNeitherARecordNorAHeading(t *testing.T) {
	inMenu := func(name string) page.Control {
		return with(control("link", name), func(c *page.Control) { c.InMenu = true })
	}
	members := page.List{Kind: page.Cards, Columns: make([]page.Column, 2), Records: []page.Record{
		{Cells: []string{"Ada Lovelace", "Today"}}, {Cells: []string{"Bea", "Monday"}},
	}}
	shown := pageOf("Ada Lovelace\nMembers\nInbox\n3\nWelcome\nMembers\nAda Lovelace\nToday\nBea\nMonday\nOpen",
		inMenu("Members"), inMenu("Inbox 3"), inMenu("Open"))
	got := described(t, agent.View{Content: &page.Content{Headings: []string{"Members"}, Lists: []page.List{members}}, Text: 3000}, shown)
	wantText(t, got, "Text:\nAda Lovelace\nWelcome\n# Members\nAda Lovelace|Today\nBea|Monday\nOpen\n")
}
