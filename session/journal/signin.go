package journal

import "github.com/peruse/peruse/page"

// SignIn is how a run signed in, for tests that are to do the same. Each secret in it stands as {{NAME}}.
type SignIn struct {
	// Steps open the form, fill it in and send it. Onward are the presses after that, which a provider may ask for only once.
	Steps  []page.Action `json:"steps,omitempty"`
	Onward []page.Action `json:"onward,omitempty"`
	// Headers go to the app's own origin, and so do the User and Password of basic auth.
	Headers  map[string]string `json:"headers,omitempty"`
	User     string            `json:"user,omitempty"`
	Password string            `json:"password,omitempty"`
	// NeedsState is set if a saved state was a part of the login.
	NeedsState bool `json:"needs_state,omitempty"`
}
