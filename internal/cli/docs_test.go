package cli

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	"github.com/peruse/peruse/internal/config"
	steps "github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/session/journal"
	"github.com/peruse/peruse/themes"
)

const projectRoot = "../.."

// manualPage is what the tests need of one Markdown file of the manual.
type manualPage struct {
	path                  string
	links, anchors, spans []string
	// blocks are the code blocks, by their language.
	blocks map[string][]string
}

func manualPages(t *testing.T) (pages []manualPage) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "bench/README.md", "bench/*/README.md", "testdata/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join(projectRoot, pattern))
		if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

func readPage(t *testing.T, path string) manualPage {
	t.Helper()
	source, err := os.ReadFile(path)
	must(t, err)
	p := manualPage{path: path, blocks: map[string][]string{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	must(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.anchors = append(p.anchors, anchorOf(wordsOf(node, source)))
		case *ast.CodeSpan:
			p.spans = append(p.spans, wordsOf(node, source))
		case *ast.FencedCodeBlock:
			language := string(node.Language(source))
			p.blocks[language] = append(p.blocks[language], string(node.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	}))
	return p
}

func wordsOf(node ast.Node, source []byte) (words string) {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words += wordsOf(child, source)
	}
	return words
}

// anchorOf names a heading as GitHub does.
func anchorOf(heading string) string {
	return strings.ReplaceAll(regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	index := readPage(t, projectRoot+"/docs/README.md")
	for _, p := range manualPages(t) {
		if name := filepath.Base(p.path); filepath.Dir(p.path) == filepath.Dir(index.path) && name != "README.md" && !slices.Contains(index.links, name) {
			t.Errorf("docs/README.md does not list %s", name)
		}
		for _, link := range p.links {
			to, err := url.Parse(link)
			must(t, err)
			if to.IsAbs() {
				continue
			}
			target := p.path
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(p.path), to.Path)
			}
			if _, err := os.Stat(target); err != nil || to.Fragment != "" && !slices.Contains(readPage(t, target).anchors, to.Fragment) {
				t.Errorf("%s: %s leads nowhere", p.path, link)
			}
		}
	}
}

func TestTheManualsYAMLAndJSONLoad(t *testing.T) {
	t.Parallel()
	for _, p := range manualPages(t) {
		for _, block := range p.blocks["json"] {
			if !json.Valid([]byte(block)) {
				t.Errorf("%s: this is not JSON:\n%s", p.path, block)
			}
		}
		for _, block := range p.blocks["yaml"] {
			if err := loadYAML(t, block); err != nil {
				t.Errorf("%s: %v\n%s", p.path, err, block)
			}
		}
	}
}

// loadYAML reads a block as a CI service's file, a theme or peruse.yaml, going by its keys.
func loadYAML(t *testing.T, block string) error {
	var keys map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(block), &keys); err != nil {
		return err
	}
	has := func(key string) bool { return keys[key].Kind != 0 }
	if slices.ContainsFunc([]string{"jobs", "peruse", "pipelines", "apiVersion"}, has) {
		return unknownActionInput(t, block)
	}
	dir := t.TempDir()
	file := filepath.Join(dir, config.YAMLFile)
	must(t, os.WriteFile(file, []byte(block), 0o600))
	if has("accent") {
		_, err := themes.Load(file)
		return err
	}
	_, err := config.Load(config.FocusGroup, focusGroupCommand().Flags(), nil, dir)
	return err
}

func unknownActionInput(t *testing.T, workflow string) error {
	var action struct{ Inputs map[string]yaml.Node }
	content, err := os.ReadFile(projectRoot + "/action.yml")
	must(t, err)
	must(t, yaml.Unmarshal(content, &action))
	var used struct {
		Jobs map[string]struct {
			Steps []struct {
				Uses string
				With map[string]string
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(workflow), &used))
	for _, job := range used.Jobs {
		for _, step := range job.Steps {
			for input := range step.With {
				if _, known := action.Inputs[input]; !known && strings.Contains(step.Uses, "/peruse@") {
					return fmt.Errorf("the Action has no input %q", input)
				}
			}
		}
	}
	return nil
}

func TestTheManualsGoIsCompiled(t *testing.T) {
	t.Parallel()
	const examples = "docs/examples_test.go"
	compiled, err := os.ReadFile(filepath.Join(projectRoot, examples))
	must(t, err)
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, p := range manualPages(t) {
		for _, block := range p.blocks["go"] {
			if !strings.Contains(squeeze(string(compiled)), squeeze(block)) {
				t.Errorf("%s: %s lacks\n%s", p.path, examples, block)
			}
		}
	}
}

func TestTheManualsStepsNeedNoModel(t *testing.T) {
	t.Parallel()
	blocks := readPage(t, projectRoot+"/docs/verify.md").blocks["steps"]
	if len(blocks) == 0 {
		t.Fatal("docs/verify.md shows no steps")
	}
	for _, sentence := range steps.Read(strings.Join(blocks, "")) {
		if len(sentence.Steps) == 0 || slices.ContainsFunc(sentence.Steps, func(s steps.Step) bool { return s.Action == nil && s.Check == nil }) {
			t.Errorf("docs/verify.md: %q is no plain step", sentence.Text)
		}
	}
}

func TestTheManualNamesEveryKindOfRecordAndFieldOfAResult(t *testing.T) {
	t.Parallel()
	formats := readPage(t, projectRoot+"/docs/formats.md")
	for _, format := range []reflect.Type{reflect.TypeFor[journal.Record](), reflect.TypeFor[journal.Result]()} {
		for field := range format.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "-" && !slices.Contains(formats.spans, key) {
				t.Errorf("docs/formats.md lacks `%s` of %s", key, format)
			}
		}
	}
}
