import { get } from "../api.js";
import { faint, field, form, go, h, number, section, table } from "../ui.js";
import { t } from "../words.js";

export async function agents({ query }) {
  const { items } = await get("agents", query);
  const count = (heading, name) => [t(heading), (use) => number(use[name]) ?? "—", "number"];
  const room = (use) => use.budget && [h("meter", { value: use.characters ?? 0, max: use.budget }), ` ${number(use.budget)}`];
  const columns = [
    [t("Agent"), (use) => h("a", { href: `#/commits?agent=${encodeURIComponent(use.agent)}` }, use.agent)],
    count("Memories", "memories"), count("Characters", "characters"), [t("Budget"), (use) => room(use) ?? "—", "number"],
    count("Recalls", "recalls"), count("Tokens", "tokens"),
  ];
  return [
    h("h1", t("Use by agent")),
    faint(t("Memories are those in an agent's own scope. A dash stands for no limit, or for what your key may not see.")),
    section("", form(t("Filter"), (values) => go("agents", values), field(t("Recalls since"), "since", { type: "date", value: query.since }))),
    section("", table(columns, items)),
  ];
}
