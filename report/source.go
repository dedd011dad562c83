package report

import (
	"github.com/peruse/peruse/internal/journey"
	"github.com/peruse/peruse/internal/redact"
	"github.com/peruse/peruse/internal/report/statemap"
	"github.com/peruse/peruse/session/journal"
)

// Source is a run, read for its reports.
type Source struct {
	*journal.Run
	graph statemap.Graph
	logs  journey.Logs
}

// Read adds up the journal in dir. The run need not have ended. Tokens are
// redacted, since an older journal may hold them.
func Read(dir string) (*Source, error) {
	var redactor redact.Redactor
	source := &Source{logs: journey.Logs{}}
	var err error
	source.Run, err = journal.LoadThrough(dir, func(from string, record journal.Record) journal.Record {
		record = redact.Value(&redactor, record)
		source.graph.Add(from, record)
		source.logs.Add(from, record)
		return record
	})
	if err != nil {
		return nil, err
	}
	return source, nil
}
