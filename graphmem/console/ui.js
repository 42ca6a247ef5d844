// Elements. Text only ever becomes a text node, so nothing that is stored can become markup.

import { get, queryOf, send } from "./api.js";
import { t } from "./words.js";

export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) => [children].flat(Infinity).filter((each) => each || each === 0);

// h("a.faint", {href}, "text"). The attributes may be left out.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export const show = (element, ...children) => element.replaceChildren(...present(children));
export const section = (title, ...children) => h("section", title && h("h2", title), children);
export const faint = (...text) => h("p.faint", text);
export const tag = (word) => h("span", { class: `tag ${word}` }, t(word));
export const number = (value) => value?.toLocaleString("en");
export const day = (moment) => moment && h("time", { datetime: moment }, moment.slice(0, 10));
export const time = (moment) => moment && h("time", { datetime: moment }, new Date(moment).toLocaleString("sv"));
export const who = ({ user, agent }) => [user, agent !== "command-line" && agent].filter(Boolean).join(" · ") || "—";
export const to = (page, id, ...text) => h("a", { href: `#/${page}/${encodeURIComponent(id)}` }, text);
export const short = (page, id) => to(page, id, h("code.whole", id.slice(0, 8)));
export const named = (memory, text = memory.name) =>
  to(memory.kind === "entity" ? "entity" : "memory", memory.id, h("span.text", text));

export function spelled(value) {
  if (Array.isArray(value)) return value.map(spelled).join(" · ");
  if (value?.constructor === Object) {
    return Object.entries(value).filter(([, part]) => part != null).map(([key, part]) => `${key}: ${spelled(part)}`).join(", ");
  }
  return String(value ?? "").replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):[\d:.]+(Z|\+00:00)$/, "$1 $2 UTC");
}

export function facts(pairs) {
  const known = pairs.filter(([, value]) => present(value).length);
  return h("dl", known.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

// A column is [heading, cell of an item, class].
const rowOf = (columns) => (item) => h("tr", columns.map(([, cell, kind]) => h("td", { class: kind }, [cell(item)])));

export function table(columns, items, nothing = t("Nothing here.")) {
  if (!items.length) return faint(nothing);
  const headings = columns.map(([heading, , kind]) => h("th", { scope: "col", class: kind }, heading));
  return h("table", h("thead", h("tr", headings)), h("tbody", items.map(rowOf(columns))));
}

export async function pagedTable(columns, path, query, nothing) {
  const first = await get(path, query);
  const shown = table(columns, first.items, nothing);
  return [shown, moreButton(first.next, path, query, (items) => shown.tBodies[0].append(...items.map(rowOf(columns))))];
}

export function moreButton(cursor, path, query, add) {
  const more = button(t("Show more"), async () => {
    const page = await get(path, { ...query, cursor });
    add(page.items);
    more.hidden = !(cursor = page.next);
  });
  return cursor && more;
}

export function notify(text) {
  const notice = document.getElementById("notice");
  notice.textContent = text;
  clearTimeout(notify.timer);
  notify.timer = setTimeout(() => notice.replaceChildren(), 8000);
}

// A control that is at work keeps the focus, which a disabled one would lose.
async function busy(control, work, failed) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    await work();
  } catch (error) {
    failed(error.message);
  } finally {
    control.ariaDisabled = null;
  }
}

export function button(text, work, kind = "") {
  return h("button", { type: "button", class: kind, click: ({ target }) => busy(target, work, notify) }, text);
}

export function field(label, name, { wide, ...attributes } = {}) {
  const input = h("input", { name, autocomplete: "off", ...attributes });
  return attributes.type === "checkbox" ? h("label.tick", input, label) : h(wide ? "label.wide" : "label", label, input);
}

export function form(action, work, ...fields) {
  const [error, go] = [h("p.error", { role: "alert" }), h("button.main", action)];
  const submit = (event) => {
    event.preventDefault();
    error.textContent = "";
    const data = new FormData(event.target);
    busy(go, () => work(Object.fromEntries(data), data), (message) => (error.textContent = message));
  };
  return h("form", { submit }, fields, go, error);
}

export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function go(page, query = {}) {
  const address = `#/${page}${queryOf(query) && "?"}${queryOf(query)}`;
  if (location.hash === address) refresh();
  else location.hash = address;
}

// Asks first. If the work fails, the dialog stays open and says why.
export function ask(title, action, work, ...content) {
  const asked = form(action, async (values) => { await work(values); dialog.close(); refresh(); }, content);
  const cancel = button(t("Cancel"), () => dialog.close());
  asked.append(h("div.row.end", cancel, asked.querySelector("button.main")));
  const dialog = h("dialog", { "aria-label": title, close: () => dialog.remove() }, h("h2", title), asked);
  document.body.append(dialog);
  dialog.showModal();
  (dialog.querySelector("textarea, input") ?? cancel).focus();
}

export async function download(path, query, name) {
  const reply = await send("GET", path, undefined, query);
  const given = reply.headers.get("Content-Disposition")?.match(/UTF-8''(.+)/);
  const href = URL.createObjectURL(await reply.blob());
  h("a", { href, download: given ? decodeURIComponent(given[1]) : name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
