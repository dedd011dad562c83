package config

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/settings.md")

func TestTheManualListsEverySetting(t *testing.T) {
	const path = "../../docs/settings.md"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`(?m)^\| Flag or key .*\n(\|.*\n)*`).ReplaceAllLiteralString(string(manual), markdownTable())
	if *update {
		manual = []byte(want)
		if err := os.WriteFile(path, manual, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if string(manual) != want || !strings.Contains(want, markdownTable()) {
		t.Error("docs/settings.md is out of date; run `go test ./internal/config -update`")
	}
}

func markdownTable() string {
	code := func(text string) string {
		if text == "" {
			return ""
		}
		return "`" + text + "`"
	}
	var table strings.Builder
	table.WriteString("| Flag or key | `PERUSE_` + | Default | Meaning |\n|---|---|---|---|\n")
	for _, row := range new(Settings).table() {
		name, usual, meaning := code("--"+row.name), code(row.usual), row.usage()
		switch {
		case row.noFlag:
			name = code(row.name) + " (no flag)"
		case row.short != "":
			name = code("-"+row.short) + ", " + name
		case row.name == headlessName:
			name += ", " + code("--no-"+row.name)
		}
		if row.forScan != "" {
			usual = strings.TrimPrefix(usual+"; scan: "+code(row.forScan), "; ")
		}
		if row.inFile != nil {
			meaning += ". *A file " + row.inFile.limit + ".*"
		}
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", name, code(row.variable), usual, meaning)
	}
	return table.String()
}
