// Runs in the page's own world and passes on the answers to its calls, and the errors that a GraphQL
// server reports inside a successful one. Only bodies that the page reads are seen.

import { standInMark } from "./page_answers.js";
import { intercept, interceptGetter, overhear, sliceText } from "./page_builtins.js";

export function watchQueries() {
  const longestBody = 2e6;
  const apply = Reflect.apply;
  const { parse, stringify } = JSON;
  const Signal = CustomEvent;
  const listen = EventTarget.prototype.addEventListener;

  /**
   * A look at a stand-in would pass for the page's own.
   * @param {Response | XMLHttpRequest} answer
   */
  const isSuccess = ({ status, statusText }) => status === 200 && apply(sliceText, statusText, [0, standInMark.length]) !== standInMark;

  /**
   * @param {string} url
   * @param {unknown} body as text, or parsed
   * @param {boolean} [hasFailed]
   */
  function look(url, body, hasFailed) {
    try {
      const isText = typeof body === "string";
      // It is copied now, since the page may sort its data in place.
      const text = isText ? body : stringify(body);
      if (text.length < longestBody / 4) dispatchEvent(new Signal("peruse:reply", { detail: `${url} ${text}` }));
      if (hasFailed || isText && (body.length > longestBody || !body.includes('"errors"'))) return;
      const parsed = isText ? parse(body) : body;
      for (const answer of Array.isArray(parsed) ? parsed.slice(0, 20) : [parsed]) {
        const error = answer?.errors?.[0];
        if (typeof error?.message !== "string" ||
          !(error.locations || Array.isArray(error.path) && "data" in answer || /graphql|gql/i.test(url))) continue;
        /** @type {unknown[]} */
        const path = Array.isArray(error.path) ? error.path : [];
        const detail = stringify({
          url, message: error.message.slice(0, 500), code: String(error.extensions?.code ?? ""),
          field: path.filter((part) => typeof part === "string").join("."),
          partial: Object.values(answer.data ?? {}).some((value) => value !== null),
        });
        dispatchEvent(new Signal("peruse:query-error", { detail }));
      }
    } catch {
      // The body is not GraphQL after all.
    }
  }

  const { clone, text: readText } = Response.prototype;
  const statusOf = /** @type {Function} */ (Reflect.getOwnPropertyDescriptor(Response.prototype, "status")?.get);
  const copied = new WeakSet();
  /**
   * A page that learns of a server's error seldom reads what came with it, so a copy is read.
   * @param {Response} response
   */
  async function copyFailure(response) {
    try {
      if (apply(statusOf, response, []) < 500 || copied.has(response)) return;
      copied.add(response);
      look(response.url, await apply(readText, apply(clone, response, []), []), true);
    } catch {
      // The page has taken the body.
    }
  }
  for (const name of ["ok", "status"]) {
    interceptGetter(Response.prototype, name, (get, self) => {
      copyFailure(/** @type {Response} */ (self));
      return apply(get, self, []);
    });
  }

  for (const method of ["json", "text"]) {
    intercept(Response.prototype, method, async (read, self, args) => {
      copyFailure(/** @type {Response} */ (self));
      const body = await apply(read, self, args);
      const response = /** @type {Response} */ (self);
      if (isSuccess(response)) look(response.url, body);
      return body;
    });
  }
  /** @this {XMLHttpRequest} */
  function loaded() {
    const type = this.responseType;
    const hasFailed = this.status >= 500;
    if ((hasFailed || isSuccess(this)) && (type === "" || type === "text" || type === "json")) look(this.responseURL, this.response, hasFailed);
  }
  overhear(XMLHttpRequest.prototype, "send", (request) => apply(listen, request, ["load", loaded]));
}
