package browser

import (
	"bufio"
	"errors"
	"os"
)

// pipe speaks the protocol as --remote-debugging-pipe does: JSON, each message
// ended by a NUL. Unlike a port, it is closed to other programs, and the
// browser exits when it breaks.
type pipe struct {
	toBrowser, fromBrowser *os.File
	reader                 *bufio.Reader
}

func newPipe(toBrowser, fromBrowser *os.File) *pipe {
	return &pipe{toBrowser, fromBrowser, bufio.NewReaderSize(fromBrowser, 1<<16)}
}

func (p *pipe) Send(message []byte) error {
	_, err := p.toBrowser.Write(append(message, 0))
	return err
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Close() error { return errors.Join(p.toBrowser.Close(), p.fromBrowser.Close()) }
