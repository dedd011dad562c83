package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
)

// table makes one of rows such as "Lamp|$5; Mug|$3", the first being its headings. "^" after a heading says ascending.
func table(text string) page.List {
	rows := strings.Split(text, "; ")
	list := page.List{Kind: page.Table, Shape: rows[0]}
	for name := range strings.SplitSeq(rows[0], "|") {
		name, isSorted := strings.CutSuffix(name, "^")
		list.Columns = append(list.Columns, page.Column{Name: name, Sort: map[bool]string{true: "ascending"}[isSorted]})
	}
	for _, row := range rows[1:] {
		cells := strings.Split(row, "|")
		list.Records = append(list.Records, page.Record{Title: cells[0], Cells: cells})
	}
	return list
}

// suspected gives the titles that the built-in checks of a kind raise at the last step.
func suspected(t *testing.T, kind string, steps ...check.Given) (titles []string) {
	t.Helper()
	for _, c := range check.Builtin() {
		if c.Kind != kind {
			continue
		}
		found, err := check.Try(c, steps...)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range found {
			titles = append(titles, f.Title)
		}
	}
	return titles
}

func showing(text string, lists ...page.List) check.Given {
	return check.Given{Page: &page.Page{URL: "http://localhost/", Document: "one", Text: text}, Content: &page.Content{Lists: lists}}
}

func TestWhatIsInOrder(t *testing.T) {
	for rows, want := range map[string]string{
		"Price^; $100.00; $20.00; $35.00; $8.00":                   "Sorting by Price puts $100.00 before $20.00",
		"Due^; Apr 2, 2025; Dec 1, 2024; Feb 3, 2025; Jan 9, 2025": "Sorting by Due puts Apr 2, 2025 before Dec 1, 2024",
		"Qty^; 9; 7; 4; 1": "Sorting by Qty puts 9 before 7",
		"Name^; Pear; Apple; Quince; Fig; Rye; Date; Sage; Bean":                       "Sorting by Name puts Pear before Apple",
		"Preis^; 9,50 €; 120,00 €; 1.310,00 €; —":                                      "",
		"Version^; 1.2; 1.9; 1.10; 2.0":                                                "",
		"Rank^; Low; Low; Medium; High; Urgent":                                        "",
		"Name^; Zoe Adams; Lars Berg; Cara Diaz; Omar Haddad; Bo Lund; Al Ng; Mei Tan": "",
		"Name^; anna; Bo; Émile; Fay; gus; Hal; ida":                                   "",
		"Score^; 90; 10; 20; 30; 140; 150":                                             "",
		"Seen^; 5 minutes ago; 2 hours ago; 1 day ago; 3 weeks ago":                    "",
		"Size^; 900 B; 2 kB; 1.5 MB; 1 GB":                                             "",
		"Qty^|Team; 1|A; 5|A; 9|A; 12|A; 2|B; 3|B; 1|C; 70|C":                          "",
	} {
		if got := strings.Join(suspected(t, "sort", showing("", table(rows))), ""); got != want {
			t.Errorf("%s: %q, want %q", rows, got, want)
		}
	}
}

func TestWhatAddsUp(t *testing.T) {
	lines := table("Item|Qty|Price|Amount; Tea|2|$4.00|$8.00; Oil|3|$3.33|$10.00")
	for summary, isSound := range map[string]bool{
		"Subtotal $18.00; Shipping Free; Total $18.00":              true,
		"Subtotal $18.00; VAT included $3.00; Total $18.00":         true,
		"Subtotal $18.00; Coupon 10%; Shipping $2.00; Total $18.20": true,
		"Subtotal $18.00; Gift card $25.00; Total $0.00":            true,
		"Subtotal $18.00; Tax $1.80; Shipping $2.00; Total $22.80":  false,
		"Subtotal $14.00; Tax $1.40; Shipping $2.00; Total $17.40":  false,
	} {
		given := showing(strings.ReplaceAll(summary, "; ", "\n"), lines)
		for line := range strings.SplitSeq(summary, "; ") {
			at := strings.LastIndex(line, " ")
			given.Content.Values = append(given.Content.Values, page.Value{Label: line[:at], Text: line[at+1:]})
		}
		if got := suspected(t, "number", given); (len(got) == 0) != isSound {
			t.Errorf("%s: %q", summary, got)
		}
	}
}

