import { actions } from "../actions.js";
import { get } from "../api.js";
import { history } from "../changes.js";
import { day, facts, h, named, section, spelled, table, tag, time } from "../ui.js";
import { t } from "../words.js";
import { entity } from "./entity.js";

const RELATIVES = { supersedes: "Replaces", superseded_by: "Replaced by", derived_from: "Derived from", derived: "Led to" };

export async function memory(visit) {
  const [page, why] = await Promise.all([get(`memories/${visit.id}`), get(`memories/${visit.id}/why`)]);
  if (page.kind === "entity") return entity(visit);
  const subjects = await Promise.all(page.about.slice(0, 10).map((id) => get(`memories/${id}`)));
  const listed = (memories) => memories.map((each) => h("div", named(each, each.name ?? each.text)));
  const updates = [[t("When"), (x) => time(x.at)], [t("State"), (x) => x.state], [t("Text"), (x) => h("span.text", x.text)], [t("By"), (x) => x.by]];
  const turns = [[t("When"), (x) => time(x.at)], [t("By"), (x) => x.source], [t("Text"), (x) => named(x, x.text)], [t("Conversation"), (x) => x.conversation]];
  return [
    h("h1", page.name),
    h("div.row", tag(page.kind), tag(page.status), actions(visit.me, page, true)),
    (page.text !== page.name || page.steps.length > 0 || page.held) && section("",
      page.text !== page.name && h("p.text", page.text),
      page.steps.length > 0 && h("ol", page.steps.map((step) => h("li.text", step))),
      h("p.error", page.held)),
    section("", facts([
      [t("About"), listed(subjects)],
      [page.attribute?.replaceAll("_", " ") ?? t("Value"), spelled(page.value)],
      [t("Scope"), page.scope],
      [t("Source"), page.source],
      [t("Authority"), t(page.authority)],
      [t("Since"), day(page.valid_from)],
      [t("Until"), day(page.valid_to ?? page.expires_at)],
      ...Object.entries(RELATIVES).map(([name, heading]) => [t(heading), listed(why[name])]),
      ...Object.entries(page.attributes).map(([name, value]) => [name.replaceAll("_", " "), h("span.text", spelled(value))]),
    ])),
    page.updates.length > 0 && section(t("Updates"), table(updates, page.updates)),
    why.evidence.length > 0 && section(t("Where it was said"), table(turns, why.evidence)),
    history(why),
  ];
}
