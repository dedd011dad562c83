package playwright

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/urlshape"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// reproduce writes a finding's steps and then asserts that its symptom is
// absent. It reports false if it knows no assertion for that.
func (t *test) reproduce(finding journal.Finding) bool {
	symptom, steps := cmp.Or(finding.Symptom, &journal.Symptom{}), finding.Actions
	last := steps[len(steps)-1]
	for _, action := range steps[:len(steps)-1] {
		t.act(action)
	}
	if symptom.Kind == journal.DoesNothing && last.On.Locator != nil {
		t.line("const reacted = await reactions(%s);", t.locate(last.On))
		t.act(last)
		t.line(`await expect.poll(reacted, "the control does nothing").toBe(true);`)
		return true
	}
	if t.act(last); last.Kind == page.Type { // a page may answer only after a pause in the typing
		t.line(settle)
	}
	if finding.Conditions.SignedIn && !finding.AtPassword && last.On.Locator == nil {
		// No step has needed a control of the page, and a sign-in page in its place shows no symptom either.
		t.line(`await expect(page.locator("input[type=password]:visible"), "the login has expired").toHaveCount(0);`)
	}
	return t.expectAbsent(*symptom)
}

func (t *test) expectAbsent(symptom journal.Symptom) bool {
	text, element := quote(symptom.Text), "page.locator("+quote(cmp.Or(symptom.Selector, "body"))+")"
	request := "seen.requests(" + quote(symptom.Method) + ", " + pathPattern(symptom.URL) + ")"
	switch symptom.Kind {
	case journal.Throws:
		t.line("expect(seen.errors.filter(like(%s))).toEqual([]);", text)
	case journal.Logs:
		t.line("expect(seen.logs.filter(like(%s))).toEqual([]);", text)
	case journal.Answers, journal.RequestFails:
		t.line("expect(%s.filter(({ failure }) => failure).map(({ url, failure }) => `${url}: ${failure}`)).toEqual([]);", request)
	case journal.AnswerHolds:
		t.line("for (const { response } of %s) expect(await response.text()).not.toContain(%s);", request, text)
	case journal.AnswersSlowly:
		t.line("for (const { took } of %s) expect(took ?? Infinity).toBeLessThan(%d);", request, symptom.LimitMS)
	case journal.Sends:
		t.line("expect(%s.map(({ url }) => new URL(url).pathname)).not.toContain(%s);", request, quote(pathOf(symptom.URL)))
	case journal.SendsTwice:
		t.line("expect(%s).toHaveLength(1);", request)
	case journal.Omits:
		t.line("expect(%s.map(({ url, body }) => url + body).join().toLowerCase()).toContain(%s);", request, text)
	case journal.Crashes:
		t.line("expect(await page.evaluate(() => true)).toBe(true);")
	case journal.Blank:
		t.line(`await expect(page.locator("body")).toHaveText(/\S/, { useInnerText: true });`)
	case journal.Shows:
		t.expectHidden(symptom, element, text)
	case journal.Lacks:
		t.line("await expect(%s.filter({ hasText: %s, visible: true })).not.toHaveCount(0);", element, text)
	case journal.FieldLacks:
		t.line(`expect((await page.locator("input, textarea, select, [role=combobox]").evaluateAll((all) => all.map((field) `+
			`=> field.selectedOptions?.[0]?.text ?? (field.value || field.parentElement.parentElement.innerText)))).join()).toContain(%s);`, text)
	case journal.FieldHolds:
		t.line("await expect(%s).not.toHaveValue(%s);", t.locate(page.Target{Locator: symptom.Locator}), text)
	case journal.OutOfOrder:
		first, second, _ := strings.Cut(symptom.Text, "\n")
		t.line("const [first, second] = [%s, %s].map(((shown) => (text) => shown.search(token(text)))(await %s.innerText()));",
			quote(first), quote(second), element)
		t.line("expect(first >= 0 && first < second).toBe(false);")
	case journal.BrokenImage:
		t.line("expect(await %s.evaluateAll((images) => images.filter((image) "+
			"=> !image.naturalWidth).map((image) => image.src))).toEqual([]);", element)
	case journal.Covered:
		t.line("await %s.click({ trial: true, timeout: 5000 });", element)
	case journal.Clipped:
		t.line("expect(await %s.evaluate((element) => element.scrollWidth - element.clientWidth)).toBeLessThanOrEqual(1);", element)
	case journal.ScrollsAcross:
		t.line("expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(page.viewportSize().width + 1);")
	case journal.Unnamed:
		t.line(`await expect(%s).toHaveAccessibleName(/[\p{L}\p{N}]/u);`, element)
	case journal.Unfocusable:
		t.line("expect(await %s.evaluateAll((all) => all.filter((element) => element.tabIndex < 0).length)).toBe(0);", element)
	case journal.BreaksRule:
		t.line("expect(await violations(page, %s, %s)).toEqual([]);", text, quote(symptom.Selector))
	default:
		return false
	}
	return true
}

func (t *test) expectHidden(symptom journal.Symptom, element, text string) {
	switch {
	case symptom.Property == "title" && symptom.Selector == "":
		t.line("expect(await page.title()).not.toContain(%s);", text)
	case symptom.Property == "href" && strings.HasPrefix(symptom.Text, "#"):
		// Either the link or its target may be mended.
		t.line("expect(await %s.evaluateAll((links, hash) => links.some((link) => decodeURI(link.hash) "+
			"=== hash && !document.getElementById(hash.slice(1))), %s)).toBe(false);", element, text)
	case symptom.Property != "":
		t.line("expect((await %s.evaluateAll((all, key) => all.map((element) => element[key] ?? element.getAttribute(key)), "+
			"%s)).join()).not.toContain(%s);", element, quote(symptom.Property), text)
	case symptom.Text == "":
		t.line("await expect(%s.filter({ visible: true })).toHaveCount(0);", element)
	default:
		t.line("await expect.poll(async () => (await %s.filter({ visible: true }).allInnerTexts()).join()).not.toMatch(token(%s));",
			element, text)
	}
}

func pathOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return u.EscapedPath()
	}
	return address
}

// pathPattern is an expression for the address's path with any ids, since a test's steps make records of their own.
func pathPattern(address string) string {
	parts := strings.Split(pathOf(address), "/")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
		if strings.HasPrefix(urlshape.Of("/"+part), "/:id") || redact.HasMark(part) {
			parts[i] = "[^/]+"
		}
	}
	return "new RegExp(" + quote("^"+strings.Join(parts, "/")+"$") + ")"
}

// expectEnding asserts that a task ends on the page on which it did.
func (t *test) expectEnding(last journal.Step) {
	path, _, _ := strings.Cut(strings.SplitN(urlshape.Of(last.URL), "#", 2)[0], "?")
	if strings.Contains(path, ":id") {
		t.line("await expect(page).toHaveURL((url) => new RegExp(%s).test(url.pathname));",
			quote("^"+strings.ReplaceAll(regexp.QuoteMeta(path), ":id", "[^/]+")+"$"))
	} else {
		t.line("await expect(page).toHaveURL((url) => url.pathname === %s);", quote(pathOf(last.URL)))
	}
	if last.Title != "" && !strings.ContainsAny(last.Title, "0123456789…{") {
		t.line("await expect(page).toHaveTitle(%s);", quote(last.Title))
	}
}
