// Goes before each script that the proxy serves. It hands the numbers of the
// functions that run, and the page's links, to a DevTools binding, so that no
// request, timer or storage gives a tool anything to wait for or to notice.
(() => {
  if ("__reachHit" in globalThis) return;
  const seen = new Set();
  /** @type {number[]} */
  let unsent = [];
  let isDue = false;
  const sentLinks = new WeakSet();
  /** @param {(report: string) => void} binding */
  function sendLinks(binding) {
    const links = [...document.links].filter((link) => !sentLinks.has(link));
    links.forEach((link) => sentLinks.add(link));
    if (links.length > 0) binding([location.href, ...links.map((link) => link.href)].join("\n"));
  }
  function send() {
    const binding = Reflect.get(globalThis, "__reachReport");
    isDue = false;
    if (binding && unsent.length > 0) {
      binding(unsent.join());
      unsent = [];
    }
    if (binding && typeof window !== "undefined" && window === top) sendLinks(binding);
    // A worker may be done before the binding has reached it.
    if (!binding && typeof document === "undefined") setTimeout(send, 50);
  }
  Object.defineProperty(globalThis, "__reachHit", {
    value(/** @type {number} */ number) {
      if (seen.has(number)) return;
      seen.add(number);
      unsent.push(number);
      if (!isDue) queueMicrotask(send);
      isDue = true;
    },
  });
  for (const event of ["load", "pagehide"]) globalThis.addEventListener?.(event, send);
})()
