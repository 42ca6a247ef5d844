import { get, post } from "../api.js";
import { changes } from "../changes.js";
import {
  ask, button, facts, faint, field, form, go, h, notify, number, pagedTable, section, short, tag, time, who,
} from "../ui.js";
import { t } from "../words.js";

export async function commits({ query }) {
  const columns = [
    [t("Commit"), (each) => short("commit", each.id)],
    [t("When"), (each) => time(each.at)],
    [t("Action"), (each) => [each.action, " ", each.reverted_by && tag("reverted"), each.status !== "done" && tag(each.status)]],
    [t("By"), who],
    [t("Source or reason"), (each) => [...each.sources, each.reason, each.conversation].filter(Boolean).join(" · ")],
  ];
  const filters = [["Person", "user"], ["Agent", "agent"], ["Action", "action"], ["Since", "since", "date"]];
  return [
    h("h1", t("Commits")),
    section("", form(t("Filter"), (values) => go("commits", values), filters.map(([label, name, type]) => field(t(label), name, { value: query[name], type })))),
    section("", await pagedTable(columns, "commits", query)),
  ];
}

async function revert(id) {
  const preview = await post(`commits/${id}/revert`, { dry_run: true });
  const some = ({ count, samples }) => count > 0 && `${number(count)}: ${samples.map((each) => each.name).join("; ")}`;
  const work = async () => {
    const done = await post(`commits/${id}/revert`);
    notify(done.conflict_count ? t("Conflicts left as they are: {}", done.conflict_count) : t(done.commit ? "Reverted." : "Nothing was written."));
  };
  ask(t("Revert this commit?"), t("Revert"), work,
    facts([
      [t("To archive"), some(preview.archived)], [t("To restore"), some(preview.restored)],
      [t("Links to remove"), preview.links_removed || null], [t("Links to restore"), preview.links_restored || null],
    ]),
    preview.conflict_count > 0 && [
      h("p.error", t("Conflicts left as they are: {}", preview.conflict_count)),
      h("ul", preview.conflicts.slice(0, 10).map((each) => h("li", `${each.name}: ${each.cause}`))),
    ],
    faint(t("A revert is a new commit. History keeps both.")));
}

export async function commit({ id }) {
  const page = await get(`commits/${id}`);
  const unlisted = page.memory_count + page.link_count - page.memories.length - page.links.length;
  return [
    h("h1", `${t("Commit")} ${page.id.slice(0, 8)}`),
    section("", facts([
      [t("Action"), page.action],
      [t("When"), time(page.at)],
      [t("By"), who(page)],
      [t("Proposed by"), (page.proposing_user || page.proposing_agent) && who({ user: page.proposing_user, agent: page.proposing_agent })],
      [t("Source or reason"), [...page.sources, page.reason].filter(Boolean).join(" · ")],
      [t("Reverts"), page.reverts.map((each) => [short("commit", each), " "])],
      [t("Reverted by"), page.reverted_by && short("commit", page.reverted_by)],
      ["Id", h("code", page.id)],
    ]), !page.reverted_by && page.action !== "erase" && h("div.row.end", button(t("Revert"), () => revert(page.id), "danger"))),
    section(t("Changes"), changes(page), unlisted > 0 && faint(t("and {} more", number(unlisted)))),
  ];
}
