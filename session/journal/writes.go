package journal

import (
	"cmp"
	"slices"
)

// Made is a record of peruse's own on the app's server. Of several for one Mark, the last counts.
type Made struct {
	// Mark is the word that its texts hold.
	Mark string `json:"mark"`
	// Kind is what the app calls it, and Form tells its kind from others.
	Kind string `json:"kind"`
	Form string `json:"form"`
	// URL is its own page, or else that of its list.
	URL string `json:"url"`
	// Gone is set once it has been deleted, or has turned out not to have been made.
	Gone bool `json:"gone,omitempty"`
	// Was is what a setting held before.
	Was string `json:"was,omitempty"`
}

// Question is a fact that may be meant. To answer yes is to say that it is.
type Question struct {
	// ID is also that of the finding which the answer no makes of it.
	ID       string   `json:"id"`
	Kind     string   `json:"kind"`
	Text     string   `json:"text"`
	URL      string   `json:"url"`
	Steps    []string `json:"steps"`
	Evidence string   `json:"evidence,omitempty"`
	// Screenshot is relative to the run's folder.
	Screenshot string `json:"screenshot,omitempty"`
	// Rank is lower for a likelier bug.
	Rank int `json:"rank"`
	// SpecAnswer is set if the run's spec answers it.
	SpecAnswer *SpecAnswer `json:"spec_answer,omitempty"`
}

// MaxQuestions is how many a run asks.
const MaxQuestions = 10

// Experiment says how to look again for a finding that needs records of peruse's own.
type Experiment struct {
	// Form tells its kind of record from others, and Name the experiment from the others on that.
	Form string `json:"form"`
	Name string `json:"name"`
	// Opening counts the finding's first actions, which bring up the form.
	Opening int `json:"opening"`
}

// Tested is how one part of a kind of record has fared, or one endpoint. Of several for one part, the last counts.
type Tested struct {
	// Subject is a kind of record, or a route as in Sent. Part is empty for a route.
	Subject string      `json:"subject"`
	Part    string      `json:"part,omitempty"`
	Outcome TestOutcome `json:"outcome"`
	Why     string      `json:"why,omitempty"`
}

// The parts of a kind of record that are tested.
const (
	Creating    = "create"
	ReadingBack = "read back"
	Editing     = "edit"
	Deleting    = "delete"
	Validating  = "validate"
)

// TestedParts lists them in their order.
func TestedParts() []string { return []string{Creating, ReadingBack, Editing, Deleting, Validating} }

// NoRecord is why the parts after Creating are not reached when that has failed.
const NoRecord = "no record was made"

// TestOutcome is how far a test of writes got.
type TestOutcome string

// The outcomes. What was only Tried could not be read back.
const (
	TestPassed TestOutcome = "passed"
	TestFailed TestOutcome = "failed"
	Tried      TestOutcome = "tried"
	NotReached TestOutcome = "not reached"
)

// writes is what a run's flows add up to.
type writes struct {
	made      []Made
	questions []Question
	tested    []Tested
	answers   map[string]bool
}

// put replaces the item that is the same, or else adds it.
func put[T any](items []T, item T, isSame func(T) bool) []T {
	if i := slices.IndexFunc(items, isSame); i >= 0 {
		items[i] = item
		return items
	}
	return append(items, item)
}

func (w *writes) add(record Record) {
	switch made, question, tested, steering := record.Made, record.Question, record.Tested, record.Steering; {
	case made != nil:
		w.made = put(w.made, *made, func(other Made) bool { return other.Mark == made.Mark })
	case question != nil:
		w.questions = put(w.questions, *question, func(other Question) bool { return other.ID == question.ID })
	case tested != nil:
		w.tested = put(w.tested, *tested, func(other Tested) bool { return other.Subject == tested.Subject && other.Part == tested.Part })
	case steering != nil && (steering.Kind == Yes || steering.Kind == No):
		if w.answers == nil {
			w.answers = map[string]bool{}
		}
		w.answers[steering.Text] = steering.Kind == Yes
	}
}

func (w *writes) join(member writes) {
	for _, made := range member.made {
		w.add(Record{Made: &made})
	}
	for _, question := range member.questions {
		question.Screenshot = "" // it is in the member's own report
		w.add(Record{Question: &question})
	}
	for _, tested := range member.tested {
		w.add(Record{Tested: &tested})
	}
	for id, isMeant := range member.answers {
		w.add(Record{Steering: &Steering{Kind: map[bool]SteeringKind{true: Yes, false: No}[isMeant], Text: id}})
	}
}

// LeftBehind lists the records of peruse's own that the app still has.
func (r *Run) LeftBehind() []Made {
	return slices.DeleteFunc(slices.Clone(r.writes.made), func(made Made) bool { return made.Gone })
}

// Questions gives the likeliest bugs first. It is never nil.
func (r *Run) Questions() []Question {
	questions := append([]Question{}, r.writes.questions...)
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(a.Rank, b.Rank) })
	return questions[:min(len(questions), MaxQuestions)]
}

// Answer gives what the user has said to a question during the run.
func (r *Run) Answer(id string) (isMeant, isAnswered bool) {
	isMeant, isAnswered = r.writes.answers[id]
	return isMeant, isAnswered
}

// Tested lists how each kind of record, and each endpoint that its flow wrote to, has fared.
func (r *Run) Tested() []Tested { return slices.Clone(r.writes.tested) }

// String says where the record is and how to know it.
func (m Made) String() string {
	if m.Was != "" {
		return m.URL + " (the " + m.Kind + " was " + m.Was + ")"
	}
	return m.URL + " (the " + m.Kind + " " + m.Mark + ")"
}
