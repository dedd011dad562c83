/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new TypeError(`${selector} is not an ${type.name}`);
  return element;
}

/**
 * @param {string} selector
 * @param {string} text
 */
export function setText(selector, text) {
  find(selector, HTMLElement).textContent = text;
}

/**
 * @param {number} cents
 * @param {Intl.NumberFormatOptions} [options]
 */
export function dollars(cents, options) {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD", ...options });
}
