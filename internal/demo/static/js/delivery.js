import { dollars, find, setText } from "./page.js";

/** @type {Record<string, {price: number, days: number}>} */
const rates = JSON.parse(find("#rate-data", HTMLScriptElement).text);

/** @param {string} method */
function showEstimate(method) {
  const rate = rates[method];
  setText("#estimate", `${rate.price ? dollars(rate.price) : "Free"}, with you in ${rate.days} working days.`);
}

find("#delivery", HTMLDialogElement).querySelectorAll("input").forEach((choice) => {
  choice.addEventListener("change", () => showEstimate(choice.value));
});
