package journal

import (
	"fmt"

	"github.com/peruse/peruse/page"
)

// Cause holds what leads from a finding to the code at fault. Any of it may be unknown.
type Cause struct {
	// Source is the innermost frame of the app's own code, on the page or on the server.
	Source *Source `json:"source,omitempty"`
	// Response is the start of a failed request's answer, and ServerLog what the server printed meanwhile.
	Response  string `json:"response,omitempty"`
	ServerLog string `json:"server_log,omitempty"`
	// Value is the wrong value that the page shows.
	Value *Value `json:"value,omitempty"`
	// Call is the request that brought what is wrong, such as "GET /api/cart".
	Call string `json:"call,omitempty"`
}

// Source is a place in the app's code. Lines and columns count from 1.
type Source struct {
	// File is as a source map or a traceback names it, or else the path of the script's address, or an inline script's page.
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column,omitempty"`
	Function string `json:"function,omitempty"`
	// Code holds the line and its neighbours, from line number First on, if they could be read.
	Code  []string `json:"code,omitempty"`
	First int      `json:"first,omitempty"`
}

// String gives the place as editors take it: "src/cart.js:12".
func (s Source) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Value is something that a page shows under a label.
type Value struct {
	Label string `json:"label,omitempty"`
	Text  string `json:"text"`
	// Field is where the answer to Cause.Call holds it, such as "items[2].price" or InMarkup, if it does.
	Field string `json:"field,omitempty"`
}

// InMarkup is the Field of a value that the server has written into the page.
const InMarkup = "its HTML"

// Account is how a finding showed in a replay of its shortened steps. Its fields replace those of the Finding.
type Account struct {
	Message    string    `json:"message"`
	Evidence   string    `json:"evidence"`
	Element    string    `json:"element,omitempty"`
	Subject    string    `json:"subject,omitempty"`
	Cause      Cause     `json:"cause,omitzero"`
	Stakes     []Stake   `json:"stakes,omitempty"`
	Screenshot string    `json:"screenshot"`
	Box        *page.Box `json:"box,omitempty"`
	Animation  string    `json:"animation,omitempty"`
}
