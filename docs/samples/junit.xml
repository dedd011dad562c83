<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite id="0" package="peruse" name="peruse focus-group" timestamp="2027-01-04T17:09:58" hostname="localhost" tests="18" failures="15" errors="0" skipped="0" time="139.056">
    <properties>
      <property name="url" value="http://127.0.0.1:8642/"></property>
      <property name="status" value="max_steps"></property>
    </properties>
    <testcase classname="peruse.run" name="the run checked the app" time="139.056"></testcase>
    <testcase classname="peruse.findings.number" name="Total $151.00 leaves out the quantities on the cart page [number-2b4b2fe9]" time="0">
      <failure message="major: Total $151.00 leaves out the quantities on the cart page" type="major">major: Total $151.00 leaves out the quantities on the cart page
Once the page is open, the page shows &#34;$151.00&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/cart

Evidence:
Expected: 173.00, from Halo lamp | 1 × $129.00 | Remove, Stripe mug | 2 × $22.00 | Remove
Got: $151.00

Wrong value: Total: $151.00

Written by the server, in the HTML of: GET /cart

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/cart</failure>
    </testcase>
    <testcase classname="peruse.findings.failure" name="The page says &#34;Thanks, you are on the list.&#34; though saving failed [failure-5382694d]" time="0">
      <failure message="major: The page says &#34;Thanks, you are on the list.&#34; though saving failed" type="major">major: The page says &#34;Thanks, you are on the list.&#34; though saving failed
After step 3, the page shows &#34;Thanks, you are on the list.&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/
2. type &#34;tester@example.com&#34; into textbox &#34;Email address&#34;
3. click button &#34;Subscribe&#34;

Evidence:
Expected: word of the failure, since POST /newsletter never reached the server.
Got: Thanks, you are on the list.

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/</failure>
    </testcase>
    <testcase classname="peruse.findings.write" name="The form does not send what was typed into &#34;Subject&#34; [write-3e81ea19]" time="0">
      <failure message="major: The form does not send what was typed into &#34;Subject&#34;" type="major">major: The form does not send what was typed into &#34;Subject&#34;
The form does not send what was typed into &#34;Subject&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/help
2. type &#34;tester@example.com&#34; into textbox &#34;Email address&#34;
3. type &#34;Sampleamber&#34; into textbox &#34;Subject&#34;
4. type &#34;Samplebirch&#34; into textbox &#34;Question&#34;
5. click button &#34;Send&#34;

Evidence:
Expected: &#34;Sampleamber&#34; in POST /help.
Got:  email=tester@example.com&amp;question=Samplebirch

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/help</failure>
    </testcase>
    <testcase classname="peruse.findings.link" name="The row Halo lamp opens Cone kettle on the product page [link-a8c885b3]" time="0">
      <failure message="major: The row Halo lamp opens Cone kettle on the product page" type="major">major: The row Halo lamp opens Cone kettle on the product page
The row Halo lamp opens Cone kettle on the product page.

Steps to reproduce:
1. go to http://127.0.0.1:8642/products/wiggle-vase
2. click link &#34;Halo lamp $129.00&#34;

