import { dollars, find } from "./page.js";

/** @typedef {{label: string, revenue: number, previous: number}} Point */
/** @typedef {{name: string, percent: number}} Share */

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function draw(parent, tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, String(value)));
  shape.textContent = text;
  return parent.appendChild(shape);
}

/**
 * @param {Point[]} points
 * @param {boolean} comparing whether each bar gets the previous period's beside it
 */
export function drawBars(points, comparing) {
  const chart = find("#bars", SVGSVGElement);
  const right = chart.clientWidth, left = 48, floor = 214, rise = 202;
  const highest = Math.max(...points.flatMap((point) => [point.revenue, point.previous]));
  const unit = 10 ** Math.floor(Math.log10(highest));
  const ceiling = Math.ceil(highest / unit) * unit;
  const slot = (right - left) / points.length;
  const width = slot * (comparing ? 0.4 : 0.8);
  const labelEvery = Math.ceil(64 / slot);
  chart.setAttribute("viewBox", `0 0 ${right} 240`);
  chart.replaceChildren();
  [0, 0.5, 1].forEach((part) => {
    const y = floor - part * rise;
    draw(chart, "line", { x1: left, x2: right, y1: y, y2: y });
    draw(chart, "text", { x: 0, y: y + 4 }, dollars(part * ceiling, { notation: "compact" }));
  });
  points.forEach((point, index) => {
    const x = left + slot * (index + 0.1);
    (comparing ? [point.revenue, point.previous] : [point.revenue]).forEach((cents, series) => {
      const height = (cents / ceiling) * rise;
      const bar = draw(chart, "rect", { x: x + series * width, y: floor - height, width, height, rx: width / 6, class: `series-${series}` });
      draw(bar, "title", {}, dollars(cents));
    });
    if (index % labelEvery === 0 && x + 44 < right) draw(chart, "text", { x, y: floor + 20 }, point.label);
  });
}

/** @param {Share[]} shares */
export function drawRing(shares) {
  const ring = find("#ring", SVGSVGElement);
  const legend = find("#legend", HTMLElement);
  ring.replaceChildren();
  legend.replaceChildren();
  let start = 0;
  shares.forEach(({ name, percent }, index) => {
    const className = `share-${index}`;
    draw(ring, "circle", { cx: 50, cy: 50, r: 37, pathLength: 100, "stroke-dasharray": `${percent - 1} 101`, "stroke-dashoffset": -start, class: className });
    legend.append(Object.assign(document.createElement("li"), { className, textContent: `${name} ${percent}%` }));
    start += percent;
  });
}
