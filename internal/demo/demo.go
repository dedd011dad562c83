// Package demo serves Oddshape, a small shop with a sales dashboard and
// deliberate faults for peruse to find. Every fault shows without a write.
package demo

import (
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"
)

//go:embed templates static
var files embed.FS

type app struct {
	faults   faultSet
	products []product
	sales    []day
	pages    pageSet
	store    *store
}

// New returns a fresh shop, safe for concurrent use, with the named faults
// switched off. Names ignore letter case, and "all" stands for every fault.
func New(fixed []string) (http.Handler, error) {
	faults, err := faultsExcept(fixed)
	if err != nil {
		return nil, err
	}
	pages, err := parsePages(faults)
	if err != nil {
		return nil, err
	}
	products := catalogue(faults)
	shop := &app{faults: faults, products: products, sales: salesHistory(faults), pages: pages, store: newStore(products, faults)}
	return shop.routes(), nil
}

func (a *app) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", a.showHome)
	mux.HandleFunc("GET /shop", a.showShop)
	mux.HandleFunc("GET /products/{slug}", a.showProduct)
	mux.HandleFunc("GET /cart", a.showPage("cart", "Cart"))
	mux.HandleFunc("GET /checkout", a.showPage("checkout", "Checkout"))
	mux.HandleFunc("GET /dashboard", a.showDashboard)
	mux.HandleFunc("GET /orders", a.showOrders)
	mux.HandleFunc("GET /account", a.showAccount)
	mux.HandleFunc("GET /help", a.showPage("help", "Help"))
	mux.HandleFunc("GET /help/returns", a.showPage("returns", "Returns policy"))
	mux.HandleFunc("GET /static/", serveStatic)
	mux.HandleFunc("GET /", a.showNotFound)

	mux.HandleFunc("GET /api/sales", a.getSales)
	mux.HandleFunc("GET /api/stock", a.getStock)
	mux.HandleFunc("GET /api/coupons", getCoupon)

	mux.HandleFunc("POST /cart", a.addToCart)
	mux.HandleFunc("POST /cart/remove", a.removeFromCart)
	mux.HandleFunc("POST /checkout", a.placeOrder)
	mux.HandleFunc("POST /newsletter", a.subscribe)
	mux.HandleFunc("POST /help", func(w http.ResponseWriter, r *http.Request) { confirm(w, r, "/help", "asked") })
	mux.HandleFunc("POST /account", a.saveAccount)
	mux.HandleFunc("POST /account/delete", a.deleteAccount)
	mux.HandleFunc("POST /sign-in", a.setSignedIn(true))
	mux.HandleFunc("POST /sign-out", a.setSignedIn(false))
	return mux
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path[1:]
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		// With any other type Chromium adds a MIME error to the 404: two signals for one fault.
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Header().Set("Cache-Control", "max-age=600")
	http.ServeFileFS(w, r, files, name)
}