func TestACountThatMayBeOfMoreThanShows(t *testing.T) {
	rows := table("Name|Room; Lamp|Office; Mug|Kitchen; Rug|Living")
	for text, want := range map[string][]string{
		"3 results": nil, "40 results": nil, "Total products\n4": nil, "1–3 of 40": nil,
		"4 results": {`The page says "4 results" and shows 3 rows`}, "1–4 of 40": {`The page says "1–4 of 40" and shows 3 rows`},
	} {
		if got := suspected(t, "number", showing(text, rows)); !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestACountOfSomethingElse(t *testing.T) {
	panel := table("Filter|Choice; Status|All; Type|All; Room|All")
	if got := suspected(t, "number", showing("20 results", panel), showing("2 results", panel)); got != nil {
		t.Errorf("the panel is taken for the results: %q", got)
	}
	if got := suspected(t, "number", showing("2 results", panel)); got == nil {
		t.Error("with nothing to speak against it, the count is not judged")
	}
}

// clicking gives the step after a click on a control, which has loaded its address.
func clicking(c page.Control, now check.Given) check.Given {
	shown := *now.Page
	shown.URL, shown.Document = c.Href, c.Href
	return check.Given{Action: page.Action{Kind: page.Click, On: c.Target()}, Page: &shown, Content: now.Content}
}

func link(id int, role, name, query string) page.Control {
	return page.Control{ID: id, Locator: page.Locator{Role: role, Name: name}, Href: "http://localhost/?" + query}
}

func TestAnOrderFromAMenu(t *testing.T) {
	for _, c := range []struct {
		choice, rows string
		isSound      bool
	}{
		{"Most issues", "a|9 open issues; b|4 open issues; c|0 open issues", true},
		{"Most issues", "a|4 open issues; b|9 open issues; c|0 open issues", true},
		{"Most issues", "a|0 open issues; b|4 open issues; c|9 open issues", false},
		{"Most stars", "a|0 open issues; b|4 open issues; c|9 open issues", true},
		{"Reverse alphabetically", "Rye|x; Fig|x; Date|x", true},
		{"Price: low to high", "a|$9; b|$4; c|$1", false},
	} {
		item, before := link(1, "menuitem", c.choice, "sort=1"), table("|; z|y; x|w")
		before.Box.Height = 100
		open := showing("", before)
		open.Page.Controls = []page.Control{item}
		if got := suspected(t, "sort", open, clicking(item, showing("", table("|; "+c.rows)))); (len(got) == 0) != c.isSound {
			t.Errorf("%s, %s: %q", c.choice, c.rows, got)
		}
	}
}

func TestAHeadingThatMarksAnotherColumn(t *testing.T) {
	for rows, isSound := range map[string]bool{
		"Price^|Stock; 1|50; 2|7; 3|90; 4|8; 5|70; 6|1; 7|30":  false,
		"Price^|Stock; 1|1; 2|7; 3|8; 4|30; 5|50; 6|70; 7|90":  true,
		"Price^|Stock^; 1|50; 2|7; 3|90; 4|8; 5|70; 6|1; 7|30": true,
	} {
		heading, before, now := link(1, "link", "Stock", "o=2"), table("Price|Stock; 7|1; 6|2; 5|3; 4|4; 3|5; 2|6; 1|7"), table(rows)
		before.Columns[1].Controls, now.Shape = []int{1}, before.Shape
		plain := showing("", before)
		plain.Page.Controls = []page.Control{heading}
		if got := suspected(t, "sort", plain, clicking(heading, showing("", now))); (len(got) == 0) != isSound {
			t.Errorf("%s: %q", rows, got)
		}
	}
}

func TestTwoTagsThatShowTheSameRows(t *testing.T) {
	tagged := func(text string) check.Given {
		given := showing(text, table("|; a|red; b|blue; c|red; d|blue; e|green"))
		for i, record := range given.Content.Lists[0].Records {
			tag := link(i+1, "link", record.Cells[1], "tag="+record.Cells[1])
			tag.Position = i / 2
			given.Page.Controls = append(given.Page.Controls, tag)
			given.Content.Lists[0].Records[i].Controls = []int{tag.ID}
		}
		return given
	}
	for text, isSound := range map[string]bool{"Tag blue": false, "Tag blue, in a panel that says more of it": true} {
		tags := tagged("").Page.Controls
		got := suspected(t, "filter", tagged(""), clicking(tags[0], tagged("Tag red")), clicking(tags[1], tagged(text)))
		if (len(got) == 0) != isSound {
			t.Errorf("%s: %q", text, got)
		}
	}
}

func TestAFilterThatWasTakenBackIsNotForgotten(t *testing.T) {
	whole, paid, next := link(1, "link", "All", "all"), link(2, "link", "Paid", "state=paid"), link(4, "link", "Next", "page=2")
	orders := func(rows string, controls ...page.Control) check.Given {
		given := showing(rows, table("Order|State; "+rows))
		given.Page.Controls = append([]page.Control{whole, paid}, controls...)
		return given
	}
	sent := link(3, "link", "Sent", "state=sent")
	first, second := orders("a|Paid; b|Sent; c|Paid", sent, next), clicking(next, orders("d|Sent; e|Sent", sent))
	if got := suspected(t, "filter", first, clicking(paid, orders("a|Paid; c|Paid", sent)), clicking(whole, first), second); len(got) > 0 {
		t.Errorf("after All: %q", got)
	}
	if got := suspected(t, "filter", first, clicking(paid, orders("a|Paid; c|Paid", sent, next)), second); len(got) != 1 {
		t.Errorf("with no All: %q", got)
	}
}

func TestARowMayHaveAFiltersValueInAnotherField(t *testing.T) {
	paid, sent := link(1, "link", "Paid", "state=paid"), link(2, "link", "Sent", "state=sent")
	orders := func(rows string) check.Given {
		given := showing(rows, table("Order|State|Remark; "+rows))
		given.Page.Controls = []page.Control{link(3, "link", "All", "all"), paid, sent}
		return given
	}
	for row, want := range map[string]int{"Rug|Sent|paid": 0, "Rug|Paid|sent": 1} {
		got := suspected(t, "filter", orders("Mug|Paid|x; Pot|Sent|y; Jar|Paid|z; "+row), clicking(paid, orders("Mug|Paid|x; Jar|Paid|z")))
		if len(got) != want {
			t.Errorf("%s: %q", row, got)
		}
	}
}

func TestTheNextPageMayHaveARowThatOnlyLooksLikeTheLast(t *testing.T) {
	for rows, isSound := range map[string]bool{"Dee|4; Eve|5; Fay|6; Gus|7": false, "Dee|4; Dee|5; Fay|6; Gus|7": true} {
		next := link(1, "link", "Next", "page=2")
		first, second := showing("", table("Name|Age; Al|1; Bo|2; Cy|3; Dee|4")), showing("", table("Name|Age; "+rows))
		first.Page.URL, first.Page.Controls = "http://localhost/?page=1", []page.Control{next}
		second.Page.Controls = []page.Control{link(1, "link", "Next", "page=3")}
		if got := suspected(t, "paging", first, clicking(next, second)); (len(got) == 0) != isSound {
			t.Errorf("%s: %q", rows, got)
		}
	}
}

func TestAFilterMayBeAboutCardsThatAreNoList(t *testing.T) {
	paid := link(2, "tab", "Paid", "")
	paid.Checked = true
	orders := func(cards string) check.Given {
		given := showing(cards, table("Order|State; a|Paid; b|Sent; c|Sent; d|Sent"))
		given.Page.Controls = []page.Control{link(1, "tab", "All", ""), paid, link(3, "tab", "Sent", "")}
		return given
	}
	const cards = "Mug is Paid\nPot is Sent\nJar is Sent"
	for after, want := range map[string]int{"Mug is Paid": 0, cards + "\nShowing Paid": 1} {
		if got := suspected(t, "filter", orders(cards), clicking(paid, orders(after))); len(got) != want {
			t.Errorf("%q: %q", after, got)
		}
	}
}
