package playwright

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/verify/fact"
)

// helpers holds the functions that tests call, with a blank line before each comment,
// and checkHelpers those that read a page as package fact does.
var (
	//go:embed helpers.txt
	helpers string
	//go:embed checks.txt
	checkHelpers string
)

// File is one file of an export.
type File struct {
	Name, Text string
	// needed names the functions that other files of the export take from it.
	needed []string
}

// module is a file of helpers. It is the same for all tests, so that a folder of them needs only one.
type module struct {
	name      string
	functions []string
}

func defines(code, name string) bool { return strings.Contains(code, "function "+name+"(") }

// IsServedBy reports whether an edited copy of a file of helpers still has all that is needed of it.
func (f File) IsServedBy(edited string) bool {
	return f.needed != nil && !slices.ContainsFunc(f.needed, func(name string) bool { return !defines(edited, name) })
}

func modules() []module {
	inScript := strings.NewReplacer(`\pL`, `\\p{L}`, `\`, `\\`).Replace
	// The words by which a verification knows a failure, a success and a denial.
	filled := strings.NewReplacer(
		"FAILURE_WORDS", fact.FailureWords, "SUCCESS_WORDS", fact.SuccessWords,
		"DENIED_BEFORE", inScript(fact.DeniedBefore), "DENIED_AFTER", inScript(fact.DeniedAfter),
	).Replace(checkHelpers)
	split := func(text string) []string { return strings.Split(strings.TrimSpace(text), "\n\n") }
	return []module{{"peruse-checks.js", split(filled)}, {"peruse-helpers.js", split(helpers)}}
}

var stringOrComment = regexp.MustCompile(`(?m)"(?:[^"\\\n]|\\.)*"|^ *//.*`)

// call matches a name that is called, or handed on.
var call = regexp.MustCompile(`(\.\.\.|\.)?\b(\w+)[(\])]`)

// calledIn leaves out methods, which may have a helper's name.
func calledIn(code string) (names []string) {
	for _, found := range call.FindAllStringSubmatch(code, -1) {
		if found[1] != "." {
			names = append(names, found[2])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (m module) calledBy(code string) []string {
	return slices.DeleteFunc(calledIn(code), func(name string) bool {
		return !slices.ContainsFunc(m.functions, func(function string) bool { return defines(function, name) })
	})
}

const written = "// Written by `peruse export`. "

func importLine(from string, names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("import { %s } from %s;\n", strings.Join(names, ", "), quote(from))
}

func (s *Spec) head() string {
	return written + "Run it with `npx playwright test`; APP_URL names another address.\n" + importLine("@playwright/test", "test", "expect")
}

// Files gives the tests, and then the files of helpers that they import.
func (s *Spec) Files() []File {
	files := []File{{Name: s.FileName, Text: s.body()}}
	imports := []string{s.head()}
	code := []string{stringOrComment.ReplaceAllString(files[0].Text, "")}
	for _, m := range modules() { // each calls only those after it
		var needed []string
		for i := range files {
			imports[i] += importLine("./"+m.name, m.calledBy(code[i])...)
			needed = append(needed, m.calledBy(code[i])...)
		}
		if needed != nil {
			text := "\n" + declaration.ReplaceAllString(strings.Join(m.functions, "\n\n"), "export $0") + "\n"
			files, code = append(files, File{Name: m.name, Text: text, needed: needed}), append(code, text)
			imports = append(imports, written+"The exported tests of this folder share it.\n")
			if strings.Contains(text, "expect(") {
				imports[len(imports)-1] += importLine("@playwright/test", "expect")
			}
		}
	}
	for i := range files {
		files[i].Text = sealed(imports[i] + files[i].Text)
	}
	return files
}

var declaration = regexp.MustCompile(`(?m)^(?:async )?function `)

// String is the tests as one file, with the helpers that they call.
func (s *Spec) String() string {
	text := s.head() + s.body()
	called := calledIn(stringOrComment.ReplaceAllString(text, ""))
	all := modules()
	// One helper may call another.
	for unused := slices.Concat(all[1].functions, all[0].functions); ; {
		i := slices.IndexFunc(unused, func(function string) bool {
			return slices.ContainsFunc(called, func(name string) bool { return defines(function, name) })
		})
		if i < 0 {
			return sealed(text)
		}
		text, called = text+"\n"+unused[i]+"\n", append(called, calledIn(unused[i])...)
		unused = slices.Delete(unused, i, i+1)
	}
}

func (s *Spec) body() string {
	text := fmt.Sprintf("\nconst appURL = process.env.APP_URL ?? %s;\ntest.use({ baseURL: appURL });\n", quote(s.Origin))
	if slices.ContainsFunc(s.tests, func(t test) bool { return t.device.Login != nil }) {
		text += "// The run was signed in. STORAGE_STATE is the path of a login that Playwright or `peruse login` saved.\n"
	}
	areAlike := !slices.ContainsFunc(s.tests, func(t test) bool { return t.device.options() != s.tests[0].device.options() })
	if areAlike && len(s.tests) > 0 {
		text += s.tests[0].device.options()
	}
	for i, login := range s.logins {
		text += fmt.Sprintf("\n/** Fills in the form as peruse did, unless STORAGE_STATE is set. */\n"+
			"async function %s(page, seen) {\n  %s\n}\n", signInName(i), login)
	}
	for _, t := range s.tests {
		if areAlike {
			text += "\n" + t.String()
		} else {
			text += "\ntest.describe(() => {\n  " + strings.ReplaceAll(strings.TrimSpace(t.device.options()+t.String()), "\n", "\n  ") + "\n});\n"
		}
	}
	return text
}

var secretRead = regexp.MustCompile(`[ (]secret\("(\w+)"\)`)

// Variables are those that the tests cannot do without.
func (s *Spec) Variables() (names []string) {
	for _, found := range secretRead.FindAllStringSubmatch(s.body(), -1) {
		names = append(names, found[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// NeedsAxe reports whether a test runs one of axe-core's rules.
func (s *Spec) NeedsAxe() bool {
	return strings.Contains(stringOrComment.ReplaceAllString(s.body(), ""), "violations(")
}

func sealed(text string) string {
	return text + fmt.Sprintf("\n// `peruse export` keeps this file if it no longer has the checksum %08x.\n", crc32.ChecksumIEEE([]byte(text)))
}

// IsUnedited reports whether a file's text is as a Spec gave it, so that nothing is lost with it.
func IsUnedited(file string) bool {
	return file == sealed(file[:max(0, len(file)-len(sealed("")))])
}
