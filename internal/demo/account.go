package demo

import (
	"net/http"
	"net/mail"
	"slices"
)

type account struct {
	Email, TimeZone string
	Newsletter      bool
}

type timeZone struct{ ID, Label string }

func accountPage() page {
	return page{Name: "account", Title: "Account", Zones: []timeZone{
		{"America/New_York", "New York"}, {"Europe/Lisbon", "Lisbon"}, {"Asia/Tokyo", "Tokyo"}, {"UTC", "UTC"},
	}}
}

func isEmail(text string) bool {
	_, err := mail.ParseAddress(text)
	return err == nil
}

func (a *app) showAccount(w http.ResponseWriter, r *http.Request) { a.render(w, r, accountPage()) }

func (a *app) saveAccount(w http.ResponseWriter, r *http.Request) {
	form := accountPage()
	saved := account{r.FormValue("email"), r.FormValue("zone"), r.FormValue("newsletter") != ""}
	if !isEmail(saved.Email) || !slices.ContainsFunc(form.Zones, func(z timeZone) bool { return z.ID == saved.TimeZone }) {
		a.refuse(w, r, form, "Enter a valid email address and choose a time zone.")
		return
	}
	a.store.update(func(s *state) { s.Account = saved })
	confirm(w, r, "/account", "saved")
}

func (a *app) subscribe(w http.ResponseWriter, r *http.Request) {
	if !isEmail(r.FormValue("email")) {
		a.refuse(w, r, page{Name: "home", Title: "Newsletter", Products: a.products}, "Enter a valid email address.")
		return
	}
	a.store.update(func(s *state) { s.Account.Newsletter = true })
	confirm(w, r, "/", "subscribed")
}

func (a *app) deleteAccount(w http.ResponseWriter, r *http.Request) {
	a.store.update(func(s *state) { s.Account, s.Cart, s.SignedIn = account{TimeZone: "UTC"}, nil, false })
	confirm(w, r, "/account", "deleted")
}

func (a *app) setSignedIn(signedIn bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a.store.update(func(s *state) { s.SignedIn = signedIn })
		http.Redirect(w, r, "/account", http.StatusSeeOther)
	}
}
