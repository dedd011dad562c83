package fact_test

import (
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/verify/fact"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/page"
)

// listed makes a table of "A|B; 1|2", and values of the pairs "Label=Text" after it.
func listed(table string) *page.Content {
	content, rows := &page.Content{Lists: []page.List{{Kind: page.Table}}}, strings.Split(table, "; ")
	list := &content.Lists[0]
	for name := range strings.SplitSeq(rows[0], "|") {
		list.Columns = append(list.Columns, page.Column{Name: name})
	}
	for _, row := range rows[1:] {
		if label, text, isValue := strings.Cut(row, "="); isValue {
			content.Values = append(content.Values, page.Value{Label: label, Text: text})
		} else {
			list.Records = append(list.Records, page.Record{Title: strings.Split(row, "|")[0], Cells: strings.Split(row, "|")})
		}
	}
	return content
}

func TestOrdersAndSums(t *testing.T) {
	const cart = "Item|Qty|Price; Pen|2|$3.00; Ink|1|$4.00; "
	for _, c := range []struct {
		say, table string
		want       fact.Truth
	}{
		{`"N" in ascending order`, "N; $9; $20; $100", fact.Yes},
		{`"N" in ascending order`, "N; $100; $20; $9", fact.No},
		{`"N" in descending order`, "N; Mar 1, 2030; Feb 2, 2030; Dec 9, 2029", fact.Yes},
		{`"N" in ascending order`, "N; 5; 5; 5", fact.Unknown},
		{`"N" in ascending order`, "N; Zed Adams; Amy Brown; Max Cole", fact.Unknown},
		{`"N" in ascending order`, "N; Low; Low; Medium; High", fact.Unknown},
		{`"M" in ascending order`, "N; 1; 2", fact.Unknown},
		{`price in ascending order`, "|; Pen|$3; Ink|$2", fact.No},
		{`total adds up`, cart + "Total=$10.00", fact.Yes},
		{`total adds up`, cart + "Total=$7.00", fact.No},
		{`total adds up`, cart + "Total=$10.10", fact.No},
		{`total adds up`, cart + "Tax=$1.00; Total=$11.00", fact.Unknown},
		{`total adds up`, cart + "Subtotal=$10.00; Shipping=$5.00; Discount=$1.00; Total=$14.00", fact.Yes},
		{`total adds up`, cart + "Subtotal=$10.00; Shipping=$5.00; Total=$10.00", fact.No},
		{`total adds up`, cart + "Subtotal=$10.00; Discount=-$1.00; Total=$10.00", fact.Unknown},
		{`total adds up`, cart + "Subtotal=$9.00; Total=$9.00", fact.No},
		{`total adds up`, cart + "Fee=$1", fact.Unknown},
		{`"Qty" column adds up to 3`, cart + "Total=$10.00", fact.Yes},
		{`"Qty" column adds up to 4`, cart + "Total=$10.00", fact.No},
	} {
		step, ok := script.Line("expect " + c.say)
		if !ok {
			t.Fatalf("%s is no check", c.say)
		}
		shown := &page.Page{Text: strings.ReplaceAll(c.table, "=", " ")}
		scene := new(fact.Scene).Next(shown, &page.Part{Text: shown.Text}, nil, nil, false)
		scene.Content = listed(c.table)
		if got := (fact.Stage{First: scene}).Read(*step.Check, scene); got.Truth != c.want {
			t.Errorf("%s on %s: got %v (%s), want %v", c.say, c.table, got.Truth, got.Evidence, c.want)
		}
	}
}
