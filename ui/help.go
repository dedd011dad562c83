package ui

import (
	"slices"

	"charm.land/bubbles/v2/key"
)

const (
	helpKeyColumn = 12
	// helpColumn is the least room for a key with its meaning, and maxHelpColumn the most.
	helpColumn, maxHelpColumn = 29, 56
)

type helpTopic struct {
	title string
	keys  []key.Binding
}

// told is an entry of the help that is not one binding.
func told(label, meaning string) key.Binding { return key.NewBinding(key.WithHelp(label, meaning)) }

// helpTopics has the keys that work here and now.
func (m *model) helpTopics() []helpTopic {
	k := m.keys
	if m.reading {
		return []helpTopic{{"Reports", m.readerKeys()}, {"On the marked finding", k.onFinding()}}
	}
	topics := []helpTopic{{"Look around", []key.Binding{
		told("tab ← → h l", "next or previous pane"), k.jump, k.zoom, told("↑ ↓ k j", "pick a row and its page"), told("pgup pgdn", "a page up or down"),
		told("g G", "to the start or the end"), told("click wheel", "pick a pane or a row"), k.facet, k.aim, k.back, k.reports, k.quit, k.interrupt,
	}}}
	if m.isGroup() {
		topics = append(topics, helpTopic{"Personas", []key.Binding{k.grid, told("] [", "next or previous persona"), told("enter", "open the picked card")}})
	}
	if m.player != nil {
		topics = append(topics, helpTopic{"Replay", []key.Binding{
			k.play, k.faster, k.slower, k.forward, k.rewind, told("click drag", "scrub on the bar"),
			k.nextStep, k.previousStep, k.nextFinding, k.previousFinding,
		}})
	} else if slices.ContainsFunc(m.tabs, (*tab).listens) {
		topics = append(topics, helpTopic{"Steer", []key.Binding{k.pause, k.step, k.hint, k.followUp, k.allow, k.mark, k.mute, k.yes}})
	}
	return append(topics, helpTopic{"On a finding", k.onFinding()})
}

// helpView fills columns with the topics, and splits one only if it must.
func (m *model) helpView() []string {
	size := m.body().Size()
	height := size.Y - 2
	var entries []string
	for _, topic := range m.helpTopics() {
		if used := len(entries) % height; used > 0 && used+len(topic.keys)+2 > height && len(topic.keys) < height {
			entries = append(entries, make([]string, height-used)...)
		} else if used > 0 {
			entries = append(entries, "")
		}
		entries = append(entries, m.theme.Text.Bold(topic.title))
		for _, binding := range topic.keys {
			entries = append(entries, m.theme.Accent.Bold(Fit(binding.Help().Key, helpKeyColumn))+m.theme.Muted.Paint(binding.Help().Desc))
		}
	}
	columns := (len(entries) + height - 1) / height
	width := min(max((size.X-2)/columns, helpColumn), maxHelpColumn)
	lines := make([]string, height)
	for i, entry := range entries {
		lines[i%height] += Fit("  "+entry, width)
	}
	return box{theme: m.theme, size: size, focused: true, title: m.theme.Accent.Bold("Keys")}.around(lines)
}
