package llm

import (
	"encoding/base64"

	"github.com/tmc/langchaingo/llms"
)

// messages puts the conversation in the form that the back end takes.
func (c *call) messages() []llms.MessageContent {
	var turns []llms.MessageContent
	for _, message := range c.Messages {
		role, parts := c.role(message.Role), c.parts(message)
		last := len(turns) - 1
		switch {
		case len(parts) == 0:
		case last >= 0 && turns[last].Role == role && c.server.backend != backendOllama:
			// Many chat templates insist that roles alternate. Ollama merges by
			// itself, and needs the split to keep the picture after the history.
			turns[last].Parts = c.join(turns[last].Parts, parts)
		default:
			turns = append(turns, llms.MessageContent{Role: role, Parts: parts})
		}
	}
	if c.server.backend == backendAnthropic {
		markCacheable(turns)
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
	if message.Text != "" {
		parts = append(parts, llms.TextPart(message.Text))
	}
	return parts
}

// join appends parts, making neighbouring texts one, since text-only templates
// take only a string. Anthropic's stay apart because it caches by part.
func (c *call) join(first, second []llms.ContentPart) []llms.ContentPart {
	end, endsInText := first[len(first)-1].(llms.TextContent)
	start, startsWithText := second[0].(llms.TextContent)
	if endsInText && startsWithText && c.server.backend != backendAnthropic {
		first[len(first)-1], second = llms.TextPart(end.Text+"\n\n"+start.Text), second[1:]
	}
	return append(first, second...)
}

// markCacheable asks Anthropic to cache the system prompt, the one prefix that every later call repeats exactly.
func markCacheable(turns []llms.MessageContent) {
	if len(turns) > 0 && turns[0].Role == llms.ChatMessageTypeSystem {
		last := &turns[0].Parts[len(turns[0].Parts)-1]
		*last = llms.WithCacheControl(*last, &llms.CacheControl{Type: "ephemeral"})
	}
}
