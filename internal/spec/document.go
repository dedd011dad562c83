// Package spec holds an app against requirements in a person's words. A requirement is met or broken
// only by steps that package verify has done and judged on the page, and only if Go can tie those
// steps to its words. A model chooses among what Go lists; whatever else it says is an opinion.
package spec

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/userfile"
	"github.com/peruse/peruse/internal/verify/script"
)

// The limits of a spec.
const (
	maxBytes = 100_000
	// maxItems bounds its list items, and maxSentences its prose.
	maxItems     = 200
	maxSentences = 500
)

// Requirement is one thing that the app must do.
type Requirement struct {
	Text string
	// Steps, if any, check it. They begin on the sketch numbered Screen or, if that is 0, on one that has their first control.
	Steps  string
	Screen int
	// Missing is an assistant's opinion that nothing in the app does this.
	Missing bool

	// lead is what a list item goes on from, such as "Admins can:", and heading what it stands under.
	lead, heading string
	// isOwn is set for the user's own, and isReworded for a part of a sentence that a model has cut out.
	isOwn, isReworded bool
}

// Document is a spec as far as it can be read with no model.
type Document struct {
	Items []Requirement
	// prose has a requirement for each other sentence, which may be none.
	prose []Requirement
}

// Load reads a spec in Markdown or plain text. hide takes the secrets out of it.
func Load(path string, hide func(string) string) (Document, error) {
	content, err := userfile.Text(path, userfile.Written)
	if err != nil {
		return Document{}, err
	}
	const split = "keep the part that says what the app does, or split it and scan once for each part"
	if len(content) > maxBytes {
		return Document{}, fmt.Errorf("the spec %s is larger than %d kB; %s", path, maxBytes/1000, split)
	}
	switch d := read(hide(content)); {
	case len(d.Items)+len(d.prose) == 0:
		return d, fmt.Errorf("the spec %s has no requirement; write one in each line of a list, as in: - Users can add a note", path)
	case len(d.Items) > maxItems || len(d.prose) > maxSentences:
		return d, fmt.Errorf("the spec %s has more than %d list items or %d sentences; %s", path, maxItems, maxSentences, split)
	default:
		return d, nil
	}
}

var (
	// typedBullet matches the bullets of word processors, which Markdown does not know.
	typedBullet = lazyregexp.New(`(?m)^([ \t]*)[•◦▪‣·・–][ \t\x{A0}]*`)
	tickBox     = lazyregexp.New(`^\[[ xX]\] *`)
)

func read(content string) Document {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	r := reader{source: []byte(typedBullet.ReplaceAllString(content, "$1- "))}
	r.blocks(goldmark.DefaultParser().Parse(text.NewReader(r.source)), "")
	return r.Document
}

type reader struct {
	Document
	source  []byte
	heading string
}

func (r *reader) blocks(parent ast.Node, lead string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			r.heading = r.words(node)
		case *ast.Paragraph:
			if !r.leadsToList(node) {
				r.addProse(r.words(node))
			}
		case *ast.List:
			if before := node.PreviousSibling(); lead == "" && before != nil && r.leadsToList(before) {
				sentences := append([]string{""}, script.Sentences(r.words(before))...)
				r.addProse(strings.Join(sentences[:len(sentences)-1], "\n"))
				r.blocks(node, sentences[len(sentences)-1])
			} else {
				r.blocks(node, lead)
			}
		case *ast.ListItem:
			r.addItem(node, lead)
		case *ast.CodeBlock: // in plain text, it is only indented
			inner := read(string(node.Lines().Value(r.source)))
			r.Items, r.prose = append(r.Items, inner.Items...), append(r.prose, inner.prose...)
		case *ast.Blockquote:
			r.blocks(node, lead)
		}
	}
}

func (r *reader) leadsToList(node ast.Node) bool {
	next := node.NextSibling()
	return node.Kind() == ast.KindParagraph && next != nil && next.Kind() == ast.KindList && strings.HasSuffix(r.words(node), ":")
}

func (r *reader) addProse(paragraph string) {
	for _, sentence := range script.Sentences(paragraph) {
		if strings.ContainsFunc(sentence, unicode.IsLetter) {
			r.prose = append(r.prose, Requirement{Text: sentence, heading: r.heading})
		}
	}
}

// addItem takes a fenced block in an item for its steps.
func (r *reader) addItem(item *ast.ListItem, lead string) {
	if len(topicsOf(lead)) == 0 && !limiting.MatchString(lead) { // such as "Features:"
		lead = ""
	}
	found := Requirement{lead: lead, heading: r.heading, isOwn: true}
	var lists []ast.Node
	for node := item.FirstChild(); node != nil; node = node.NextSibling() {
		switch node.Kind() {
		case ast.KindList:
			lists = append(lists, node)
		case ast.KindFencedCodeBlock:
			found.Steps += string(node.Lines().Value(r.source))
		default:
			found.Text += " " + r.words(node)
		}
	}
	found.Text = tickBox.ReplaceAllString(strings.Join(strings.Fields(found.Text), " "), "")
	if !slices.ContainsFunc(script.Read(found.Steps).Steps(), func(step script.Step) bool { return step.Check != nil }) {
		found.Steps = "" // it is a sample of code
	}
	if strings.ContainsFunc(found.Text, unicode.IsLetter) {
		r.Items = append(r.Items, found)
	}
	for _, list := range lists {
		r.blocks(list, strings.TrimSpace(lead+" "+found.Text))
	}
}

// words gives a node's text without its markup. Code keeps its quotes.
func (r *reader) words(node ast.Node) string {
	var words strings.Builder
	_ = ast.Walk(node, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.CodeSpan:
			words.WriteByte('`')
		case *ast.AutoLink:
			if entering {
				words.Write(node.Label(r.source))
			}
		case *ast.Text:
			if entering {
				words.Write(node.Segment.Value(r.source))
			} else if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte('\n')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(words.String())
}
