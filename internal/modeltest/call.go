package modeltest

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/peruse/peruse/llm"
)

// Call is one request for a completion, whichever API it came by.
type Call struct {
	// Index counts the calls before this one.
	Index    int
	Messages []llm.Message
	// Text is the text of all messages, and Images the number of their pictures.
	Text   string
	Images int
	// Schema is nil when the reply was not constrained.
	Schema    json.RawMessage
	MaxTokens int
	// Path, Header and Body are the request as it arrived.
	Path   string
	Header http.Header
	Body   []byte
}

// Last is the text of the last message.
func (c Call) Last() string {
	if len(c.Messages) == 0 {
		return ""
	}
	return c.Messages[len(c.Messages)-1].Text
}

// chatRequest joins the request bodies of the three APIs.
type chatRequest struct {
	System   content
	Messages []struct {
		Role    llm.Role
		Content content
		Images  [][]byte
	}
	Format         json.RawMessage
	ResponseFormat struct {
		JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
	} `json:"response_format"`
	OutputConfig struct {
		Format struct{ Schema json.RawMessage }
	} `json:"output_config"`
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Options             struct {
		NumPredict int `json:"num_predict"`
	}
}

// content is a message's body: a string, or a list of parts.
type content struct {
	texts  []string
	images [][]byte
}

// UnmarshalJSON implements [json.Unmarshaler].
func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		c.texts = []string{text}
		return nil
	}
	var parts []struct {
		Type, Text string
		Source     struct{ Data []byte }
		ImageURL   struct{ URL string } `json:"image_url"`
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		switch part.Type {
		case "text":
			c.texts = append(c.texts, part.Text)
		case "image":
			c.images = append(c.images, part.Source.Data)
		default:
			_, encoded, _ := strings.Cut(part.ImageURL.URL, ";base64,")
			image, err := base64.StdEncoding.DecodeString(encoded)
			if err != nil {
				return err
			}
			c.images = append(c.images, image)
		}
	}
	return nil
}

func readCall(r *http.Request) (Call, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Call{}, err
	}
	var request chatRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return Call{}, err
	}
	call := Call{
		Path: r.URL.Path, Header: r.Header, Body: body,
		MaxTokens: max(request.MaxTokens, request.MaxCompletionTokens, request.Options.NumPredict),
	}
	for _, schema := range []json.RawMessage{request.Format, request.ResponseFormat.JSONSchema.Schema, request.OutputConfig.Format.Schema} {
		if schema != nil {
			call.Schema = schema
		}
	}
	if request.System.texts != nil {
		call.add(llm.System, request.System.texts, nil)
	}
	for _, message := range request.Messages {
		call.add(message.Role, message.Content.texts, append(message.Images, message.Content.images...))
	}
	return call, nil
}

func (c *Call) add(role llm.Role, texts []string, images [][]byte) {
	message := llm.Message{Role: role, Text: strings.Join(texts, "\n\n")}
	if len(images) > 0 {
		message.Image = images[0]
	}
	if len(c.Messages) > 0 {
		c.Text += "\n\n"
	}
	c.Text += message.Text
	c.Images += len(images)
	c.Messages = append(c.Messages, message)
}
