package playwright

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/browser"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/page"
)

const settle = "page = await seen.settled(page);"

// act writes the lines that do an action.
func (t *test) act(action page.Action) {
	if action.IsTour() {
		if action.Text == page.Through {
			t.line("await scrollUntil(page, seen, () => false);")
		}
		return
	}
	on := t.locate(action.On)
	switch action.Kind {
	case page.Navigate:
		t.line("await page.goto(%s);", t.address(action.Text))
	case page.Click:
		t.press(on, action.On)
	case page.DoubleClick:
		t.line("await %s.dblclick();", on)
	case page.RightClick:
		t.line(`await %s.click({ button: "right" });`, on)
	case page.LongPress:
		t.line("await %s.click({ delay: 1000 });", on)
	case page.Hover, page.Check, page.Uncheck:
		t.line("await %s.%s();", on, action.Kind)
	case page.Type:
		if handle := action.On.Handle; handle != nil && handle.Segments != "" {
			action.Text = page.DateAs(action.Text, handle.Segments)
		}
		t.line("await enter(%s, %s);", on, typed(action.Text))
	case page.Select:
		t.line("await choose(%s, %s);", on, quote(action.Text))
	case page.Key:
		t.line("await %s.press(%s);", cmp.Or(on, "page.keyboard"), quote(browser.KeyName(action.Text)))
	case page.Scroll:
		t.line("await scroll(%s, %s);", cmp.Or(on, `page.locator(":root")`), quote(action.Text))
	case page.Wheel:
		t.line("await %s.hover();", cmp.Or(on, `page.locator("body")`))
		turn, _ := browser.WheelTurn(action.Text)
		t.line("await page.mouse.wheel(%.0f, %.0f);", turn.X, turn.Y)
	case page.Drag:
		switch to := t.locate(action.To); {
		case to == "":
			t.line("await dragBy(%s, %.0f, %.0f);", on, action.By.X, action.By.Y)
		case action.On.Locator == nil || action.To.Locator == nil:
			t.line("await dragOnto(%s, %s);", on, to)
		default:
			t.line("await %s.dragTo(%s, { steps: 8 });", on, to)
		}
	case page.Upload:
		if action.Text != "" {
			t.comment("The run uploaded %s from its workspace; a sample stands in for it here.", action.Text)
		}
		t.line("await upload(%s);", on)
	case page.Back:
		t.line("await page.goBack();")
	case page.Forward:
		t.line("await page.goForward();")
	case page.FailRead:
		if action.Text == "" {
			t.line("page.letOut(500);")
			break
		}
		t.line("await page.route((url) => url.pathname === %s, (route) => route.fulfill({ status: 500, body: \"Internal Server Error\" }));",
			quote(action.Text))
		t.line("await page.reload();")
	case page.DelayRead:
		if action.Text == "" {
			t.line("page.letOut();")
		} else {
			t.line("page.letOut = await delayNext(page, %s);", quote(action.Text))
		}
	case page.Translate:
		t.line("await translate(page);")
	case page.Reload:
		if action.Text != "" {
			t.line(`await (page.zones ??= await page.context().newCDPSession(page)).send("Emulation.setTimezoneOverride", { timezoneId: %s });`,
				quote(action.Text))
		}
		t.line("await page.reload();")
	case page.TurnBack:
		if on == "" {
			t.line(`await page.goto(%s, { waitUntil: "commit" });`, t.address(action.Text))
		} else {
			t.line("await %s.click();", on)
		}
		t.line("await page.goBack();")
	case page.SwitchTab:
		t.line("page = page.context().pages()[Number(%s) - 1];", quote(action.Text))
	case page.Wait:
		t.line("page = await seen.settled(page, { timers: 5000 });") // the longest that peruse runs out
		return
	}
	if action.Kind != page.Type && action.Kind != page.SwitchTab {
		t.line(settle)
	}
}

