// How memories and links changed, for commits, histories and the review queue.

import { facts, h, named, section, short, spelled, table, tag, time, who } from "./ui.js";
import { t } from "./words.js";

const USUAL = { status: "active", importance: 3, confidence: 1 };
const PROVENANCE = ["authority", "source"];

export function fieldsOf(change) {
  const isNew = change.change === "added";
  const shown = Object.entries(change.fields)
    .filter(([name, { after }]) => !isNew || (name !== "held" && USUAL[name] !== after))
    .toSorted(([one], [other]) => PROVENANCE.includes(one) - PROVENANCE.includes(other));
  return facts(shown.map(([name, { before, after }]) => [
    name.replace("attributes.", "").replaceAll("_", " "),
    isNew ? h("span.text", spelled(after)) : [
      before != null && h("del.text", spelled(before)),
      before != null && after != null && " → ",
      after != null && h("ins.text", spelled(after)),
    ],
  ]));
}

export function changes({ memories, links }) {
  return [
    memories.map((each) => h("div.change",
      h("div.row", tag(each.change), tag(each.kind), named(each)),
      each.conflict && h("p.error", t("It has changed since: {}", each.conflict)),
      fieldsOf(each))),
    links.map((each) => h("div.change", h("div.row", tag(each.change), tag("link"), each.name))),
  ];
}

export function history(why) {
  const what = ({ change, origin }) => (change.version > 1 ? fieldsOf(change) : [tag("added"), " ", origin]);
  return section(t("History"), table([
    [t("Version"), (step) => step.change.version],
    [t("When"), (step) => time(step.commit?.at)],
    [t("By"), (step) => step.commit && who(step.commit)],
    [t("Change"), (step) => [what(step), step.commit?.reason && h("div.faint", step.commit.reason)]],
    [t("Commit"), (step) => step.commit && short("commit", step.commit.id)],
  ], why.versions.toReversed()));
}
