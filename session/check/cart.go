package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/session/plan"
)

func cartCheck() *Check {
	return &Check{
		Kind: "number", Patience: glancePatience, Remembers: true, Page: onChange(judgeCounter), Probes: onContent(proposeShopping),
		Doc: "A cart's counter goes up by one for the first item, and by another amount for the second. Major.",
	}
}

var (
	saysCart = lazyregexp.New(`(?i)\b(cart|basket|bag|warenkorb|panier|carrito|carrello)\b|购物车|カート`)
	saysAdd  = lazyregexp.New(`(?i)^\W*(add|in den|ajouter|añadir|agregar|aggiungi)\b|加入|追加`)
)

func addsToCart(c page.Control) bool {
	return saysAdd.MatchString(c.Name) && saysCart.MatchString(c.Name+" "+c.Icon)
}

// cartOn gives the control that opens the cart, and the number on it, which is 0 without one.
func cartOn(shown *page.Page) (cart page.Control, count int) {
	carts := page.Where(shown.Controls, func(c page.Control) bool {
		return isUsable(c) && len(c.Name) < 30 &&
			saysCart.MatchString(c.Name+" "+c.Icon+" "+c.Hints+" "+pathOf(c.Href)) && !saysAdd.MatchString(c.Name)
	})
	if len(carts) == 0 {
		return cart, 0
	}
	if numbers := page.NumbersIn(carts[0].Name); len(numbers) == 1 && !hasCurrency(carts[0].Name) {
		count, _ = strconv.Atoi(numbers[0]) // no count has a separator
	}
	return carts[0], count
}

func judgeCounter(p *Pass, c change) {
	if len(c.history) == 0 || !addsToCart(c.Operated) || len(c.Events) > 0 || !c.stayed() {
		return
	}
	first := c.history[len(c.history)-1]
	if !addsToCart(first.Operated) || first.Operated.Locator == c.Operated.Locator || !first.stayed() {
		return
	}
	_, none := cartOn(first.Before)
	_, one := cartOn(c.Before)
	switch cart, two := cartOn(p.Page); {
	case none != 0 || one != 1 || cart.ID == 0 || takesItBack.MatchString(strings.Join(c.Page.Notices, " ")) || c.showsDialog():
	case two == 2:
		p.Uphold("counter")
	case two > 2 && !slices.ContainsFunc(c.history, func(s Step) bool { return s.Action.Kind == page.Type }),
		c.Before.Traces != c.Page.Traces, len(c.Page.Notices) > 0:
		p.Report(Report{
			Cause: []string{"counter"}, Severity: journal.Major, Box: &cart.Box,
			Title:    fmt.Sprintf("The cart says %d after two items were added", two),
			Evidence: fmt.Sprintf("Expected: 2, since the first made it 1.\nGot: %s", cart.Name),
			Symptom:  &journal.Symptom{Kind: journal.Lacks, Text: strings.Replace(cart.Name, strconv.Itoa(two), "2", 1)},
		})
	}
}

// proposeShopping fills a cart with three lines, one of them twice, so that its sums can be wrong.
func proposeShopping(p *Pass, _ *page.Content) []plan.Probe {
	adds := page.Where(p.Page.Controls, func(c page.Control) bool { return isUsable(c) && addsToCart(c) && c.Submits == "" })
	if len(adds) < 3 {
		return nil
	}
	actions := []page.Action{click(adds[0]), click(adds[1]), click(adds[1]), click(adds[2])}
	return []plan.Probe{{Key: "cart", Why: "to see that a cart adds up", Run: func(d plan.Driver) (err error) {
		var step page.Step
		for _, action := range actions {
			if step, err = doAll(d, action); err != nil || step.Has(page.Event.IsHeld) {
				return err
			}
		}
		if cart, _ := cartOn(step.Page); cart.ID != 0 {
			_, err = doAll(d, click(cart))
		}
		return err
	}}}
}
