import { get, post } from "../api.js";
import { facts, field, form, go, h, named, number, pagedTable, section, table, tag } from "../ui.js";
import { t } from "../words.js";

async function overview() {
  const { memories, links, backlog } = await get("stats");
  const counts = [...Object.entries(memories), ["link", links], ["waiting to be indexed", backlog]];
  const shown = counts.filter(([, count]) => count).map(([kind, count]) => [tag(kind), number(count)]);
  return section(t("What you can read"), shown.length ? facts(shown) : t("Nothing here."));
}

async function statements(query) {
  const { items } = await post("recall", { query, kinds: ["event", "rule", "procedure", "fact"], budget: 4000 });
  const columns = [[t("Kind"), (x) => tag(x.kind)], [t("Text"), (x) => named(x, x.text.slice(0, 300))], [t("Source"), (x) => x.source]];
  return items.length > 0 && section(t("Other memories"), table(columns, items));
}

export async function search({ query: { q } }) {
  const columns = [[t("Name"), named], [t("Type"), (each) => each.type]];
  const [entities, more] = await Promise.all([
    pagedTable(columns, "entities", { q, limit: 20 }, t("No entity has that name.")),
    q ? statements(q) : overview(),
  ]);
  const box = field(t("Name, identifier or words"), "q", { type: "search", value: q, wide: true, autofocus: true, maxlength: 255 });
  return [
    h("h1", t("Search")),
    section("", form(t("Search"), (values) => go("search", values), box)),
    q ? [section(t("Entities"), entities), more] : h("div.columns", more, section(t("Entities"), entities)),
  ];
}
