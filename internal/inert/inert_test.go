package inert_test

import (
	"bytes"
	"html"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/inert/inerttest"
)

func render(t rapid.TB, markdown string) string {
	var out bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.DefinitionList, extension.Footnote))
	if err := parser.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(out.String())
}

var codeTag = regexp.MustCompile(`</?code>`)

// wantOnlyText checks that markdown renders as text between two given tags,
// with no element inside but code.
func wantOnlyText(t rapid.TB, markdown, before, text, after string) {
	got := render(t, markdown)
	inner, begins := strings.CutPrefix(got, before)
	inner, ends := strings.CutSuffix(inner, after)
	inner = codeTag.ReplaceAllString(inner, "")
	if !begins || !ends || strings.Contains(inner, "<") || html.UnescapeString(inner) != text {
		t.Fatalf("%q renders as %q, want only the text %q", markdown, got, text)
	}
}

func wantInlineTextAsItself(t rapid.TB, text string) {
	line := inert.Line(text)
	if line == "" {
		return
	}
	for _, escaped := range []string{inert.Markdown(text), inert.Code(text)} {
		wantOnlyText(t, "Before\n\n"+escaped, "<p>Before</p>\n<p>", line, "</p>")
		wantOnlyText(t, "Before\n"+escaped, "<p>Before\n", line, "</p>")
		wantOnlyText(t, "### "+escaped, "<h3>", line, "</h3>")
		wantOnlyText(t, "1. "+escaped, "<ol>\n<li>", line, "</li>\n</ol>")
		wantOnlyText(t, "> "+escaped, "<blockquote>\n<p>", line, "</p>\n</blockquote>")
	}
}

func wantBlockClosedOnlyAtItsEnd(t rapid.TB, text string) {
	wantOnlyText(t, inert.Block("text", text)+"\n\nAfter",
		`<pre><code class="language-text">`, strings.Join(inert.Lines(text), "\n")+"\n", "</code></pre>\n<p>After</p>")
}

func wantNoControlCharacter(t rapid.TB, text string) {
	for _, line := range append(inert.Lines(text), inert.Line(text), inert.Printable(text), inert.ShellWord(text)) {
		for _, r := range line {
			if unicode.In(r, unicode.Cc, unicode.Bidi_Control) || unicode.IsSpace(r) && r != ' ' {
				t.Fatalf("%q holds %U", line, r)
			}
		}
	}
}

func wantInert(t rapid.TB, text string) {
	wantInlineTextAsItself(t, text)
	wantBlockClosedOnlyAtItsEnd(t, text)
	wantNoControlCharacter(t, text)
}

func TestTextStaysText(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) { wantInert(t, inerttest.Text().Draw(t, "text")) })
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"1. [a](b) <i>&amp;", "``` `a`\r\n~~~", "\x1b[31m\u202e\xff", "www.a.test @b #1 :c:", "- [ ] a | b {#id} [^1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { wantInert(t, text) })
}

func TestWhatOnlyGitHubLinksBecomesCode(t *testing.T) {
	for text, want := range map[string]string{
		"ask @octocat":             "ask `@octocat`",
		"order #12 failed":         "order `#12` failed",
		"a :tada: b":               "a `:tada:` b",
		"at 12:30:45, it's 5 (ok)": "at 12:30:45, it's 5 (ok)",
		"let $x$ be":               "let `$x$` be",
		"$ a $":                    "`$` a `$`",
	} {
		if got := inert.Markdown(text); got != want {
			t.Errorf("Markdown(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMarkdownReadsAsPlainText(t *testing.T) {
	for _, text := range []string{"Total: $NaN", "from $1 to ($2.50)", "Q&A & more", "a < b > c <= 5", "Home | Shop", "user_id", "-5", "button#save"} {
		if got := inert.Markdown(text); got != text {
			t.Errorf("Markdown(%q) = %q, want it unchanged", text, got)
		}
	}
	const text, want = `shows "[object Object]" in (#12), a <Menu>.`, "shows \"`[object Object]`\" in (`#12`), a `<Menu>`."
	if got := inert.Markdown(text); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShellReadsAWordBackUnchanged(t *testing.T) {
	for _, text := range []string{"POST /cart", "POST /it's", `POST /a?b=$(echo x)&c=` + "`echo y`", `"\ '' *  !`, ""} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+inert.ShellWord(text)).Output()
		if want := "[" + text + "]"; err != nil || string(got) != want {
			t.Errorf("the shell read %q (%v), want %q", got, err, want)
		}
	}
}
