// Shows validation messages beside their fields, and opens dialogs.
import { find } from "./page.js";

/** @param {HTMLInputElement} input */
function showValidity(input) {
  const id = `${input.id || input.name}-message`;
  document.getElementById(id)?.remove();
  input.setAttribute("aria-invalid", String(!input.validity.valid));
  input.removeAttribute("aria-describedby");
  if (input.validity.valid) return;
  const message = Object.assign(document.createElement("p"), { id, className: "invalid", textContent: input.validationMessage });
  input.setAttribute("aria-describedby", id);
  input.after(message);
}

document.querySelectorAll("form").forEach((form) => {
  const inputs = Array.from(form.querySelectorAll("input")).filter((input) => input.required);
  form.addEventListener("submit", (event) => {
    inputs.forEach(showValidity);
    const invalid = inputs.find((input) => !input.validity.valid);
    if (!invalid) return;
    event.preventDefault();
    invalid.focus();
  });
});

document.querySelectorAll("[data-opens]").forEach((button) => {
  const dialog = find(`#${button.getAttribute("data-opens")}`, HTMLDialogElement);
  button.addEventListener("click", () => dialog.showModal());
});
