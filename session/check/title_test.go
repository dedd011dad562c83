package check_test

import (
	"testing"

	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/check"
	"github.com/peruse/peruse/session/journal"
)

func TestATitleSaysWhatWasDoneAndWhatWentWrong(t *testing.T) {
	after := func(kind page.ActionKind, on page.Locator, text string) []page.Action {
		return []page.Action{{Kind: page.Navigate}, {Kind: kind, On: page.Target{Locator: &on}, Text: text}, {Kind: page.Wait}}
	}
	const thrown, utility = "Uncaught TypeError: Cannot read properties of null (reading 'width')", "button.inline-flex.items-center"
	stock, unnamed := after(page.Click, page.Locator{Role: "button", Name: "Check stock"}, ""), after(page.Click, page.Locator{Role: "button"}, "")
	failed := func(address string) *journal.Symptom {
		return &journal.Symptom{Kind: journal.Answers, URL: address, Status: 500}
	}
	for want, finding := range map[string]journal.Finding{
		`"Check stock" crashes on the product page`: {Kind: "exception", Message: thrown, URL: "/products/oak-stool", Actions: stock},
		`Choosing "Express" in "Speed" crashes on the page /shop/cart/edit: No rate`: {Kind: "exception", Message: "Uncaught Error: No rate", URL: "/shop/cart/edit?a=1",
			Symptom: &journal.Symptom{Text: "No rate"}, Actions: after(page.Select, page.Locator{Name: "Speed"}, "Express")},
		"A script crashes as the home page opens: x is not defined":     {Kind: "exception", URL: "/index.html", Symptom: &journal.Symptom{Text: "x is not defined"}},
		`"Check stock" ends in a server error (500) on the status page`: {Kind: "http", URL: "/#/status/7", Actions: stock, Symptom: failed("/api/stock")},
		"The orders page fails with a server error (500)":               {Kind: "http", URL: "/orders", Symptom: failed("/orders")},
		"The orders page gets a server error (500) from /api/orders":    {Kind: "http", URL: "/orders", Symptom: failed("/api/orders?page=1")},
		`The button beside "Lamp" does nothing on the cart page`: {Kind: "dead-control", Message: "Nothing happens on a click on button", URL: "/cart",
			Actions: unnamed, Subject: `the button beside "Lamp"`},
		`The help page is blank after a click on "Check stock"`: {Kind: "blank", URL: "/help", Actions: stock},
		"Buttons must have discernible text: the button with the trash icon": {Kind: "a11y", Message: "Buttons must have discernible text: " + utility,
			Element: utility, Subject: "the button with the trash icon"},
		`Some rule: the link "Home"`:   {Kind: "a11y", Message: "Some rule: " + utility[:12] + "…", Element: utility, Subject: `the link "Home"`},
		`The cart page shows NaN: "x"`: {Kind: "content", Message: `The page shows NaN: "x"`, URL: "/cart"},
		"the debug panel is showing":   {Kind: "invariant", Message: "the debug panel is showing", URL: "/cart", Actions: stock},
	} {
		if got := check.Title(finding); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
