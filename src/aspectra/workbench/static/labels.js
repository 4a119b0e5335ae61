// The user's labels so far, beside what the model says of the same texts.

import { go } from "./address.js";
import { relabel } from "./card.js";
import { button, counted, empty, field, h, heading, notice, pager, region, select } from "./dom.js";
import { verdicts } from "./segments.js";
import { asker, attempt } from "./server.js";

const KINDS = [
  ["", "Corrections"],
  ["check", "Accuracy checks"],
];
const ONLY = [
  ["", "All"],
  ["mistakes", "Where the model differs"],
  ["unjudged", "Made before an aspect existed"],
];

export function labelsScreen() {
  const filters = region((choices) => {
    const choice = (label, key, options) =>
      field(
        label,
        select(options, choices[key] ?? "", {
          id: key,
          onchange: ({ target }) => go("labels", { kind: choices.kind, [key]: target.value, page: "" }),
        }),
      );
    return [
      choice("Labels", "kind", KINDS),
      choice(
        "Show",
        "only",
        ONLY.filter(([only]) => only !== "mistakes" || choices.kind === "check"),
      ),
    ];
  }, h("div.card.fields"));
  const results = region(listing);
  const search = asker("labels", ([found], [query]) => results.show(found, query));
  return {
    node: h(
      "div",
      {},
      heading("Your labels", "Read them again, change them, and see where the model says something else."),
      filters,
      results,
    ),
    update(_, choices) {
      filters.show(choices);
      search({ ...choices, kind: choices.kind || "correct" });
    },
  };
}

function listing(found, query) {
  const { total, labels } = found;
  if (!total) {
    return empty(
      "No labels here",
      query.only ? "None of your labels is of this kind." : "They come from Correct, Accuracy, Mentions and Reasons.",
    );
  }
  const row = (item) =>
    h(
      "li",
      {},
      h("span.cell.long", { dir: "auto" }, item.pieces.join("")),
      h(
        "div.tags",
        {},
        h("small", {}, "You:"),
        verdicts(item.label ?? []),
        item.told && (item.told.length ? item.told : ["no reason"]).map((reason) => h("span.tag", {}, reason)),
        item.is_mistake && [h("small.differs", {}, "The model:"), verdicts(item.said)],
        item.unjudged.length > 0 && h("small", {}, `Says nothing of ${item.unjudged.join(", ")}`),
      ),
      h(
        "div.actions",
        {},
        item.label && button("Change", () => relabel(query.kind, item), { id: `change-${item.id}` }),
        button("Remove", () => attempt("labels/remove", { kind: query.kind, id: item.id })),
      ),
    );
  return [
    query.kind === "check" &&
    notice("warning", "Change a check only where you slipped. To side with the model flatters the estimate."),
    h("p.tally", { role: "status" }, h("b", {}, counted(total, "label")), h("small", {}, "The latest come first.")),
    h("ul.card.flush.rows", {}, labels.map(row)),
    pager(found, (page) => go("labels", { ...query, kind: query.kind === "check" ? "check" : "", page })),
  ];
}
