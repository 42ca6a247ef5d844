// Correcting, forgetting and erasing one memory. The API decides; a button shows only where it could agree.

import { call, post } from "./api.js";
import { ask, button, faint, go, h, notify, refresh } from "./ui.js";
import { t } from "./words.js";

export const mayWrite = (me, scope) =>
  me.writes.some((grant) => (grant.endsWith("*") ? scope.startsWith(grant.slice(0, -1)) : grant === scope));

export const told = (answer, done) => notify(answer.status === "pending" ? t("It waits for a reviewer.") : done);
export const textBox = (text) => h("label", t("Text"), h("textarea", { name: "text", required: true }, text));

function correct(memory) {
  const save = async ({ text }) => {
    const change = { [memory.kind === "entity" ? "name" : "text"]: text, version: memory.version };
    told(await call("PATCH", `memories/${memory.id}`, change), t("Corrected."));
  };
  ask(t("Correct"), t("Save"), save, textBox(memory.text));
}

async function setStatus(memory, status, done) {
  told(await call("PATCH", `memories/${memory.id}`, { status, version: memory.version }), done);
  refresh();
}

export async function erase(what, afterwards) {
  const preview = await post("erase", { ...what, dry_run: true });
  const total = Object.values(preview.erased).reduce((sum, count) => sum + count, 0);
  const listed = (samples) => h("ul", samples.slice(0, 12).map((each) => h("li", each.name)));
  const work = async () => {
    await post("erase", what);
    notify(t("Erased."));
    afterwards?.();
  };
  ask(t("Erase for good?"), t("Erase"), work,
    h("p", t("Memories to erase, with all their versions: {}. This cannot be undone.", total)), listed(preview.samples),
    preview.redacted > 0 && faint(t("Other memories that lose its name: {}", preview.redacted)),
    preview.kept.length > 0 && [faint(t("These stay:")), listed(preview.kept)]);
}

export function actions(me, memory, leave = false) {
  const isArchived = memory.status === "archived";
  return mayWrite(me, memory.scope) && h("div.row",
    memory.kind !== "turn" && !isArchived && button(t("Correct"), () => correct(memory)),
    memory.kind !== "turn" && isArchived && button(t("Restore"), () => setStatus(memory, "active", t("Restored."))),
    !isArchived && button(t("Forget"), () => setStatus(memory, "archived", t("Archived. Its page can restore it."))),
    button(t("Erase"), () => erase({ id: memory.id }, () => leave && go("search")), "danger"));
}
