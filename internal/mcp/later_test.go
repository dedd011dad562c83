package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/peruse/peruse/internal/config"
	"github.com/peruse/peruse/session"
)

// connect serves a host whose app never starts.
func connect(t *testing.T) *sdk.ClientSession {
	settings := config.Settings{URL: "http://localhost:1", OutputDir: t.TempDir()}
	host := Host{Settings: settings, ReplyWithin: time.Millisecond,
		Load: func(config.Command, string, string) (config.Settings, error) { return settings, nil },
		Prepare: func(ctx context.Context, _ session.Command, _ config.Settings, _ func(session.Options) error) error {
			<-ctx.Done()
			return errors.New("the app did not start")
		}}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error)
	go func() { served <- Serve(context.WithoutCancel(t.Context()), host, serverIn, serverOut) }()
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = client.Close()
		<-served // which it is only once the calls that still wait have ended
	})
	return client
}

func TestALongCallGoesOnUnderATicket(t *testing.T) {
	client := connect(t)
	call := func(tool, arguments string) (string, *sdk.CallToolResult) {
		result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*sdk.TextContent).Text, result
	}
	if text, result := call("scan", `{}`); !strings.Contains(text, "ticket 1") || result.IsError || result.StructuredContent == nil {
		t.Fatalf("scan replies %q, %+v", text, result)
	}
	call("open", `{}`)
	text, _ := call("wait", `{"ticket": 1}`)
	if !strings.Contains(text, "ticket 1") {
		t.Fatalf("wait replies %q", text)
	}
	for strings.Contains(text, "ticket 1") {
		text, _ = call("wait", `{"ticket": 1, "stop": true}`)
	}
	if text != "the app did not start" {
		t.Errorf("the result is %q", text)
	}
	if text, result := call("wait", `{"ticket": 1}`); !result.IsError || !strings.Contains(text, "[2]") {
		t.Errorf("a used ticket gives %q", text)
	}
}

func TestWhatClientsRefuseOrCutIsAvoided(t *testing.T) {
	client := connect(t)
	const longest = 2048
	if n := len(client.InitializeResult().Instructions); n > longest {
		t.Errorf("the instructions have %d characters", n)
	}
	for tool, err := range client.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if schema, _ := json.Marshal(tool.InputSchema); strings.Contains(string(schema), `"type":[`) || len(tool.Description) > longest {
			t.Errorf("%s has a list of types, or too long a description: %s", tool.Name, schema)
		}
	}
}
