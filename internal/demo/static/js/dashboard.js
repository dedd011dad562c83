import { drawBars, drawRing } from "./charts.js";
import { dollars, find, setText } from "./page.js";

/** @typedef {{points: import("./charts.js").Point[], shares: import("./charts.js").Share[], orders: number, visits: number}} Sales */

const ranges = Array.from(find("#ranges", HTMLElement).querySelectorAll("button"));
const compare = document.getElementById("compare");
/** @type {Sales | undefined} */
let sales;
let wanted = ranges[0];

function showSales() {
  if (!sales) return;
  const revenue = sales.points.reduce((sum, point) => sum + point.revenue, 0);
  const comparing = compare?.ariaPressed === "true";
  setText("#revenue", dollars(revenue, { maximumFractionDigits: 0 }));
  setText("#orders", sales.orders.toLocaleString("en-US"));
  setText("#average", dollars(revenue / sales.orders));
  setText("#conversion", `${((100 * sales.orders) / sales.visits).toFixed(1)}%`);
  find("#compare-key", HTMLElement).hidden = !comparing;
  drawBars(sales.points, comparing);
  drawRing(sales.shares);
}

/** @param {HTMLButtonElement} range */
async function loadSales(range) {
  wanted = range;
  /** @type {Sales | undefined} */
  const loaded = await fetch(`/api/sales?range=${range.value}`)
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
  if (range !== wanted) return; // a later click has overtaken this one
  find("#sales-problem", HTMLElement).hidden = Boolean(loaded);
  if (!loaded) return;
  sales = loaded;
  ranges.forEach((button) => (button.ariaPressed = String(button === range)));
  showSales();
}

ranges.forEach((range) => range.addEventListener("click", () => loadSales(range)));
compare?.addEventListener("click", () => {
  compare.ariaPressed = String(compare.ariaPressed !== "true");
  showSales();
});
window.addEventListener("resize", showSales);
loadSales(wanted);
