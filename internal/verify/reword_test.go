package verify

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/verify/script"
)

func TestAllUnclearClausesAreNamedWithARewording(t *testing.T) {
	rewordings := [][2]string{
		{`Delete the customer "Acme"`, `Click "Delete" in the row "Acme".`},
		{`Add a todo "Milk"`, `Type "Milk" into "FIELD". Click "Add".`},
		{`Sort the table by "Price" descending`, `Click the "Price" column header. The "Price" column is in descending order.`},
		{`"Saved" is shown in green`, `Expect "Saved".`},
		{`The first row shows "Lamp"`, `Expect "Lamp" before "THE NEXT ONE".`},
		{`The total is correct`, `"Total" adds up.`},
		{`The form is rejected`, `Expect the error.`},
	}
	var instructions string
	for _, each := range rewordings {
		instructions += each[0] + ".\n"
	}
	_, err := New(Options{Instructions: instructions + `Type {{PIN}} into "PIN".`}, nil)
	unclear, ok := errors.AsType[*UnclearError](err)
	if !ok || len(unclear.Problems) != len(rewordings)+1 {
		t.Fatalf("got %v", err)
	}
	for i, each := range rewordings {
		if got := unclear.Problems[i]; !strings.Contains(got, each[0][1:]) || !strings.HasSuffix(got, "Try: "+each[1]) {
			t.Errorf("got %s\nwant %s", got, each[1])
		}
	}
}

func TestARewordingIsInPlainSteps(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields(`sort delete add filter rename sign in open by the is not no only first last total url /a 3 rows
		"A" "b\"c" Acme disabled enabled increases error download dialog success green descending to shows`))
	rapid.Check(t, func(t *rapid.T) {
		for _, step := range script.Read(strings.Join(rapid.SliceOfN(words, 1, 7).Draw(t, "words"), " ")).Steps() {
			for _, plain := range script.Read(reword(step)).Steps() {
				if plain.Action == nil && plain.Check == nil && !isPlainSearch(plain) {
					t.Fatalf("`%s` is reworded as `%s`", step.Words, reword(step))
				}
			}
		}
	})
}
