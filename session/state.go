package session

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/session/urlshape"
)

// stateOf is equal for pages that offer the same kinds of thing to do. Clocks,
// counters and the rows of a list make no new state; an open dialog or menu does.
func stateOf(page *browser.Page) string {
	parts := []string{urlshape.Of(page.URL)}
	for _, control := range page.Controls {
		parts = append(parts, control.Role+" "+control.Shape)
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(parts), "\n")))
	return hex.EncodeToString(sum[:6])
}

// differs reports whether a person could tell two observations of one document apart.
func differs(before, after *browser.Page) bool {
	sameControl := func(a, b browser.Control) bool {
		return a.Locator == b.Locator && a.Value == b.Value && a.Checked == b.Checked && a.Expanded == b.Expanded &&
			a.Disabled == b.Disabled && a.Box == b.Box
	}
	return before.Text != after.Text || before.URL != after.URL || before.Above != after.Above || len(after.Notices) > 0 ||
		len(before.Tabs) != len(after.Tabs) || !slices.EqualFunc(before.Controls, after.Controls, sameControl)
}
