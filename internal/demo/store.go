package demo

import (
	"slices"
	"sync"
	"time"
)

// state is all that a write can change. Every visitor shares it.
type state struct {
	Cart     cart
	Orders   []order // newest first
	Account  account
	SignedIn bool
}

type store struct {
	mu    sync.Mutex
	state state
}

// newStore starts signed in and with a filled cart, so that every page can be
// reached without a write.
func newStore(products []product, faults faultSet) *store {
	owner := account{Email: "shop@oddshape.example", TimeZone: "America/New_York"}
	if faults[faultTimeZone] {
		owner.TimeZone = "New York"
	}
	return &store{state: state{
		Cart:     cart{{products[0], 1}, {products[4], 2}},
		Orders:   pastOrders(products, time.Now()),
		Account:  owner,
		SignedIn: true,
	}}
}

func (s *store) snapshot() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	copied := s.state
	copied.Cart, copied.Orders = slices.Clone(copied.Cart), slices.Clone(copied.Orders)
	return copied
}

func (s *store) update(change func(*state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}
