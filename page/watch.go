package page

import (
	"path"
	"strings"
)

// The events that only a watched context keeps, for the view. No check sees them.
const (
	Answered EventKind = "answer" // Method, URL and Status of a page or an API call that did not fail
	Logged   EventKind = "log"    // Text of a console message
	Warned   EventKind = "warn"   // Text of a console warning
)

// Wording is what the viewport shows as text, for a terminal that cannot draw pixels.
type Wording struct {
	Phrases []Patch `json:"phrases"`
	// Grounds are the filled boxes behind them, from back to front.
	Grounds []Patch `json:"grounds"`
}

// Patch is a box of the viewport, filled with a colour or written on in it.
type Patch struct {
	Box Box `json:"box"`
	// Colour is red, green and blue.
	Colour [3]uint8 `json:"colour"`
	Text   string   `json:"text,omitempty"`
	// Lines counts those that the text takes.
	Lines int  `json:"lines,omitempty"`
	Bold  bool `json:"bold,omitempty"`
}

// WordsFile names the file that holds the Wording of a picture, if they were read.
func WordsFile(picture string) string {
	return strings.TrimSuffix(picture, path.Ext(picture)) + ".json"
}
