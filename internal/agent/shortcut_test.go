package agent_test

import (
	"strings"
	"testing"

	"github.com/peruse/peruse/internal/agent"
	"github.com/peruse/peruse/internal/modeltest"
	"github.com/peruse/peruse/page"
	"github.com/peruse/peruse/session/explore"
)

func shopMap() explore.Map {
	screen := func(path, template, title string, fields ...string) explore.MappedScreen {
		return explore.MappedScreen{URL: "http://app.test" + path, Template: template, Title: title, Fields: fields, State: "s"}
	}
	return explore.Map{Screens: []explore.MappedScreen{
		screen("/orders", "/orders", "Orders"),
		screen("/customers", "/customers", "Customers"),
		screen("/customers/7/edit", "/customers/:id/edit", "Edit customer", "Name"),
		screen("/customers/new", "/customers/new", "New customer", "Name", "Email"),
	}}
}

func linkTo(name, path string) page.Control {
	return with(control("link", name), func(c *page.Control) { c.Href = "http://app.test" + path })
}

func TestTheScreensOfATaskAreNumberedChoices(t *testing.T) {
	for _, answer := range []string{say("click", 2, ""), say("navigate", 2, "New customer"), say("navigate", 0, "/customers/new")} {
		r := start(t, pageOf("Home", linkTo("Customers", "/customers")),
			agent.Options{Task: "Add a new customer", Map: shopMap(), TextOnly: true}, modeltest.Replies(answer))
		if choice := r.wantAction("go to http://app.test/customers/new"); !choice.Remembered {
			t.Errorf("%s: a screen that is gone would be a finding", answer)
		}
		wantText(t, r.prompt().Last(), "Other screens", `[2] "New customer" at /customers/new with fields Name, Email`+"\n</page>")
		wantText(t, string(r.prompt().Schema), `"enum":[0,1,2]`)
	}
}

func TestAScreenThatALinkLeadsToIsOpenedByThatLink(t *testing.T) {
	r := start(t, pageOf("Home", linkTo("Add", "/customers/new")),
		agent.Options{Task: "Add a new customer", Map: shopMap(), TextOnly: true}, modeltest.Replies(say("click", 1, "")))
	r.wantAction(`click link "Add"`)
	wantText(t, r.prompt().Last(), `[1] "New customer" at /customers/new`, `[2] "Customers" at /customers`)
}

func TestAScreenIsNotOffered(t *testing.T) {
	for name, test := range map[string]struct {
		task  string
		shown *page.Page
		want  bool
	}{
		"of the record that the task names": {"Edit customer 7", pageOf("Home"), true},
		"of another record":                 {"Edit customer 12", pageOf("Home"), false},
		"whose link is now off limits": {"Edit customer 7",
			pageOf("Home", with(linkTo("Wipe", "/customers/7/edit"), func(c *page.Control) { c.Forbidden = "says wipe" })), false},
	} {
		r := start(t, test.shown, agent.Options{Task: test.task, Map: shopMap(), TextOnly: true}, modeltest.Replies(say("wait", 0, "")))
		r.next()
		if got := strings.Contains(r.prompt().Last(), "/customers/7/edit"); got != test.want {
			t.Errorf("a screen %s: offered is %t", name, got)
		}
	}
}

func TestNoScreenIsOfferedWhileALoadWouldLoseInput(t *testing.T) {
	r := start(t, formPage(), agent.Options{Task: "Add a new customer", Map: shopMap(), TextOnly: true},
		modeltest.Replies(say("type", 1, "Ada"), say("wait", 0, ""), say("wait", 0, "")))
	r.next()
	r.next()
	wantNoText(t, r.prompt().Last(), "Other screens")
	r.page = formPage()
	r.page.Traces.Sent++
	r.next()
	wantText(t, r.prompt().Last(), "Other screens")
}

func TestAStaleScreenCostsTwoStepsAndNoCall(t *testing.T) {
	r := start(t, pageOf("Home"), agent.Options{Task: "Add a new customer", Map: shopMap(), TextOnly: true},
		modeltest.Replies(say("click", 1, ""), say("wait", 0, "")))
	r.wantAction("go to http://app.test/customers/new")
	r.page = &page.Page{URL: "http://app.test/customers/new", Status: 404}
	if back := r.wantAction("go back"); back.Model != nil {
		t.Error("the model was asked")
	}
	r.page = pageOf("Home")
	r.next()
	wantText(t, r.prompt().Last(), "That screen did not open")
	wantNoText(t, r.prompt().Last(), "/customers/new")
}

// customerForm has 1 Name, 2 Email (required), 3 Notes, 4 Country, 5 Admin, 6 and 7 the plans, and 8 Save.
func customerForm(changes ...func([]page.Control)) *page.Page {
	inForm := func(role, name, kind string) page.Control {
		return with(control(role, name), func(c *page.Control) { c.Type, c.Form, c.Field = kind, 1, strings.ToLower(name) })
	}
	c := []page.Control{
		inForm("textbox", "Name", "text"), inForm("textbox", "Email", "email"), inForm("textbox", "Notes", "text"),
		inForm("combobox", "Country", "select"), inForm("checkbox", "Admin", "checkbox"),
		inForm("radio", "Free", "radio"), inForm("radio", "Pro", "radio"), inForm("button", "Save", "submit"),
	}
	c[1].Required, c[3].Value, c[3].Options, c[5].Field, c[6].Field = true, "Chile", []string{"Chile", "Norway"}, "plan", "plan"
	for _, change := range changes {
		change(c)
	}
	return pageOf("New customer", c...)
}

