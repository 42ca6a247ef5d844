import { actions, erase } from "../actions.js";
import { signOut } from "../api.js";
import { button, day, facts, faint, h, named, pagedTable, section, tag, to } from "../ui.js";
import { t } from "../words.js";

const STATEMENTS = ["entity", "fact", "rule", "event", "procedure"];

export async function aboutMe({ me }) {
  const own = me.user ? me.reads.filter((each) => each === `user:${me.user}` || each.startsWith(`user:${me.user}/`)) : [me.own_scope];
  const columns = [
    [t("Kind"), (each) => tag(each.kind)],
    [t("Text"), (each) => named(each, each.text.slice(0, 400))],
    [t("Since"), (each) => day(each.valid_from ?? each.recorded_at)],
    [t("Scope"), (each) => h("span.whole", each.scope)],
    ["", (each) => actions(me, each)],
  ];
  const list = async (title, query, always = false) => {
    const shown = await pagedTable(columns, "memories", { limit: 20, ...query });
    return (always || shown[0].tagName === "TABLE") && section(t(title), shown);
  };
  const lists = await Promise.all([
    list("Remembered for you alone", { scope: own, kind: STATEMENTS }, true),
    me.entity && list("Linked to your record", { about: me.entity }),
    list("Waiting for a reviewer", { scope: own, status: "pending" }),
    list("Waiting to be confirmed", { scope: own, status: "probation" }),
    list("No longer true", { scope: own, status: "superseded" }),
    list("Forgotten, but not erased", { scope: own, status: "archived" }),
    list("What you said in conversations", { scope: own, kind: "turn" }),
  ]);
  return [
    h("h1", t("What is remembered about me")),
    faint(t("Forgetting can be undone. Erasing cannot.")),
    lists,
    section(t("Your key"), facts([
      [t("Your record"), me.entity && to("entity", me.entity, me.user)],
      [t("Reads"), me.reads.join(", ")], [t("Writes"), me.writes.join(", ")], [t("Roles"), me.roles.join(", ")],
    ]), me.user && !me.agent && h("div.row.end", button(t("Erase everything about me"), () => erase({ user: me.user }, signOut), "danger"))),
  ];
}
