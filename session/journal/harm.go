package journal

import (
	"cmp"
	"slices"
	"strings"
)

// Accessibility is the Kind of a finding that is a barrier to some users.
const Accessibility = "a11y"

// Stake is something that was seen on the page, and makes a fault matter more or less.
type Stake string

// The stakes.
const (
	AtPayment Stake = "payment" // the page takes a payment, or sums up what is to be paid
	AtMoney   Stake = "money"   // the wrong value is an amount of money
	AtForm    Stake = "form"    // the last step sends a form
	AtAside   Stake = "aside"   // the last step is in the footer or a side note
)

// harm is one thing that counts for a finding's rank within its severity.
type harm struct {
	weight int
	words  string
	holds  bool
}

func (f Finding) harms() []harm {
	const widespread = 3
	var symptom Symptom
	if f.Symptom != nil {
		symptom = *f.Symptom
	}
	has := func(stake Stake) bool { return slices.Contains(f.Stakes, stake) }
	is := func(kinds ...string) bool { return slices.Contains(kinds, f.Kind) }
	return slices.DeleteFunc([]harm{
		{5, "data is open to the wrong role", is("access")},
		{4, "what the user entered is lost or wrong", is("write", "failure") && f.Severity.Rank() <= Major.Rank()},
		{4, "it is on the way to paying", has(AtPayment)},
		{3, "an amount of money is wrong", has(AtMoney)},
		{3, "it is on a page that asks for a password", f.AtPassword},
		{3, "a form fails", has(AtForm) && !is("write", "failure")},
		{2, "the page tells something untrue", is("number", "link", "filter", "paging", "sort", "locale", "content")},
		{3, "the page cannot be used", is("crash", "blank", "spinner")},
		{2, "the app's code fails", is("exception") || symptom.Status >= 500 || f.Cause.Source != nil && is("http")},
		{1, "it shows on several pages", len(f.Places) >= widespread},
		{-2, "it is in the footer or a side note", has(AtAside)},
	}, func(h harm) bool { return !h.holds })
}

func (f Finding) weight() (sum int) {
	for _, h := range f.harms() {
		sum += h.weight
	}
	return sum
}

// Harm gives the reasons for the finding's rank within its severity, or "".
func (f Finding) Harm() string {
	var reasons []string
	for _, h := range f.harms() {
		reasons = append(reasons, h.words)
	}
	return strings.Join(reasons, "; ")
}

// ByHarm orders findings worst first, for every report and view. Within a severity, what is
// broken for everyone comes before accessibility, whose findings can be many; then the
// new before the known, what a replay has shown before the rest, and then what harms most.
func ByHarm(a, b Finding) int {
	later := func(is func(Finding) bool) int {
		switch {
		case is(a) == is(b):
			return 0
		case is(a):
			return 1
		}
		return -1
	}
	if order := cmp.Or(a.Severity.Rank()-b.Severity.Rank(),
		later(func(f Finding) bool { return f.Kind == Accessibility }),
		later(func(f Finding) bool { return f.Baseline == IsKnown }),
		later(func(f Finding) bool { return f.Proof.Rank() > Flaky.Rank() })); order != 0 {
		return order
	}
	return cmp.Or(b.weight()-a.weight(), a.Proof.Rank()-b.Proof.Rank())
}
