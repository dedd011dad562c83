/**
 * @template {Element} T
 * @param {string} selector
 * @param {{new (): T}} type
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
function all(selector, type, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/** @param {string} id */
const byID = (id) => all(`#${id}`, HTMLElement)[0];

// A long list starts short, so that the sections after it stay within reach.
const FIRST = 25;

function setUpTheme() {
  const button = byID("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const label = () => (button.textContent = isDark() ? "Light theme" : "Dark theme");
  button.addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  label();
}

/**
 * A finding as the filters know it. Several may share a card.
 * @typedef {{card: HTMLDetailsElement, link: HTMLAnchorElement, tags: string[], text: string}} Finding
 * @returns {Finding[]}
 */
function readFindings() {
  return all(".finding", HTMLDetailsElement).flatMap((card) => {
    // The words of the card's own headings and buttons would match every finding.
    const parts = all(":scope > summary, .account :is(p, li, pre)", HTMLElement, card).map((part) => part.textContent);
    const shared = [...parts, card.dataset.pages, card.closest(".rule")?.querySelector("summary")?.textContent].join(" ");
    return all(".permalink", HTMLAnchorElement, card).map((link) => (
      { card, link, tags: link.dataset.tags?.split(" ") ?? [], text: `${shared} ${link.textContent}`.toLowerCase() }));
  });
}

/**
 * Shows the cards of these findings, and the accessibility rules that have any.
 * @param {Finding[]} matching
 * @param {boolean} filtered
 */
function showOnly(matching, filtered) {
  const cards = new Set(matching.map(({ card }) => card));
  for (const card of all(".finding", HTMLDetailsElement)) card.hidden = !cards.has(card);
  for (const rule of all(".rule", HTMLElement)) {
    const count = matching.filter(({ card }) => rule.contains(card)).length;
    const [badge] = all(".matching", HTMLElement, rule);
    [rule.hidden, badge.hidden, badge.textContent] = [count === 0, !filtered, `${count} matching`];
  }
  for (const section of all("#accessibility", HTMLElement)) section.hidden = !section.querySelector(".rule:not([hidden])");
}

function setUpFilters() {
  const [search] = all("#search", HTMLInputElement);
  if (!search) return;
  const findings = readFindings();
  const total = byID("shown").textContent;
  const facets = all("#filters select", HTMLSelectElement);
  /** @type {DOMStringMap | undefined} the data of the box that was chosen on the map */
  let place;
  let limit = FIRST;
  const visible = () => all(":is(.finding, .rule):not([hidden])", HTMLDetailsElement);
  const bugs = () => all("#bugs .finding:not([hidden])", HTMLElement);
  const labelUnfold = () => {
    byID("unfold").textContent = visible().every((card) => card.open) ? "Collapse all" : "Expand all";
    byID("unfold").hidden = visible().length === 0;
  };

  /** @param {HTMLSelectElement} [besides] a filter to leave out */
  const matching = (besides) => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = facets.filter((facet) => facet !== besides && facet.value).map((facet) => facet.value);
    const ids = place?.findings?.split(" ");
    return findings.filter(({ link, tags, text }) =>
      words.every((word) => text.includes(word)) && wanted.every((tag) => tags.includes(tag)) && (ids?.includes(link.textContent ?? "") ?? true));
  };
  // Each option counts what choosing it would show.
  const recount = () => {
    for (const facet of facets) {
      const candidates = matching(facet);
      for (const option of all("[data-label]", HTMLOptionElement, facet)) {
        const count = candidates.filter(({ tags }) => tags.includes(option.value)).length;
        [option.textContent, option.disabled] = [`${option.dataset.label} (${count})`, count === 0 && !option.selected];
      }
    }
  };
  const apply = () => {
    const [shown, filtered] = [matching(), place !== undefined || [search, ...facets].some((field) => field.value.trim())];
    showOnly(shown, filtered);
    recount();
    bugs().forEach((card, i) => card.classList.toggle("later", i >= limit));
    byID("rest").hidden = bugs().length <= limit;
    byID("rest").textContent = `Show ${bugs().length - limit} more`;
    const barriers = shown.filter(({ card }) => card.closest(".rule")).length;
    byID("shown").textContent = (filtered ? `${shown.length} of ` : "") + total +
      (place ? `, seen on ${place.place}` : "") + (barriers ? `, with ${barriers} under Accessibility` : "");
    byID("clear").hidden = !filtered;
    labelUnfold();
  };
  /** @param {DOMStringMap} [chosen] the data of a box on the map, or of a row of the coverage */
  const reset = (chosen) => {
    for (const field of [search, ...facets]) field.value = "";
    place = chosen?.findings ? chosen : undefined;
    for (const option of all("[name=Route] [data-label]", HTMLOptionElement)) option.selected = option.dataset.label === chosen?.route;
    apply();
  };
  const showRest = () => {
    limit = Infinity;
    apply();
  };

  byID("filters").addEventListener("input", apply);
  document.addEventListener("toggle", labelUnfold, true);
  byID("clear").addEventListener("click", () => {
    reset();
    search.focus();
  });
  byID("rest").addEventListener("click", () => {
    showRest();
    bugs()[FIRST].querySelector("summary")?.focus();
  });
  byID("unfold").addEventListener("click", () => {
    const open = visible().some((card) => !card.open);
    for (const card of visible()) card.open = open;
  });
  for (const box of all("[data-findings]", SVGElement)) box.addEventListener("click", () => reset(box.dataset));
  for (const row of all("[data-route]", HTMLElement)) row.addEventListener("click", () => reset(row.dataset));

  /** @param {string} hash */
  const reveal = (hash) => {
    const card = findings.find(({ link }) => link.hash === hash)?.card;
    if (card?.hidden || (hash === "#accessibility" && byID("accessibility")?.hidden)) reset();
    if (!card) return;
    if (card.classList.contains("later")) showRest();
    card.open = true;
    card.closest(".rule")?.setAttribute("open", "");
    card.scrollIntoView();
  };
  for (const link of all("a[href^='#']", HTMLAnchorElement)) link.addEventListener("click", () => reveal(link.hash));
  addEventListener("hashchange", () => reveal(location.hash));
  // A browser may have restored the fields.
  addEventListener("pageshow", apply);
  apply();
  reveal(location.hash);
}