func (t *test) press(on string, target page.Target) {
	switch {
	case t.device.Input == page.Touch:
		t.line("await %s.tap();", on)
	case target.Locator != nil && target.Locator.Role == page.RoleFile:
		t.line("await upload(%s);", on)
	default:
		t.line("await %s.click();", on)
	}
}

// address is an address as an expression, relative to the app's if it can be.
func (t *test) address(address string) string {
	if path, found := strings.CutPrefix(address, t.origin+"/"); found && !strings.HasPrefix(path, "/") {
		address = "/" + path
	}
	if strings.Contains(address, redact.Mark) {
		// With a false token the page would be another, and the test would pass for no reason.
		t.unfinished = true
		t.comment("Put a valid token in place of %s.", redact.Mark)
	}
	return withSecrets(address, "encodeURIComponent(secret(%s))")
}

// typed is text as an expression, with each secret read from the environment.
func typed(text string) string { return withSecrets(text, "secret(%s)") }

func withSecrets(text, format string) string {
	var parts []string
	for _, piece := range redact.Split(text) {
		if piece.Secret != "" {
			parts = append(parts, fmt.Sprintf(format, quote(piece.Secret)))
		} else {
			parts = append(parts, quote(piece.Text))
		}
	}
	return cmp.Or(strings.Join(parts, " + "), `""`)
}

var (
	inFrame      = regexp.MustCompile(`(?:^| in )frame(?: (".*"))?$`)
	guessedRoles = []string{page.RoleClickable, page.RoleDraggable,
		page.RolePane, page.RoleCanvas, page.RoleFile, page.RoleMedia, page.RoleItem}
)

// locate gives the locator of a target's control or point, or "". It goes by role and
// name wherever the control has them.
func (t *test) locate(target page.Target) string {
	l := target.Locator
	if l == nil && target.Point != nil {
		return fmt.Sprintf("spot(page, %.0f, %.0f)", target.Point.X, target.Point.Y)
	}
	if l == nil {
		return ""
	}
	root := "page"
	if frame := inFrame.FindStringSubmatch(l.Container); frame != nil {
		root = `page.locator("iframe:visible").first().contentFrame()`
		if frame[1] != "" {
			root = fmt.Sprintf("frameNamed(page, %s)", quote(strings.Trim(frame[1], `"`)))
		}
	}
	// Steps that were never replayed have no handles.
	handle := cmp.Or(target.Handle,
		&page.Handle{ByRole: l.Name != "" && !slices.Contains(guessedRoles, l.Role), Decorated: true, Index: l.Position, Among: 2})
	nth := ""
	if handle.Among > 1 {
		nth = fmt.Sprintf(".nth(%d)", handle.Index)
	}
	name := quote(cmp.Or(handle.Name, l.Name))
	switch {
	case handle.Leads:
		name = "startingWith(" + name + ")"
	case handle.Decorated || target.Row != "":
		name = "words(" + name + ")"
	default:
		name += ", exact: true"
	}
	byRole := fmt.Sprintf("%s.getByRole(%s, { name: %s })", root, quote(cmp.Or(handle.Role, l.Role)), name)
	switch {
	case handle.ByRole && handle.Role == "group": // of a field's parts
		return byRole + nth + `.locator("[role=spinbutton], input").first()`
	case handle.ByRole && target.Row != "":
		return fmt.Sprintf("(await inRow(%s, %s))", byRole, typed(target.Row))
	case handle.ByRole:
		return byRole + nth
	case handle.Selector != "":
		t.comment("%s has no accessible role and name to find it by.", l)
		return fmt.Sprintf("%s.locator(%s)", root, quote(handle.Selector))
	case l.Name != "":
		return fmt.Sprintf("%s.getByText(%s, { exact: true })%s", root, quote(l.Name), nth)
	}
	return fmt.Sprintf("%s.getByRole(%s, { name: words(\"\") })%s", root, quote(l.Role), nth)
}
