import { actions } from "../actions.js";
import { get, post } from "../api.js";
import { history } from "../changes.js";
import { DRAWN, graph } from "../graph.js";
import { button, day, facts, faint, h, named, notify, pagedTable, refresh, section, spelled, table, tag } from "../ui.js";
import { t } from "../words.js";

// Where merged records differ, each value is shown with its source.
function attributes({ attributes, values, aliases }) {
  const differing = (name) => new Set(values[name]?.map((each) => spelled(each.value))).size > 1;
  const bySource = (name) => values[name].map((each) => h("div", spelled(each.value), h("span.faint", ` (${each.source})`)));
  const shown = ([name, value]) => [name.replaceAll("_", " "), differing(name) ? bySource(name) : h("span.text", spelled(value))];
  const rows = [[t("Also called"), aliases.join(", ")], ...Object.entries(attributes).map(shown)];
  return rows.length > 1 || aliases.length ? facts(rows) : faint(t("Nothing here."));
}

export async function entity({ me, id }) {
  const since = (each) => day(each.valid_from ?? each.recorded_at);
  const events = [[t("When"), since], [t("Event"), named], [t("State"), (x) => x.state], [t("Priority"), (x) => x.priority && `P${x.priority}`]];
  const arrow = (link) => h("span.whole", link.direction === "out" ? `${link.type} →` : `← ${link.type}`);
  const ends = [[t("Link"), arrow], [t("Name"), (x) => named(x.other)], [t("Type"), (x) => x.other.type ?? t(x.other.kind)]];
  const [page, why, around, timeline] = await Promise.all([
    get(`entities/${id}`),
    get(`memories/${id}/why`),
    get(`entities/${id}/neighbours`, { limit: DRAWN }),
    pagedTable(events, `entities/${id}/timeline`, { limit: 10 }),
  ]);
  const known = [...page.rules, ...page.facts, ...page.procedures];
  const said = [[t("Kind"), (x) => tag(x.kind)], [t("Text"), (x) => named(x, x.text)], [t("Since"), since], [t("Scope"), (x) => x.scope]];
  const record = (each) => [named(each), h("div.faint", [each.source, each.origin].filter(Boolean).join(" · "))];
  const part = (pair) => me.roles.includes("reviewer") && button(t("Separate"), async () => {
    await post(`merges/${pair.id}/undo`);
    notify(t("Separated."));
    refresh();
  });
  const pairs = [[t("Name"), (x) => record(x.left)], [t("Name"), (x) => record(x.right)], [t("Why"), (x) => x.reason], ["", part]];
  return [
    h("h1", page.name),
    h("div.row", h("span.tag.entity", page.type), page.status !== "active" && tag(page.status),
      h("span.faint", `${page.scope} · ${page.source}`), actions(me, page, true)),
    h("div.columns", section(t("Attributes"), attributes(page)), section(t("Graph"), graph(page, [...page.links, ...around.items]))),
    known.length > 0 && section(t("Rules, facts and procedures"), table(said, known)),
    section(t("Timeline"), timeline),
    (around.next || page.totals.links > DRAWN) && section(t("All links"), await pagedTable(ends, `entities/${id}/neighbours`, { limit: 20 })),
    page.members.length > 1 && section(t("Merged records"), await pagedTable(pairs, "merges", { about: page.id, status: "merged" })),
    history(why),
  ];
}
