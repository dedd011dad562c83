package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// Download is a model that an Ollama server could fetch. [Diagnose] offers them.
type Download struct {
	Model  string
	server *server
}

// Progress is how far a download has come, in bytes, over the layers announced so far.
type Progress struct {
	Status           string
	Completed, Total int64
}

// Run has the server fetch the model, and calls report as it does. Ollama resumes a download that was cut off.
func (d Download) Run(ctx context.Context, report func(Progress)) error {
	response, err := d.server.open(ctx, "api/pull", encode(map[string]string{"model": d.Model}))
	if err != nil {
		if said := asProblem(err); said.status != 0 {
			return d.failed(strings.TrimSpace(said.said))
		}
		return err
	}
	defer func() { _ = response.Body.Close() }()
	layers := map[string]Progress{}
	for lines := json.NewDecoder(response.Body); ; {
		var line struct {
			Progress
			Digest, Error string
		}
		if err := lines.Decode(&line); err != nil {
			return cmp.Or(context.Cause(ctx), d.failed("the connection ended early"))
		}
		if line.Error != "" {
			return d.failed(d.server.printable(line.Error))
		}
		if line.Status == "success" {
			return nil
		}
		layers[line.Digest] = line.Progress
		sum := Progress{Status: d.server.printable(line.Status)}
		for _, layer := range layers {
			sum.Completed += layer.Completed
			sum.Total += layer.Total
		}
		report(sum)
	}
}

func (d Download) failed(why string) error {
	if strings.Contains(why, "file does not exist") {
		return &problem{
			cause: fmt.Sprintf("Ollama's library has no %q", d.Model),
			fix:   "the nearest known tag is " + cmp.Or(correctTag(d.Model), nearestName(d.Model, visionTags())),
		}
	}
	return &problem{
		cause: fmt.Sprintf("Ollama could not download %q (%s)", d.Model, why),
		fix:   "check its network connection and disk space, then try again to resume",
	}
}
