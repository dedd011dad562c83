package page

// FieldFacts is what a form field says of the values that it takes. Most are
// its attributes, as written.
type FieldFacts struct {
	Min     string `json:"min"`
	Max     string `json:"max"`
	Step    string `json:"step"`
	Pattern string `json:"pattern"`
	// MinLength and MaxLength are 0 where there is no limit.
	MinLength    int    `json:"minLength"`
	MaxLength    int    `json:"maxLength"`
	Placeholder  string `json:"placeholder"`
	Autocomplete string `json:"autocomplete"`
	InputMode    string `json:"inputMode"`
	// Segments counts the boxes of a date, a time or a code that is typed in parts. The Placeholder of the first two is their format.
	Segments int `json:"segments"`
	// HasCalendar is set once the field has been seen to open one.
	HasCalendar bool `json:"hasCalendar"`
	// Help is the advice that goes with the field.
	Help string `json:"help"`
	// Validation is what the app, or else the browser, finds wrong with its value.
	Validation string `json:"validation"`
}
