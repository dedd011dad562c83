// Shared by the scripts that run in the page's own world and in workers.

/** @typedef {(original: Function, self: unknown, args: unknown[]) => unknown} Interceptor */

/**
 * Wraps a built-in in a proxy, which keeps its name, length and native look.
 * @param {object} owner
 * @param {string} name
 * @param {Interceptor} apply
 */
function intercept(owner, name, apply) {
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}
