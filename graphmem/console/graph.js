// An entity between its neighbours: first what points at it, and then what it points at.

import { fill } from "./ui.js";
import { t } from "./words.js";

export const DRAWN = 20;
const [WIDTH, STEP, REACH] = [660, 40, 135];
const s = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// To a width in Latin letters, of which a Chinese character takes two.
function clipped(text, room) {
  let used = 0;
  const kept = [...text].filter((letter) => (used += letter > "\u2e7f" ? 2 : 1) <= room).join("");
  return kept === text ? text : `${kept.trimEnd()}…`;
}

function spoke(link, side, y) {
  const { other } = link;
  const x = side * REACH;
  const along = (share) => [x * share, y * share];
  const [near, far] = [along(20 / Math.hypot(x, y)), along(1 - 12 / Math.hypot(x, y))];
  const [[x1, y1], [x2, y2]] = link.direction === "out" ? [near, far] : [far, near];
  const place = { x: x + side * 14, "text-anchor": side < 0 ? "end" : "start" };
  return [
    s("line", { x1, y1, x2, y2, "marker-end": "url(#arrow)" }),
    s("a", { href: `#/${other.kind === "entity" ? "entity" : "memory"}/${other.id}`, class: other.kind },
      s("title", {}, `${other.name} (${other.type ?? t(other.kind)})`),
      s("circle", { cx: x, cy: y, r: 9 }),
      s("text", { ...place, y: y - 1 }, clipped(other.name, 23)),
      s("text", { ...place, y: y + 12, class: "type" }, clipped(link.type, 26))),
  ];
}

export function graph(entity, all) {
  const distinct = [...new Map(all.map((link) => [link.id, link])).values()];
  const links = distinct.slice(0, DRAWN).toSorted((a, b) => a.direction.localeCompare(b.direction));
  const half = Math.ceil(links.length / 2);
  const incoming = links.filter((link) => link.direction === "in").length;
  const split = links.length > 6 ? half : incoming;
  const sides = [links.slice(0, split), links.slice(split)];
  const height = Math.max(3, ...sides.map((each) => each.length)) * STEP + 20;
  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" };
  return s("svg", { class: "graph", viewBox: `${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`, role: "group", "aria-label": t("Graph") },
    s("marker", arrow, s("path", { d: "M0 0 8 4 0 8z" })),
    sides.map((each, right) => each.map((link, row) => spoke(link, right ? 1 : -1, (row - (each.length - 1) / 2) * STEP))),
    s("circle", { class: "entity", r: 17 }),
    s("text", { y: 36, "text-anchor": "middle", "font-weight": 600 }, clipped(entity.name, 24)));
}
