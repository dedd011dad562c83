// Package playwright writes a run's findings and its completed task as Playwright tests.
package playwright

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/guard"
	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/journal"
)

// Device is the browser that a test needs.
type Device struct {
	Viewport page.Size
	page.Emulation
	// Login is nil for a guest.
	Login *journal.SignIn
}

// Spec is a test file in the making.
type Spec struct {
	// FileName is a name that Playwright takes for that of a test file.
	FileName string
	// Origin is the app's scheme and host.
	Origin string

	tests []test
	// logins are the bodies of the functions that sign in.
	logins []string
	titles map[string]bool
	// Unasserted holds the ids of the findings for which there are only steps.
	Unasserted []string
}

// Len is the number of tests.
func (s *Spec) Len() int { return len(s.tests) }

// AddFinding adds a test that fails while the finding is there. held are the
// writes, as in journal.Run.HeldWrites, that must not reach the app.
func (s *Spec) AddFinding(finding journal.Finding, device Device, held []string) {
	t := test{origin: s.Origin, title: fmt.Sprintf("%s [%s]", finding.Title, finding.ID), device: device}
	t.comment("%s; %s.", finding.Severity, finding.Standing())
	s.setUp(&t, held, finding.Writes)
	if !t.reproduce(finding) {
		t.unfinished, s.Unasserted = true, append(s.Unasserted, finding.ID)
		t.comment("Assert here: %s", finding.Evidence)
	}
	s.add(t)
}

// AddTask adds a test that does a completed task again. steps are those of the run, in order.
func (s *Spec) AddTask(run *journal.Run, steps []journal.Step, device Device) {
	t := test{origin: s.Origin, title: run.Start.Task, device: device}
	if run.Verdict != nil && run.Start.Persona != "" { // a suite's file goes by its name
		t.title = run.Start.Persona
	}
	s.setUp(&t, run.HeldWrites.Items(), run.Start.AllowWrites || run.Verdict != nil)
	if run.Verdict != nil {
		t.verify(run.Checks, steps)
	} else {
		for _, step := range steps {
			if !step.Failed {
				t.act(step.Action)
			}
		}
	}
	t.expectEnding(steps[len(steps)-1])
	s.add(t)
}

func (s *Spec) add(t test) {
	if s.titles == nil {
		s.titles = map[string]bool{}
	}
	const longest = 200
	t.title = inert.Cut(inert.Line(t.title), longest)
	for n, base := 2, t.title; s.titles[t.title]; n++ { // Playwright refuses two tests of one title
		t.title = fmt.Sprintf("%s (%d)", base, n)
	}
	s.titles[t.title], s.tests = true, append(s.tests, t)
}

// test is the body of one test.
type test struct {
	origin, title string
	device        Device
	lines         []string
	unfinished    bool
}

func (t *test) line(format string, args ...any) {
	t.lines = append(t.lines, fmt.Sprintf(format, args...))
}

// comment keeps text on one line. inert.Line also drops the separators that JavaScript takes for line ends.
func (t *test) comment(format string, args ...any) {
	t.line("// %s", inert.Line(fmt.Sprintf(format, args...)))
}

// setUp answers dialogs, signs in and holds writes as the run did.
func (s *Spec) setUp(t *test, held []string, writes bool) {
	t.line("const seen = await watch(page, { confirms: %t });", writes)
	s.signIn(t)
	held = slices.DeleteFunc(slices.Clone(held), func(write string) bool { return strings.HasPrefix(write, guard.SocketMethod+" ") })
	if len(held) > 0 {
		t.line("await hold(page, %s);", literal(held))
	}
}

func (t *test) String() string {
	call := "test"
	if t.unfinished {
		call = "test.fixme"
	}
	return fmt.Sprintf("%s(%s, async ({ page }) => {\n  %s\n});\n", call, quote(t.title), strings.Join(t.lines, "\n  "))
}

// options are those of test.use for the test's browser.
func (d Device) options() string {
	size := cmp.Or(d.Viewport, page.Size{Width: 1280, Height: 800})
	options := fmt.Sprintf("viewport: { width: %d, height: %d }", size.Width, size.Height)
	if d.Input == page.Touch {
		options += ", hasTouch: true, isMobile: true"
	}
	if d.Locale != "" {
		options += ", locale: " + quote(d.Locale)
	}
	if d.TimeZone != "" {
		options += ", timezoneId: " + quote(d.TimeZone)
	}
	return "test.use({ " + options + loginOptions(d.Login) + " });\n"
}

// quote is text as a JavaScript string.
func quote(text string) string { return literal(text) }

func literal[T string | []string](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out) // it escapes U+2028 and U+2029 too
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings always encode
	return unprintable.ReplaceAllStringFunc(strings.TrimSpace(out.String()), func(c string) string {
		return fmt.Sprintf(`\u{%x}`, []rune(c)[0])
	})
}

// unprintable matches what JSON leaves in, and would mislead a reader of the code or their terminal.
var unprintable = regexp.MustCompile(`[\p{Cc}\p{Cf}]`)