function setUpRoutes() {
  const later = all("#routes tr", HTMLElement).slice(FIRST);
  if (later.length === 0) return;
  /** @param {boolean} folded */
  const fold = (folded) => {
    for (const row of later) row.classList.toggle("later", folded);
    byID("more-routes").hidden = !folded;
  };
  byID("more-routes").addEventListener("click", () => {
    fold(false);
    later[0].tabIndex = -1;
    later[0].focus();
  });
  fold(true);
}

function setUpAnimations() {
  for (const animation of all(".animation", HTMLDetailsElement)) {
    animation.open = !matchMedia("(prefers-reduced-motion)").matches;
    // The file holds each GIF once.
    animation.querySelector("a")?.setAttribute("href", animation.querySelector("img")?.src ?? "");
  }
}

function setUpCopying() {
  for (const card of all(".copyable", HTMLElement)) {
    const [button] = all(".copy", HTMLElement, card);
    const [text] = all(".copied", HTMLElement, card);
    const label = button.textContent;
    button.addEventListener("blur", () => (button.textContent = label));
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(text.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // A CI system's frame, or plain http, has no clipboard.
        text.hidden = false;
        getSelection()?.selectAllChildren(text);
        button.textContent = "Selected, ready to copy";
      }
    });
  }
}

function setUpViewer() {
  const [viewer] = all("#viewer", HTMLDialogElement);
  /** @type {HTMLElement[]} */
  let pictures = [];
  let at = 0;
  /** @param {number} index */
  const show = (index) => {
    at = (index + pictures.length) % pictures.length;
    const { caption = "", whole = "" } = pictures[at].dataset;
    byID("enlarged").replaceChildren(...[...pictures[at].children].map((svg) => svg.cloneNode(true)));
    byID("enlarged").firstElementChild?.setAttribute("viewBox", whole);
    byID("caption").textContent = pictures.length > 1 ? `${at + 1} of ${pictures.length} · ${caption}` : caption;
    byID("previous").hidden = byID("next").hidden = pictures.length === 1;
  };
  for (const picture of all(".picture", HTMLElement)) {
    picture.addEventListener("click", () => {
      const gallery = picture.closest(".gallery");
      pictures = gallery ? all(".picture", HTMLElement, gallery) : [picture];
      show(pictures.indexOf(picture));
      viewer.showModal();
    });
  }
  byID("previous").addEventListener("click", () => show(at - 1));
  byID("next").addEventListener("click", () => show(at + 1));
  byID("close").addEventListener("click", () => viewer.close());
  viewer.addEventListener("click", (event) => event.target === viewer && viewer.close());
  viewer.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") show(at + (key === "ArrowLeft" ? -1 : 1));
  });
}

function setUpMap() {
  const edges = all("[data-ends]", SVGElement);
  /** @param {string} [node] */
  const light = (node = "") => {
    for (const edge of edges) edge.classList.toggle("lit", edge.dataset.ends?.split(" ").includes(node));
  };
  for (const node of all(".node", SVGElement)) {
    node.addEventListener("pointerenter", () => light(node.dataset.node));
    node.addEventListener("pointerleave", () => light());
    // A focus listener on the group itself would make it a stop of the Tab key.
    node.querySelector("a")?.addEventListener("focus", () => light(node.dataset.node));
    node.querySelector("a")?.addEventListener("blur", () => light());
  }
}

function setUpSliders() {
  for (const slider of all(".slider", HTMLElement)) {
    const input = slider.querySelector("input");
    const split = () => slider.style.setProperty("--old", `${input?.value}%`);
    input?.addEventListener("input", split);
    split();
  }
}

function setUpPrinting() {
  /** @type {HTMLDetailsElement[]} */
  let folded = [];
  addEventListener("beforeprint", () => {
    folded = all("details:not([open])", HTMLDetailsElement);
    for (const details of folded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of folded) details.open = false;
  });
}

document.documentElement.classList.add("live");
setUpTheme();
setUpAnimations();
setUpFilters();
setUpRoutes();
setUpCopying();
setUpViewer();
setUpMap();
setUpSliders();
setUpPrinting();

export {};
