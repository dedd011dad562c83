package devserver

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// Log marks a moment in what a server prints. The function that it returns gives the lines since then, or the last of them.
// They are not safe to show as they are.
type Log = func() (since func() string)

// Log follows the command's output.
func (p *Process) Log() (since func() string) {
	from := p.output.size()
	return func() string { return strings.Join(p.output.linesAfter(from), "\n") }
}

// FollowFile follows a file that a server logs to. The server may empty it or begin it anew.
func FollowFile(name string) (Log, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the server log %s is not a plain file; give --server-log the file that the app writes to", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the server log (%w); give --server-log the file that the app writes to", err)
	}
	_ = file.Close() // it was only tried
	return func() func() string {
		before, _ := os.Stat(name) // a file that is gone for now is read from its start
		return func() string { return gained(name, before) }
	}, nil
}

func gained(name string, before os.FileInfo) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // it was only read
	now, err := file.Stat()
	if err != nil {
		return ""
	}
	var from int64
	if before != nil && os.SameFile(before, now) && before.Size() <= now.Size() {
		from = before.Size()
	}
	// One byte too many tells the tail that its first line is cut.
	from = max(from, now.Size()-tailBytes-1)
	var end tail
	_, _ = io.Copy(&end, io.NewSectionReader(file, from, now.Size()-from)) // what could be read will do
	return strings.Join(end.linesAfter(0), "\n")
}
