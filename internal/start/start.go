// Package start holds the screens that come before a run's view: the start
// screen and the list of saved sessions.
package start

import (
	"context"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"

	"github.com/peruse/peruse/report/archive"
	"github.com/peruse/peruse/themes"
	"github.com/peruse/peruse/ui"
)

// Options says where the sessions are, and how to show them.
type Options struct {
	OutputDir string
	Filter    archive.Filter
	Theme     themes.Pair
	// Open plays a session while the screen is put away. Its error is shown
	// when the screen comes back.
	Open func(dir string) error
}

// Form is what the start screen offers.
type Form struct {
	// Request holds the values that the fields begin with, but for Login and Writes.
	Request
	Personas []Persona
	// Logins gives the names on offer for an address, and the one to begin with, if any.
	Logins func(url string) (names []string, usual string)
	// FindModel runs in the background. Its error says why there is no model.
	FindModel func(context.Context) (name string, err error)
}

// Persona is one that the user can tick.
type Persona struct {
	Name, About string
	NeedsModel  bool
}

// Request is a run that the user asked for.
type Request struct {
	URL, Task string
	// Chosen holds the names of personas.
	Chosen []string
	// Login is empty for a guest. Writes is a value of --writes.
	Login, Writes string
}

// Sessions shows the list of sessions until the user quits or ctx is done.
func Sessions(ctx context.Context, options Options) error { return newModel(options).show(ctx) }

// Ask shows the start screen. The request is nil if the user quit or ctx is done.
func Ask(ctx context.Context, options Options, offer Form) (*Request, error) {
	m := newModel(options)
	m.form = newForm(offer)
	m.focusOn(urlField)
	ctx, cancel := context.WithCancel(ctx)
	found := make(chan struct{})
	var answer modelMsg
	go func() {
		defer close(found)
		answer.name, answer.err = offer.FindModel(ctx)
	}()
	defer func() {
		cancel()
		<-found
	}()
	m.awaitModel = func() tea.Msg {
		<-found
		return answer
	}
	err := m.show(ctx)
	return m.request, err
}

// show comes back after each session that the user opens.
func (m *model) show(ctx context.Context) error {
	for ctx.Err() == nil {
		m.opening = ""
		witness := ui.Witnessed(m)
		program := tea.NewProgram(witness, ui.Colours(os.Stdout), tea.WithoutSignalHandler())
		stop := context.AfterFunc(ctx, program.Quit)
		_, err := program.Run()
		stop()
		if err != nil {
			return witness.Explain(fmt.Errorf("the screen failed (%w); see `peruse --help` for the commands", err))
		}
		if m.opening == "" {
			break
		}
		m.problem = m.options.Open(m.opening)
	}
	return nil
}