Evidence:
Expected: Halo lamp, after a click on its link &#34;Halo lamp $129.00&#34;.
Got: Cone kettle, Goes well with, at http://127.0.0.1:8642/products/cone-kettle

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/products/wiggle-vase
- http://127.0.0.1:8642/products/arch-stool
- http://127.0.0.1:8642/products/sunrise-clock
- http://127.0.0.1:8642/products/halo-lamp</failure>
    </testcase>
    <testcase classname="peruse.findings.exception" name="A script crashes as the product page opens: Cannot read properties of null (reading &#39;width&#39;) [exception-a551b677]" time="0">
      <failure message="major: A script crashes as the product page opens: Cannot read properties of null (reading &#39;width&#39;)" type="major">major: A script crashes as the product page opens: Cannot read properties of null (reading &#39;width&#39;)
Once the page is open, a script throws &#34;Cannot read properties of null (reading &#39;width&#39;)&#34; and nothing catches it.

Steps to reproduce:
1. go to http://127.0.0.1:8642/products/wiggle-vase

Source: static/js/size.js:5
  1 | import { find, setText } from &#34;./page.js&#34;;
  2 |
  3 | /** @type {{width: number, height: number}} */
  4 | const size = JSON.parse(find(&#34;#size-data&#34;, HTMLScriptElement).text);
&gt; 5 | setText(&#34;#size&#34;, `${size.width} cm wide, ${size.height} cm tall`);

Evidence:
Uncaught TypeError: Cannot read properties of null (reading &#39;width&#39;)
    at &lt;anonymous&gt; (http://127.0.0.1:8642/static/js/size.js:5:26)

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/products/wiggle-vase</failure>
    </testcase>
    <testcase classname="peruse.findings.exception" name="&#34;Check stock&#34; crashes on the product page [exception-e2a76e2c]" time="0">
      <failure message="major: &#34;Check stock&#34; crashes on the product page" type="major">major: &#34;Check stock&#34; crashes on the product page
After step 2, a script throws &#34;Cannot read properties of null (reading &#39;map&#39;)&#34; and nothing catches it.

Steps to reproduce:
1. go to http://127.0.0.1:8642/products/wiggle-vase
2. click button &#34;Check stock&#34;

Source: static/js/stock.js:14, in checkStock
  10 |   if (!response?.ok) return setText(&#34;#stock&#34;, &#34;Stock levels are unavailable. Try again in a moment.&#34;);
  11 |   /** @type {{levels: Level[], incoming: Level[]}} */
  12 |   const stock = await response.json();
  13 |   const here = stock.levels.map((level) =&gt; `${level.place}: ${level.count} in stock.`);
&gt; 14 |   const coming = stock.incoming.map((level) =&gt; `${level.place}: ${level.count} on the way.`);
  15 |   setText(&#34;#stock&#34;, here.concat(coming).join(&#34; &#34;));
  16 | }

Evidence:
Uncaught (in promise) TypeError: Cannot read properties of null (reading &#39;map&#39;)
    at checkStock (http://127.0.0.1:8642/static/js/stock.js:14:33)

Request: GET /api/stock?product=wiggle-vase

The server answered:
{&#34;incoming&#34;: null, &#34;levels&#34;: [{&#34;count&#34;: 48, &#34;place&#34;: &#34;Warehouse&#34;}, …]}

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/products/wiggle-vase</failure>
    </testcase>
    <testcase classname="peruse.findings.exception" name="&#34;Total&#34; crashes on the orders page [exception-6b475301]" time="0">
      <failure message="major: &#34;Total&#34; crashes on the orders page" type="major">major: &#34;Total&#34; crashes on the orders page
After step 2, a script throws &#34;Cannot destructure property &#39;compare&#39; of &#39;sorters[(header.dataset.sort ?? &#34;&#34;)]&#39; as it is undefined.&#34; and nothing catches it.

Steps to reproduce:
1. go to http://127.0.0.1:8642/orders
2. click button &#34;Total&#34;

Source: static/js/table.js:36, in sortBy
  32 | }
  33 |
  34 | /** @param {HTMLTableCellElement} header */
  35 | function sortBy(header) {
&gt; 36 |   const { compare } = sorters[header.dataset.sort ?? &#34;&#34;];
  37 |   const direction = header.ariaSort === &#34;ascending&#34; ? -1 : 1;
  38 |   /** @param {HTMLTableRowElement} row */

Evidence:
Uncaught TypeError: Cannot destructure property &#39;compare&#39; of &#39;sorters[(header.dataset.sort ?? &#34;&#34;)]&#39; as it is undefined.
    at sortBy (http://127.0.0.1:8642/static/js/table.js:36:11)
    at &lt;anonymous&gt; (http://127.0.0.1:8642/static/js/table.js:46:93)

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/orders</failure>
    </testcase>
    <testcase classname="peruse.findings.http" name="The link &#34;Read the returns policy&#34; on the help page leads nowhere: /policies/returns [http-776c08cc]" time="0">
      <failure message="major: The link &#34;Read the returns policy&#34; on the help page leads nowhere: /policies/returns" type="major">major: The link &#34;Read the returns policy&#34; on the help page leads nowhere: /policies/returns
After step 2, the server answers GET /policies/returns with status 404.

Steps to reproduce:
1. go to http://127.0.0.1:8642/help
2. click link &#34;Read the returns policy&#34;

Evidence:
GET http://127.0.0.1:8642/policies/returns answered 404 Not Found

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/help</failure>
    </testcase>
    <testcase classname="peruse.findings.a11y" name="Buttons must have discernible text: the button beside &#34;Featured&#34; [a11y-8e6a7c79]" time="0">
      <failure message="major: Buttons must have discernible text: the button beside &#34;Featured&#34;" type="major">major: Buttons must have discernible text: the button beside &#34;Featured&#34;
Buttons must have discernible text: the button beside &#34;Featured&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/shop

Evidence:
button.button.ink: Element does not have inner text that is visible to screen readers
axe-core rule button-name, https://dequeuniversity.com/rules/axe/4.14/button-name

Reproduced: 1 of 1 replay in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/shop</failure>
    </testcase>
    <testcase classname="peruse.findings.content" name="The dashboard page shows NaN: &#34;Conversion rate: NaN%&#34; [content-b4486ce6]" time="0">
      <failure message="minor: The dashboard page shows NaN: &#34;Conversion rate: NaN%&#34;" type="minor">minor: The dashboard page shows NaN: &#34;Conversion rate: NaN%&#34;
Once the page is open, the page shows &#34;NaN&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/dashboard

Evidence:
dd#conversion &#34;NaN%&#34; reads &#34;NaN%&#34;.

Wrong value: Conversion rate: NaN%

Worked out by the page, from: GET /api/sales?range=fortnight

The server answered:
{&#34;orders&#34;: 488, &#34;points&#34;: [{&#34;label&#34;: &#34;Dec 21&#34;, &#34;previous&#34;: 327240, &#34;revenue&#34;: 336350}, …], &#34;shares&#34;: [{&#34;name&#34;: &#34;Lighting&#34;, &#34;percent&#34;: 38}, …]}

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/dashboard</failure>
    </testcase>
    <testcase classname="peruse.findings.filter" name="Filtering by &#34;Returned&#34; shows Boston, which is &#34;Delivered&#34; on the orders page [filter-458c0b71]" time="0">
      <failure message="minor: Filtering by &#34;Returned&#34; shows Boston, which is &#34;Delivered&#34; on the orders page" type="minor">minor: Filtering by &#34;Returned&#34; shows Boston, which is &#34;Delivered&#34; on the orders page
After step 2, the page shows &#34;Boston&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/orders
2. click tab &#34;Returned&#34;

Evidence:
Expected: only rows with &#34;Returned&#34;.
Got: #4808 | 2027-01-02 | Boston | Delivered | 2 | $44.00, #4806 | 2027-01-01 | Atlanta | Delivered | 1 | $89.00, #4804 | 2026-12-31 | Austin | Delivered | 3 | $387.00, #4803 | 2026-12-31 | Chicago | Delivered | 1 | $64.00, #4801 | 2026-12-30 | Boston | Delivered | 3 | $144.00

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/orders</failure>
    </testcase>
    <testcase classname="peruse.findings.sort" name="Sorting by Price puts $159.00 before $22.00 on the dashboard page [sort-fe8fa04c]" time="0">
      <failure message="minor: Sorting by Price puts $159.00 before $22.00 on the dashboard page" type="minor">minor: Sorting by Price puts $159.00 before $22.00 on the dashboard page
Sorting by Price puts $159.00 before $22.00 on the dashboard page.

Steps to reproduce:
1. go to http://127.0.0.1:8642/dashboard
2. click button &#34;Price&#34;

Evidence:
Expected: ascending order.
Got: $129.00, $145.00, $159.00, $22.00, $420.00, $48.00, $64.00, $89.00
That is the order of their text.

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/dashboard</failure>
    </testcase>
    <testcase classname="peruse.findings.http" name="The image arch-stool.png is missing on the shop page [http-47756355]" time="0">
      <failure message="minor: The image arch-stool.png is missing on the shop page" type="minor">minor: The image arch-stool.png is missing on the shop page
Once the page is open, the server answers GET /static/art/arch-stool.png with status 404.

Steps to reproduce:
1. go to http://127.0.0.1:8642/shop

Evidence:
GET http://127.0.0.1:8642/static/art/arch-stool.png answered 404 Not Found

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/shop
- http://127.0.0.1:8642/shop?sort=&amp;q=stool
- http://127.0.0.1:8642/shop?sort=&amp;q=
- http://127.0.0.1:8642/products/arch-stool</failure>
    </testcase>
    <testcase classname="peruse.findings.http" name="The stylesheet print.min.css is missing on the orders page [http-806a6d25]" time="0">
      <failure message="minor: The stylesheet print.min.css is missing on the orders page" type="minor">minor: The stylesheet print.min.css is missing on the orders page
Once the page is open, the server answers GET /static/css/print.min.css with status 404.

Steps to reproduce:
1. go to http://127.0.0.1:8642/orders

Evidence:
GET http://127.0.0.1:8642/static/css/print.min.css answered 404 Not Found

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/orders</failure>
    </testcase>
    <testcase classname="peruse.findings.console" name="The account page logs an error: Could not describe the time zone: RangeError: Invalid time zone specified: New York [console-7cccfdf7]" time="0">
      <failure message="minor: The account page logs an error: Could not describe the time zone: RangeError: Invalid time zone specified: New York" type="minor">minor: The account page logs an error: Could not describe the time zone: RangeError: Invalid time zone specified: New York
Once the page is open, a script logs the error &#34;Could not describe the time zone: RangeError: Invalid time zone specified: New York&#34;.

Steps to reproduce:
1. go to http://127.0.0.1:8642/account

Source: static/js/account.js:11, in describeZone
   7 |   try {
   8 |     const parts = new Intl.DateTimeFormat(&#34;en-US&#34;, { timeZone, timeZoneName: &#34;long&#34; }).formatToParts();
   9 |     setText(&#34;#zone-name&#34;, `Now on ${parts.find((part) =&gt; part.type === &#34;timeZoneName&#34;)?.value}.`);
  10 |   } catch (error) {
&gt; 11 |     console.error(`Could not describe the time zone: ${error}`);
  12 |   }
  13 | }

Evidence:
Could not describe the time zone: RangeError: Invalid time zone specified: New York
    at describeZone (http://127.0.0.1:8642/static/js/account.js:11:13)
    at &lt;anonymous&gt; (http://127.0.0.1:8642/static/js/account.js:15:1)

Reproduced: 3 of 3 replays in a fresh browser raised it again.

Seen on:
- http://127.0.0.1:8642/account</failure>
    </testcase>
    <testcase classname="peruse.pages" name="no bug found on /checkout" time="0"></testcase>
    <testcase classname="peruse.pages" name="no bug found on /policies/returns" time="0"></testcase>
    <system-out>Verdict: 15 findings (9 major, 6 minor), all reproduced. One concerns accessibility.
Covered: 23 pages in 140 steps. Left out: 260 actions untried, 5 controls skipped, 4 writes held.
Ended: Stopped after 2m19.1s. Of 2 personas, 2 reached the step limit.
The browser has no sandbox, since Chromium has none for root.
No model is in use, so the explorer works alone.

Untried actions. The run ended with 260 actions still to try. A higher --timeout or --max-steps reaches more.


Not reached. The run knew of these, and did not test them.
- links and controls (28) on http://127.0.0.1:8642/dashboard: the run ended first
- links and controls (27) on http://127.0.0.1:8642/orders: the run ended first
- links and controls (11) on http://127.0.0.1:8642/products/halo-lamp: the run ended first
- links and controls (10) on http://127.0.0.1:8642/account: the run ended first
- links and controls (8) on http://127.0.0.1:8642/shop: the run ended first
- links and controls (7) on http://127.0.0.1:8642/help: the run ended first
- links and controls (5) on http://127.0.0.1:8642/: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/wiggle-vase: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/cone-kettle: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/arch-stool: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/sunrise-clock: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/stripe-mug: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/pebble-chair: the run ended first
- links and controls (4) on http://127.0.0.1:8642/products/dome-pendant: the run ended first
- links and controls (3) on http://127.0.0.1:8642/checkout: the run ended first
- links and controls (3) on http://127.0.0.1:8642/shop?sort=&amp;q=halo: the run ended first
- links and controls on http://127.0.0.1:8642/shop?sort=&amp;q=: the run ended first
- the form with &#34;Email address&#34; and button &#34;Save changes&#34; on http://127.0.0.1:8642/account: its request was held
- the form with &#34;Email address&#34; and button &#34;Subscribe&#34; on http://127.0.0.1:8642/: its request was held
- templates that axe-core has not checked (7) on http://127.0.0.1:8642/account: its share of the time was used up
- everything on http://127.0.0.1:8642/products/arch-stool: the run ended before the page was opened
- everything on http://127.0.0.1:8642/products/pebble-chair: the run ended before the page was opened
- everything on http://127.0.0.1:8642/products/sunrise-clock: the run ended before the page was opened
- links and controls on http://127.0.0.1:8642/cart: the run ended first
- the form with &#34;Quantity&#34; and button &#34;Add to cart&#34; on http://127.0.0.1:8642/products/cone-kettle: its request was held
- the form with &#34;Email address&#34; and button &#34;Send&#34; on http://127.0.0.1:8642/help: its request was held

Skipped controls. These were not operated, in case they do harm.
- button &#34;Sign out&#34; on http://127.0.0.1:8642/account: says &#34;sign out&#34;
- button &#34;Delete account&#34; on http://127.0.0.1:8642/account: says &#34;delete&#34;
- button &#34;Remove Halo lamp&#34; on http://127.0.0.1:8642/cart: says &#34;remove&#34;
- button &#34;Remove Stripe mug&#34; on http://127.0.0.1:8642/cart: says &#34;remove&#34;
- button &#34;Place order&#34; on http://127.0.0.1:8642/checkout: says &#34;place order&#34;

Held writes. These never reached the server, so what follows from them is untested. With --writes own, peruse makes records of its own, reads them back, and changes and deletes only those. If any data may change, add --allow-writes for the hosts in scope, or allow each:
- --allow-request &#39;POST /account&#39;
- --allow-request &#39;POST /newsletter&#39;
- --allow-request &#39;POST /cart&#39;
- --allow-request &#39;POST /help&#39;

Errors left out. 1 error came after a request that was held or could not be sent, and may be no more than its result. The journal marks them as induced.</system-out>
    <system-err></system-err>
  </testsuite>
</testsuites>
