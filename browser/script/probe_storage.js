// Restores a saved login.

/** @param {{name: string, value: string}[]} items */
function storeItems(items) {
  for (const { name, value } of items) localStorage.setItem(name, value);
}
