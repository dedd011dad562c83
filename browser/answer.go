package browser

import (
	"github.com/go-rod/rod/lib/proto"

	"github.com/peruse/peruse/internal/redact"
)

// maxAnswers bounds the memory of a context whose answers nobody collects.
const maxAnswers = 500

// Answers returns the latest answers since the last call, oldest first.
func (c *Context) Answers() (answers []Answer) {
	c.locked(func() { answers, c.network.answers = c.network.answers, nil })
	return redact.Value(c.redactor, answers)
}

func (n *network) keepAnswer(r *request, status int) {
	if r != nil && status != 0 && (isCall(r.resource) || r.resource == proto.NetworkResourceTypeDocument) {
		n.answers = append(n.answers[max(0, len(n.answers)-maxAnswers+1):], Answer{Method: r.method, URL: r.url.String(), Status: status})
		n.watch.answered(n.answers[len(n.answers)-1])
	}
}