func TestAFormIsOneChoice(t *testing.T) {
	const name, email, save = `type "Ada" into textbox "Name"`, `type "tester@example.com" into textbox "Email"`, `click button "Save"`
	unchanged := func([]page.Control) {}
	for title, test := range map[string]struct {
		task, values string
		change       func([]page.Control)
		want         []string
		note         string
	}{
		"every kind of field": {"Add Ada from Norway as an admin on Pro",
			`{"name":"Ada","email":"","notes":"","country":"Norway","admin":"check","plan":"Pro","press":"Save"}`, unchanged,
			[]string{name, `select "Norway" in combobox "Country"`, `check checkbox "Admin"`, `check radio "Pro"`, email, save}, ""},
		"a reply that no schema held": {"Add admin Ada", "```json\n" + `{"Name":"Ada","Admin":true,"Notes":null,"Press":"save"}` + "\n```", unchanged,
			[]string{name, `check checkbox "Admin"`, email, save}, ""},
		"left unsent":           {"Fill in Ada", `{"name":"Ada","press":"nothing"}`, unchanged, []string{name, email}, ""},
		"a field to stay blank": {"Add Ada with no email", `{"name":"Ada","press":"Save"}`, unchanged, []string{name, save}, ""},
		"a change that nobody asked for": {"Add Ada", `{"name":"Ada","admin":"check","country":"Chile","press":"Save"}`, unchanged,
			[]string{name, email}, `"Admin" was left as it is, since the task does not speak of it. The form has not been sent.`},
		"an edit": {"Rename Bea to Ada", `{"name":"Ada","press":"Save"}`,
			func(c []page.Control) { c[0].Value, c[1].Value = "Bea", "bea@shop.test" }, []string{name, save}, ""},
		"a button that is off limits": {"Add Ada", `{"name":"Ada","press":"Save"}`,
			func(c []page.Control) { c[7].Forbidden = "says so" }, []string{name, email}, `"Save" is off limits`},
		"a sign-in": {"Sign in as Ada", `{"name":"Ada","press":"Sign in"}`,
			func(c []page.Control) { c[2].Type, c[2].Required, c[7].Name = "password", true, "Sign in" }, []string{name, `click button "Sign in"`}, ""},
		"no values": {"Add Ada", say("type", 1, "Ada"), unchanged, nil, "You gave no values"},
	} {
		t.Run(title, func(t *testing.T) {
			r := start(t, customerForm(test.change), agent.Options{Task: test.task, TextOnly: true, MaxNudges: 3},
				modeltest.Replies(say("fill_form", 1, ""), test.values, say("wait", 0, "")))
			for _, want := range append(test.want, "wait") {
				r.wantAction(want)
				r.last.Changed = true
			}
			if calls := len(r.server.Calls()); calls != 3 {
				t.Errorf("the form and the next action took %d calls", calls)
			}
			wantText(t, r.prompt().Last(), test.note)
		})
	}
}

func TestTheFormsValuesAreHeldToASchema(t *testing.T) {
	r := start(t, customerForm(), agent.Options{Task: "Add Ada"}, modeltest.Replies(say("fill_form", 8, ""), `{"name":"Ada"}`))
	r.next()
	first, second := r.server.Calls()[0], r.prompt()
	wantText(t, first.Last(), "fill_form fills in a whole form. Its id is 1.")
	wantText(t, string(first.Schema), `"fill_form"`)
	wantText(t, second.Last(), "name, email, notes, country, admin (check | uncheck), plan (Free | Pro), press (Save | nothing):")
	wantText(t, string(second.Schema), `"name":{"type":"string"}`, `"enum":["","Chile","Norway"]`, `"press":{"type":"string","enum":["Save","nothing"]}`)
	if second.Images > 0 || first.Messages[0].Text != second.Messages[0].Text {
		t.Error("the second call has a picture, or another start")
	}
}

func TestAFormIsNotSentAfterASurprise(t *testing.T) {
	for note, surprise := range map[string]func(*run){
		"The rest of the form was not filled in": func(r *run) { r.last.Failed = true },
		"further fields":                         func(r *run) { r.page = pageOf("New customer", append(customerForm().Controls, field("Company"))...) },
	} {
		r := start(t, customerForm(), agent.Options{Task: "Add Ada", TextOnly: true},
			modeltest.Replies(say("fill_form", 1, ""), `{"name":"Ada","press":"Save"}`, say("wait", 0, "")))
		r.next()
		surprise(r)
		r.wantAction("wait")
		wantText(t, r.prompt().Last(), note, "has not been sent")
	}
}

func TestAStepwisePlannerFillsInNoForm(t *testing.T) {
	r := start(t, customerForm(), agent.Options{Task: "Add Ada", TextOnly: true, Stepwise: true},
		modeltest.Replies(say("fill_form", 1, ""), say("type", 1, "Ada")))
	r.wantAction(`type "Ada" into textbox "Name"`)
	wantNoText(t, r.server.Calls()[0].Text+string(r.prompt().Schema), "fill_form")
}
