import { dollars, find, setText } from "./page.js";

const code = find("#coupon", HTMLInputElement);
const fullPrice = Number(find("#total", HTMLElement).dataset.cents);

find("#coupon-form", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!code.validity.valid) return;
  /** @type {{percent?: number, message?: string}} */
  const { percent = 0, message } = await fetch(`/api/coupons?code=${encodeURIComponent(code.value)}`)
    .then((response) => response.json())
    .catch(() => ({ message: "The coupon could not be checked. Try again in a moment." }));
  find("#applied-coupon", HTMLInputElement).value = percent ? code.value : "";
  setText("#coupon-result", message ?? `Coupon applied: ${percent}% off.`);
  setText("#total", dollars(Math.floor((fullPrice * (100 - percent)) / 100)));
});
