import { find, setText } from "./page.js";

/** @typedef {{place: string, count: number}} Level */

const button = find("#check-stock", HTMLButtonElement);

async function checkStock() {
  setText("#stock", "Checking…");
  const response = await fetch(`/api/stock?product=${button.value}`).catch(() => null);
  if (!response?.ok) return setText("#stock", "Stock levels are unavailable. Try again in a moment.");
  /** @type {{levels: Level[], incoming: Level[]}} */
  const stock = await response.json();
  const here = stock.levels.map((level) => `${level.place}: ${level.count} in stock.`);
  const coming = stock.incoming.map((level) => `${level.place}: ${level.count} on the way.`);
  setText("#stock", here.concat(coming).join(" "));
}

button.addEventListener("click", checkStock);
