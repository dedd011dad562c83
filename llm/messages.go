package llm

import (
	"encoding/base64"
	"slices"

	"github.com/tmc/langchaingo/llms"

	"github.com/peruse/peruse/internal/lazyregexp"
)

// messages puts the conversation in the form that the back end takes.
func (c *call) messages() []llms.MessageContent {
	var turns []llms.MessageContent
	for i, message := range c.Messages {
		role, parts := c.role(message.Role), c.parts(message)
		if c.server.backend == backendAnthropic && len(parts) > 0 && c.endsAPrefix(i) {
			parts[len(parts)-1] = llms.WithCacheControl(parts[len(parts)-1], &llms.CacheControl{Type: "ephemeral"})
		}
		last := len(turns) - 1
		switch {
		case len(parts) == 0:
		case last >= 0 && turns[last].Role == role && (c.server.backend != backendOllama || c.quirks.has(noSystemRole)):
			// Many chat templates insist that roles alternate. Ollama needs the split to
			// keep the picture after the history, so it has that until a template objects.
			turns[last].Parts = c.join(turns[last].Parts, parts)
		default:
			turns = append(turns, llms.MessageContent{Role: role, Parts: parts})
		}
	}
	return turns
}

func (c *call) role(role Role) llms.ChatMessageType {
	switch {
	case role == System && !c.quirks.has(noSystemRole):
		return llms.ChatMessageTypeSystem
	case role == Assistant:
		return llms.ChatMessageTypeAI
	}
	return llms.ChatMessageTypeHuman
}

func (c *call) parts(message Message) []llms.ContentPart {
	const jpegType = "image/jpeg"
	var parts []llms.ContentPart
	switch backend := c.server.backend; {
	case len(message.Image) == 0 || c.quirks.has(noImages):
	case backend == backendOllama || backend == backendAnthropic:
		parts = append(parts, llms.BinaryPart(jpegType, message.Image))
	default:
		parts = append(parts, llms.ImageURLPart("data:"+jpegType+";base64,"+base64.StdEncoding.EncodeToString(message.Image)))
	}
	if c.server.backend == backendOllama {
		message.Text = defuseImageTags(message.Text)
	}
	texts := []string{message.Text}
	if message.Grows && c.server.backend == backendAnthropic {
		texts = lineWithLead.FindAllString(message.Text, -1) // Its cache matches only whole parts.
	}
	for _, text := range texts {
		if text != "" {
			parts = append(parts, llms.TextPart(text))
		}
	}
	return parts
}

// lineWithLead takes the break before a line, so that a line stays the same when another follows, and none is blank.
var lineWithLead = lazyregexp.New(`\s*\S.*`)

// join appends parts, making neighbouring texts one, since text-only templates
// take only a string. Anthropic's stay apart because it caches by part.
func (c *call) join(first, second []llms.ContentPart) []llms.ContentPart {
	if _, isPicture := second[0].(llms.BinaryContent); isPicture && len(second) > 1 && c.server.backend == backendOllama {
		first, second = slices.Insert(first, 0, second[0]), second[1:] // Its messages have one text each.
	}
	end, endsInText := first[len(first)-1].(llms.TextContent)
	start, startsWithText := second[0].(llms.TextContent)
	if endsInText && startsWithText && c.server.backend != backendAnthropic {
		first[len(first)-1], second = llms.TextPart(end.Text+"\n\n"+start.Text), second[1:]
	}
	return append(first, second...)
}

// endsAPrefix reports whether later requests will repeat all up to message i:
// the system prompt, and the user's last message but one.
func (c *call) endsAPrefix(i int) bool {
	later := c.Messages[i+1:]
	if len(later) == 0 || c.Messages[i].Role != User {
		return i == 0 && c.Messages[i].Role == System
	}
	return !slices.ContainsFunc(later[:len(later)-1], func(message Message) bool { return message.Role == User })
}
