package explore

import "sync"

// Claims holds the tasks that the members of a group have taken on. Each does first what no other
// has, so that together they cover more. The zero value is ready, and nil is for one who is alone.
type Claims struct{ takers sync.Map }

func (c *Claims) take(t *task, by *Graph) {
	if c != nil {
		c.takers.LoadOrStore(t.sameKey, by)
	}
}

// share gives a task back to all. Each member is to meet a dialog or a menu with its own eyes and hands.
func (c *Claims) share(t *task) {
	if c != nil {
		c.takers.Store(t.sameKey, (*Graph)(nil))
	}
}

func (c *Claims) isOthers(t *task, than *Graph) bool {
	if c == nil {
		return false
	}
	taker, isTaken := c.takers.Load(t.sameKey)
	return isTaken && taker != than && taker != (*Graph)(nil)
}
