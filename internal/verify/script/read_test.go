package script

import (
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/page"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// reading words what was read. What is left for a model shows as do(...), find(...) or unsure(...).
func reading(instructions string) string {
	var steps []string
	for _, step := range Read(instructions).Steps() {
		text := step.String()
		if step.Action == nil && step.Check == nil {
			text = []string{"unsure", "do", "find"}[step.Intent] + "(" + text + ")"
		}
		steps = append(steps, text)
	}
	return strings.Join(steps, "; ")
}

func TestRead(t *testing.T) {
	for _, c := range [][2]string{
		{`Click "Save". Expect "Saved".`, `click "Save"; expect "Saved"`},
		{`1. Click Save 	and verify that 'Saved' is shown.`, `click "Save"; expect "Saved"`},
		{"# Title\n\nSteps:\n- type “Ada” into the Name field\n- press Enter\n\nExpected:\n- `Hi, Ada. Bye` appears", `type "Ada" into field "Name"; press key "Enter"; expect "Hi, Ada. Bye"`},
		{"Type \"Buy\nmilk\" into the\nTitle field, then press\nthe \"Add\" button", ``},
		{`Type "a" into "A" and "b" into "B"`, `type "a" into "A"; type "b" into "B"`},
		{`Fill in "Email" with ada@shop.test and enter {{PASSWORD}} as the password.`, `type "ada@shop.test" into "Email"; type "{{PASSWORD}}" into "password"`},
		{`Go to http://localhost:3000/cart?x=1. The URL should be /cart.`, `go to "/cart?x=1"; expect url "/cart"`},
		{`Click Sign in; I should be redirected to /home`, `click "Sign in"; expect url "/home"`},
		{`Click "Delete" in the row "Milk" -> "Milk" is gone from the list`, `click "Delete" in row "Milk"; expect no "Milk" in list`},
		{`Click "+" twice. The total increases by $4.50.`, `click "+"; click "+"; expect "total" rises by $4.50`},
		{`Clicking "Save" shows "Saved"`, `click "Save"; expect "Saved"`},
		{`When I click "Save", I should see "Saved" but not "Error".`, `click "Save"; expect "Saved"; expect no "Error"`},
		{`"Saved" appears after clicking "Save"`, `click "Save"; expect "Saved"`},
		{`Click "Save" to see "Saved"`, `click "Save"; expect "Saved"`},
		{`Check "Terms". Check that the "Pay" button is enabled.`, `check "Terms"; expect button "Pay" is not disabled`},
		{`Check "Saved" appears`, `expect "Saved"`},
		{`Check the total`, `find(Check the total)`},
		{`The row "Milk" shows "2" and does not contain "3".`, `expect "2" in row "Milk"; expect no "3" in row "Milk"`},
		{`The cart shows "A", "B" and "C".`, `expect "A" and "B" and "C" in "cart"`},
		{`Expect "A", "B" and "C" in that order`, `expect "A" before "B" before "C"`},
		{`"A" comes after "B"`, `expect "B" before "A"`},
		{`There should be three rows in the table`, `expect 3 rows in table`},
		{`The list has at least 2 items`, `expect at least 2 items in list`},
		{`"Milk" appears only once`, `expect "Milk" 1 times`},
		{`The Name field still contains "Ada"`, `expect still field "Name" holds "Ada"`},
		{`The search box is empty and the dialog closes`, `expect field is empty; expect no dialog`},
		{`An error message is shown`, `expect error`},
		{`There are no errors`, `expect no error`},
		{`The total is $12.50.`, `expect "$12.50" in "total"`},
		{`The page title is "Cart"`, `expect title "Cart"`},
		{`"a.csv" is downloaded`, `expect download "a.csv"`},
		{`POST /api/notes returns 201`, `expect request POST "/api/notes" answered 201`},
		{`Wait for "Done"`, `expect "Done"`},
		{`Wait for 2 seconds`, `wait 2 seconds`},
		{`Verify that a user can add a todo "Milk" and that it appears in the list.`, `do(add a todo "Milk"); expect "Milk" in list`},
		{`Add "Milk". Expect "Milk". It is still there after a reload.`, `do(add "Milk"); expect "Milk"; reload; expect still "Milk"`},
		{`Sign in with the name "a" and the password "b", and the banner turns green`, `do(sign in with the name "a" and the password "b"); find(the banner turns green)`},
		{`Given I am on /cart, change the display name to "Ada", confirm the dialog and expect Saved`, `go to "/cart"; type "Ada" into "display name"; confirm; expect "Saved"`},
		{`The cart count increases to 1`, `expect "1" in "cart count"`},
		{`The cart count increases by 1`, `expect "cart count" rises by 1`},
		{`Snooze the first mail`, `unsure(Snooze the first mail)`},
		{`Order total is wrong`, `find(Order total is wrong)`},
		{`Open the customer "Acme"`, `open the customer "Acme"`},
		{`Open order "1042", then view the "Acme" customer`, `open the order "1042"; open the customer "Acme"`},
		{`Open the "Billing" tab`, `click tab "Billing"`},
		{`Open a ticket "Help"`, `do(open a ticket "Help")`},
		{`Click the "Price" column header. The rows are in ascending order.`, `click columnheader "Price"; expect column "Price" in ascending order`},
		{`Sort by price and check that prices are sorted from high to low`, `click columnheader "price"; expect column "prices" in descending order`},
		{`The orders are sorted by "Date", newest first`, `expect column "Date" in descending order`},
		{`The table should be in alphabetical order by Name`, `expect column "Name" in ascending order`},
		{`The "Price" column is still sorted`, `expect still column "Price" is sorted`},
		{`Expect the "Price" column header`, `expect "Price" in header`},
		{`Click on the Price column header again. Click Try again.`, `click columnheader "Price"; click "Try again"`},
		{`The total adds up`, `expect "total" adds up`},
		{`The line totals add up to the "Subtotal"`, `expect "Subtotal" adds up`},
		{`The "Hours" column adds up to 40`, `expect column "Hours" adds up to "40"`},
		{`"Total" equals the sum of the Amount column`, `expect column "Amount" adds up to "Total"`},
		{`The table is in ascending order`, `find(The table is in ascending order)`},
		{`"Price" is not in ascending order`, `find("Price" is not in ascending order)`},
		{`The first total adds up`, `find(The first total adds up)`},
		// Each of these could be misread as something weaker.
		{`Expect no "A" and "B"`, `find(Expect no "A" and "B")`},
		{`Expect "A" or "B"`, `find(Expect "A" or "B")`},
		{`Expect no "A" or "B"`, `expect no "A" or "B"`},
		{`"A" is not gone`, `find("A" is not gone)`},
		{`The first row shows "A"`, `find(The first row shows "A")`},
		{`Expect only "A"`, `find(Expect only "A")`},
		{`"Saved" shows within 2 seconds`, `find("Saved" shows within 2 seconds)`},
		{`Expect "Saved" and an email is sent`, `expect "Saved"; find(an email is sent)`},
	} {
		if got := reading(c[0]); c[1] != "" && got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		} else if c[1] == "" && got != reading(strings.ReplaceAll(c[0], "\n", " ")) {
			t.Errorf("%s\nreads otherwise than on one line: %s", c[0], got)
		}
	}
}

