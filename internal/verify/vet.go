package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/peruse/peruse/internal/inert"
	"github.com/peruse/peruse/internal/lazyregexp"
	"github.com/peruse/peruse/internal/verify/script"
	"github.com/peruse/peruse/llm"
)

// UnclearError lists all that keeps instructions from giving a verdict, so that one round of editing mends them.
type UnclearError struct {
	Problems []string
	// NeedsModel is set if a model would clear up some of them.
	NeedsModel bool
}

func (e *UnclearError) Error() string {
	text := e.Problems[0]
	if len(e.Problems) > 1 {
		text = fmt.Sprintf("nothing was run, for %d reasons:\n- %s", len(e.Problems), strings.Join(e.Problems, "\n- "))
	}
	if e.NeedsModel {
		text += fmt.Sprintf("\nTo keep your own words, start a model with `ollama run %s`, or name a server with --base-url.", llm.RecommendedModel)
	}
	return text
}

// Include adds why a file of a suite was refused, if it was.
func (e *UnclearError) Include(file string, err error) {
	if unclear, ok := errors.AsType[*UnclearError](err); ok {
		for _, problem := range unclear.Problems {
			e.add("%s: %s", file, problem)
		}
		e.NeedsModel = e.NeedsModel || unclear.NeedsModel
	} else if err != nil {
		e.add("%s: %v", file, err)
	}
}

func (e *UnclearError) add(format string, args ...any) {
	if problem := inert.Line(fmt.Sprintf(format, args...)); !slices.Contains(e.Problems, problem) {
		e.Problems = append(e.Problems, problem)
	}
}

// secretName has capitals only, so that a test can still type a template's {{name}}.
var secretName = lazyregexp.New(`\{\{ ?([A-Z_][A-Z\d_]*) ?\}\}`)

// vet refuses, before anything is started, a script that can give no verdict.
func vet(given script.Script, options Options) error {
	unclear, expects := new(UnclearError), false
	for _, step := range given.Steps() {
		expects = expects || step.Check != nil || step.Action == nil && step.Intent != script.ToDo
		switch open := step.Action == nil && step.Check == nil; {
		case step.Check != nil && isVacuous(*step.Check):
			unclear.add("`%s` holds on any page; %s", step.Words, howToExpect)
		case open && step.Intent == script.ToExpect && beyondChecks(step.Words) != "":
			unclear.add("peruse has no check for %q in `%s`. Try: %s", beyondChecks(step.Words), step.Words, reword(step))
		case open && options.Model == nil && !isPlainSearch(step):
			unclear.NeedsModel = true
			unclear.add("`%s` is not a plain step, so it needs a model. Try: %s", step.Words, reword(step))
		}
	}
	if !expects {
		unclear.add("the instructions expect nothing, so nothing could pass; %s", howToExpect)
	}
	// A placeholder that is typed as it stands would fail an app that works.
	for _, found := range secretName.FindAllStringSubmatch(given.String(), -1) {
		if !slices.Contains(options.Secrets, found[1]) {
			unclear.add("%s stands for a secret that was not given; set that variable and add --secret %s", found[0], found[1])
		}
	}
	if unclear.Problems == nil {
		return nil
	}
	return unclear
}
