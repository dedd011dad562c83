package form

import (
	"slices"

	"github.com/peruse/peruse/page"
)

// Lesson is a complaint that a form has made, with the IDs of its fields. One without a text says to leave nothing out.
type Lesson struct {
	Text   string   `json:"text,omitempty"`
	Fields []string `json:"fields,omitempty"`
}

// Lessons lists what the notes have learned from, in order.
func (n *Notes) Lessons() []Lesson { return slices.Clone(n.lessons) }

// Teach has the notes learn what those of an earlier run did.
func (n *Notes) Teach(form Form, lessons []Lesson) {
	for _, lesson := range lessons {
		fields := page.Where(form.Fields, func(field page.Control) bool { return slices.Contains(lesson.Fields, ID(field)) })
		n.learn(form, []complaint{{lesson.Text, fields}})
	}
}