func anyStep(t *rapid.T) Step {
	text := rapid.OneOf(rapid.StringN(1, 12, -1), rapid.SampledFrom([]string{"not in", `a "b", and c.`, "it's", "{{KEY}}", "/a", "Enter"}))
	place := rapid.Custom(func(t *rapid.T) Place {
		name := rapid.OneOf(text, rapid.Just("")).Draw(t, "place")
		kind := rapid.SampledFrom([]string{"", "row", "dialog", "list", "heading"}).Draw(t, "kind")
		return Place{kind, name, kind == "row" && name != "" && rapid.Bool().Draw(t, "containing")}
	})
	on := Target{Role: rapid.SampledFrom([]string{"button", "link", "checkbox", "field", "clickable", "tab"}).Draw(t, "role"), Nth: rapid.IntRange(-1, 3).Draw(t, "nth")}
	on.Name, on.In = rapid.OneOf(text, rapid.Just("")).Draw(t, "name"), place.Draw(t, "in")
	one, two, in, not := []string{text.Draw(t, "a")}, []string{text.Draw(t, "b"), text.Draw(t, "c")}, place.Draw(t, "within"), rapid.Bool().Draw(t, "not")
	if rapid.Bool().Draw(t, "acts") {
		return Step{Action: new(rapid.SampledFrom([]Action{
			{Kind: page.Click, On: on}, {Kind: page.DoubleClick, On: on}, {Kind: page.Hover, On: on}, {Kind: page.Check, On: on},
			{Kind: page.Uncheck, On: on}, {Kind: page.Type, On: on, Text: one[0]}, {Kind: page.Select, On: on, Text: one[0]},
			{Kind: page.Key, On: on, Text: one[0]}, {Kind: page.Drag, On: on, To: on}, {Kind: page.Upload, On: on},
			{Kind: page.Click, On: Target{Role: "button", Icon: one[0], In: in}}, {Kind: page.Scroll, Text: "down"},
			{Kind: Open, Text: "customer", On: Target{Name: one[0]}}, {Kind: page.Click, On: Target{Role: ColumnHeader, Name: one[0]}},
			{Kind: page.Navigate, Text: "/a?b=c"}, {Kind: page.Back}, {Kind: Confirm}, {Kind: page.Reload}, {Kind: page.Wait}, {Kind: page.SwitchTab, Text: "2"},
		}).Draw(t, "action"))}
	}
	field := on
	field.Role = "field"
	check := rapid.SampledFrom([]Check{
		{Kind: Text, Texts: one, In: in, Not: not}, {Kind: Text, Texts: two, In: in, Not: not}, {Kind: Typed, In: in, Not: not}, {Kind: Order, Texts: two, In: in},
		{Kind: Count, Number: "3", Noun: "rows", Relation: "at most", In: in}, {Kind: Count, Number: "1", Texts: one, In: in},
		{Kind: Change, Texts: one, Relation: "falls", Number: "$2.50", In: in}, {Kind: URL, Texts: one, Not: not}, {Kind: URL, Texts: one, Relation: "contains", Not: not},
		{Kind: Sorted, Texts: one}, {Kind: Sorted, Texts: one, Relation: "descending"}, {Kind: Sum, Texts: one}, {Kind: Sum, Texts: two},
		{Kind: Title, Texts: one, Not: not}, {Kind: Exists, On: on, Not: not}, {Kind: State, On: on, Relation: "disabled", Not: not},
		{Kind: State, On: field, Relation: "empty", Not: not}, {Kind: Value, On: field, Texts: one, Not: not}, {Kind: Dialog, Not: not},
		{Kind: Error, In: in, Not: not}, {Kind: Message, In: in, Not: not}, {Kind: Download, Not: not}, {Kind: Download, Texts: one, Not: not},
		{Kind: Request, Noun: "PUT", Texts: one, Number: "204", Not: not},
	}).Draw(t, "check")
	check.Still = rapid.Bool().Draw(t, "still")
	return Step{Check: &check}
}

func TestAStepReadsBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			want := anyStep(t)
			got, ok := Line(want.String())
			if got.Words = ""; !ok || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\nread as %s (%t)\n%+v %+v", want, got, ok, got.Action, got.Check)
			}
		}
	})
}

func TestNoLiteralIsLost(t *testing.T) {
	words := strings.Fields(`click type expect check the a not no and then but , . into in row list button is shows after when reload it still 3 "A" "B" 'C' /d`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			instructions := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 10).Draw(t, "words"), " ")
			spelled, _ := Literals(instructions)
			for _, literal := range spelled {
				if got := reading(instructions); !strings.Contains(got, literal) {
					t.Fatalf("%s\nread as %s", instructions, got)
				}
			}
		}
	})
}

func TestParse(t *testing.T) {
	const instructions = `Click "Save". Expect "Saved" and no error.`
	file := Read(instructions).String()
	for _, saved := range []string{file, strings.ReplaceAll(file, "\n", " \r\n\r\n"), strings.ReplaceAll(file, "\nexpect", "\n\tExpect")} {
		got, err := Parse(saved)
		if err != nil || got.String() != file || !got.IsFor("* Click  \"Save\".\r\n* Expect \"Saved\" and no error.") || got.IsFor(`Click "Save".`) {
			t.Errorf("%q gave %v, %v", saved, got, err)
		}
	}
	for damaged, want := range map[string]string{
		"":                                       "holds no script",
		"# Notes\nBuy milk":                      "is not a script",
		strings.Replace(file, " 1\n", " 2\n", 1): "upgrade peruse",
		file + "<<<<<<< HEAD":                    "in line 10",
		strings.TrimSuffix(file, "expect no error\n"): "lacks a step",
	} {
		if _, err := Parse(damaged); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", damaged, err, want)
		}
	}
}
