package verify_test

import (
	"testing"

	"github.com/peruse/peruse/internal/sitetest"
	"github.com/peruse/peruse/session"
)

func TestARecordIsOpenedSortedAndAddedUp(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, sitetest.Pages{
		"/": `<nav><a href=/customers>Customers</a></nav><h1>Home</h1>`,
		"/customers": `<table><tr><th>Name<th>City<th><tr><td>Acme Labs<td>Rome<td><a href=/labs>View</a> <button>Delete</button>
			<tr><td>Acme<td>Oslo<td><a href=/acme>View</a> <button>Delete</button><tr><td>Bolt<td>Bern<td><a href=/bolt>View</a> <button>Delete</button></table>`,
		"/acme": `<h1>Acme</h1><a href=/>Price</a><table><thead><tr><th><button onclick="by(0)">Item</button><th><button onclick="by(1)">Price</button>
			<tbody id=lines><tr><td>Lamp<td>$100.00<tr><td>Pen<td>$9.00<tr><td>Desk<td>$20.00<tfoot><tr><td>Total<td>$129.00</table><script>
			const by = (i) => lines.append(...[...lines.rows].sort((a, b) => a.cells[1].innerText.slice(1) - b.cells[1].innerText.slice(1)))</script>`,
	})
	const say = `Open the customer "Acme". The total adds up. Click the "Price" column header. The prices are in ascending order.
		Click the "Item" column header. The table is in ascending order.`
	result := verify(t, session.Options{URL: site.URL, Instructions: say, CheckTimeout: noWait})
	wantVerdict(t, result, "failed", `passed expect "total" adds up`, `passed expect column "prices" in ascending order`, "Check 3", "Pen stands before Desk")
}
