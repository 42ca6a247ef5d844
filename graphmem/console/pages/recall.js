import { get, post } from "../api.js";
import { button, facts, faint, field, form, h, named, notify, section, show, table, tag } from "../ui.js";
import { t } from "../words.js";

// A factor of 1 and a share of 0 change nothing.
const tells = ([name, value]) => name === "relevance" || (value !== 0 && value !== 1);

function trace(answer, explained) {
  const judge = (ref, verdict) => button(t(verdict), async () => {
    await post(`recalls/${answer.id}/feedback`, { items: [{ ref, verdict }] });
    notify(t("Noted."));
  });
  const parts = (each) => h("div.faint", Object.entries(each.parts).filter(tells).map((part) => part.join("\u00a0")).join(" · "));
  const columns = [
    ["", (each) => each.ref && h("span.whole", `[${each.ref}]`)],
    [t("Kind"), (each) => tag(each.kind)],
    [t("Memory, and the parts of its score"), (each) => [named(each), parts(each)]],
    [t("Found by"), (each) => each.routes.join(", ")],
    [t("Score"), (each) => each.score?.toFixed(3), "number"],
  ];
  const [kept, dropped] = [true, false].map((wanted) => explained.candidates.filter((each) => Boolean(each.ref) === wanted));
  const verdicts = [t("Feedback"), (each) => h("div.row", judge(each.ref, "helpful"), judge(each.ref, "wrong"))];
  return [
    section(t("Trace"),
      facts([
        [t("Why it ran"), explained.ran],
        [t("Scopes searched"), explained.scopes.join(", ")],
        [t("Nominated"), Object.entries(explained.nominated).map(([route, count]) => `${route} ${count}`).join(" · ")],
      ])),
    kept.length > 0 && section(t("In the context"), table([...columns, verdicts], kept)),
    dropped.length > 0 && section("", h("details", h("summary", t("Dropped: {}", dropped.length)),
      table([...columns.slice(1), [t("Why"), (each) => each.dropped]], dropped))),
  ];
}

export function recall() {
  const result = h("div", { "aria-live": "polite" });
  const run = async ({ query, budget, as_of, rerank }) => {
    const answer = await post("recall", { query, budget: Number(budget), as_of: as_of || null, rerank: Boolean(rerank) });
    const context = answer.context ? h("pre", answer.context) : faint(t("Nothing bears on that, so the context is empty."));
    show(result, section(t("Context: {} tokens", answer.tokens), context), trace(answer, await get(`recalls/${answer.id}/trace`)));
  };
  return [
    h("h1", t("Recall")),
    faint(t("See what an agent with your key would be told, and why.")),
    section("", form(t("Recall"), run,
      field(t("Question"), "query", { required: true, wide: true, autofocus: true }),
      field(t("Tokens"), "budget", { type: "number", value: 1000, min: 1, required: true }),
      field(t("As of"), "as_of", { type: "date" }),
      field(t("Rerank"), "rerank", { type: "checkbox" }))),
    result,
  ];
}
