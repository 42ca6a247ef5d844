import { get } from "../api.js";
import { button, download, faint, field, form, go, h, number, pagedTable, section, short, show, tag, time, who } from "../ui.js";
import { t } from "../words.js";

export async function audit({ query }) {
  const some = (ids) => [ids.slice(0, 3).map((id) => [short("memory", id), " "]), ids.length > 3 && h("span.faint", `+${number(ids.length - 3)}`)];
  const columns = [
    [t("When"), (record) => time(record.at)],
    [t("By"), who],
    [t("Action"), (record) => (record.route ? [tag("refused"), ` ${record.status} ${record.route}`] : record.action)],
    [t("Memories"), (record) => some(record.memories)],
    [t("Commit"), (record) => record.commit && short("commit", record.commit)],
  ];
  const verdict = h("span", { role: "status" });
  const verify = async () => {
    const found = await get("audit/verify");
    show(verdict, found.intact ? h("ins", t("Intact. Records checked: {}", number(found.records))) : h("span.error", found.problems.join(" ")));
  };
  const filters = [["Person", "user"], ["Agent", "agent"], ["Action", "action"], ["Memory id", "memory"], ["Since", "since", "date"]];
  return [
    h("h1", t("Audit")),
    faint(t("Who read, wrote and was refused what. It holds ids, and never content.")),
    section("",
      form(t("Filter"), (values) => go("audit", values), filters.map(([label, name, type]) => field(t(label), name, { value: query[name], type, size: 13 }))),
      h("div.row.end", button(t("Verify the chain"), verify), button(t("Download"), () => download("audit/export", query, "audit.jsonl")), verdict)),
    section("", await pagedTable(columns, "audit", query)),
  ];
}
