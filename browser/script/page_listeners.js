// Runs in the page's own world, the only one that sees its event handlers, and
// points out to the probe the elements that react to a click.

function watchListeners() {
  const presses = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
  // React sets onclick; Svelte and Solid delegate through properties of their own.
  const handlerProperties = ["onclick", "ondblclick", "onmousedown", "__click", "$$click"];
  const apply = Reflect.apply;
  const dispatch = EventTarget.prototype.dispatchEvent;
  const select = Document.prototype.querySelectorAll;
  const selectInShadow = DocumentFragment.prototype.querySelectorAll;
  const Signal = Event;
  /** @type {WeakSet<object>} */
  const listening = new WeakSet();

  intercept(EventTarget.prototype, "addEventListener", (add, target, args) => {
    if (target instanceof Element && presses.has(/** @type {string} */ (args[0]))) listening.add(target);
    return apply(add, target, args);
  });
  // The probe could not look into a closed root.
  intercept(Element.prototype, "attachShadow", (attach, host, [options]) =>
    apply(attach, host, [{ .../** @type {object} */ (options), mode: "open" }]));

  /** @type {WeakSet<Element>} */
  const announced = new WeakSet();
  /** @param {Iterable<Element>} elements */
  function announce(elements) {
    for (const element of elements) {
      if (element.shadowRoot) announce(apply(selectInShadow, element.shadowRoot, ["*"]));
      if (announced.has(element)) continue;
      // Reading an inline handler would compile it, and raise its errors early.
      if (listening.has(element) || handlerProperties.some((name) => element.hasAttribute(name) || Reflect.get(element, name))) {
        announced.add(element);
        apply(dispatch, element, [new Signal("peruse:listens", { composed: true })]);
      }
    }
  }
  addEventListener("peruse:who-listens", () => {
    try {
      announce(apply(select, document, ["*"]));
    } catch {
      // A page that has broken its own built-ins must not be blamed for our error.
    }
  });
}
