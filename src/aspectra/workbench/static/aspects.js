// The loop of try, read, change: the aspects, one aspect's seeds, and what the last edit did.

import { addressOf, go, stay } from "./address.js";
import { openFile, proposalList } from "./discovery.js";
import { bar, button, counted, empty, h, heading, number, percent, region } from "./dom.js";
import { addAspect, adder, describe, edit, merge, rename } from "./edits.js";
import { moves } from "./reason.js";
import { excluded, seedTable, suggested } from "./seeds.js";
import { opener } from "./segments.js";
import { asker, attempt } from "./server.js";

const EXAMPLES = 6;

export function aspectsScreen() {
  let name;
  const list = region(aspectList, h("nav.aspects", { "aria-label": "Aspects" }));
  const title = region(aspectTitle, h("div.titled"));
  const seeds = region(seedTable);
  const suggestions = region(suggested);
  const exclusions = region(excluded);
  const effect = region(examples, h("section.card.effect", { "aria-label": "Examples" }));
  const search = asker("segments", (found, queries) => {
    if (queries[0].aspect === name) {
      effect.show(name, Object.fromEntries(queries.map(({ only }, index) => [only, found[index]])));
    }
  });
  const words = (action, label, placeholder, verb) =>
    adder((typed) => edit(action, name, typed), verb, { placeholder, "aria-label": label });

  const editor = h(
    "div",
    {},
    title,
    h(
      "div.panes",
      {},
      h(
        "section.card",
        { "aria-label": "Seeds" },
        h("h2", {}, "Seeds"),
        words("add_seeds", "New seeds", "A word, a phrase or a prefix*", "Add"),
        suggestions,
        seeds,
        h("h3", {}, "Phrases that do not count"),
        exclusions,
        words("add_exclusions", "Phrases to exclude", "A phrase in which a seed misleads", "Exclude"),
      ),
      effect,
    ),
  );
  const proposals = region(proposalList);
  const gone = region((wanted) => empty(`There is no aspect “${wanted}” now`, "Choose another, or undo its deletion."));
  const discover = async () => (await attempt("discover")) && go("aspects", { more: "yes" });
  const actions = h(
    "div.actions",
    {},
    button("Add an aspect", () => addAspect()),
    button("Discover more", discover),
    openFile("Load a file", { title: "Replace all aspects with those of an aspects file" }),
  );
  const node = h("div.split", {}, h("aside", {}, actions, list), h("div", {}, editor, proposals, gone));

  // The open aspect is the one in the address and never another, or the next seed would go astray.
  function update({ aspects, preview, busy, proposals: proposed }, choices) {
    if (!choices.name && !choices.more) {
      return stay("aspects", { name: aspects.find((one) => one.name !== "general").name });
    }
    const aspect = aspects.find((one) => one.name === choices.name);
    const figures = (own) => preview.aspects.find((one) => one.name === own);
    if (name !== aspect?.name) effect.show(aspect?.name, null);
    name = aspect?.name;
    list.show(
      aspects.map((one) => [one.name, figures(one.name)]),
      name,
    );
    [editor.hidden, proposals.hidden, gone.hidden] = [!aspect, Boolean(choices.name), Boolean(aspect) || !choices.name];
    if (!aspect) search();
    if (!choices.name) return proposals.show(proposed, busy?.is_discovering && busy);
    if (!aspect) return gone.show(choices.name);
    title.show(
      aspect,
      figures(name),
      aspects.map((one) => one.name),
      preview.sampled,
      preview.rows,
    );
    seeds.show(
      name,
      aspect.seeds,
      preview.seeds.filter((seed) => seed.aspect === name),
    );
    suggestions.show(
      name,
      figures(name)?.suggestions.filter(({ text }) => !aspect.seeds.some((seed) => seed.text === text)),
    );
    exclusions.show(name, aspect.exclude);
    const isKnown = figures(name) || name === "general";
    search(
      ...(isKnown ? ["came", "went", "", "by_meaning"] : []).map((only) => ({ aspect: name, only, count: EXAMPLES })),
    );
  }
  return { node, update };
}

function aspectList(aspects, current) {
  return aspects.map(([name, figures]) =>
    h(
      "a",
      { id: `aspect-${name}`, href: addressOf("aspects", { name }), "aria-current": name === current ? "true" : null },
      h("span.name", {}, name),
      figures && [
        moves(figures),
        bar(figures.share),
        h("small", { title: "Of the reviews in the sample" }, percent(figures.share)),
      ],
    )
  );
}

function aspectTitle(aspect, figures, names, sampled, rows) {
  const { name, description, parent } = aspect;
  const base = sampled < rows
    ? `a sample of ${number(sampled)} of your ${number(rows)} reviews`
    : `your ${counted(rows, "review")}`;
  const share = figures
    ? `Mentioned in ${percent(figures.share)} of ${base}.`
    : name === "general"
    ? "Its seeds mark text that is about no aspect."
    : "Learning…";
  const others = names.filter((other) => other !== name);
  return [
    heading(name, [description && h("span.description", {}, description), parent && `Part of ${parent}. `, share]),
    h(
      "div.actions",
      {},
      button("Rename", () => rename(name), { id: "rename" }),
      button("Describe", () => describe(aspect), { id: "describe", title: "Its description and its parent" }),
      button("Merge", () => merge(name, others), { id: "merge", disabled: !others.length }),
      button("Delete", () => edit("delete", name), { id: "delete" }),
    ),
  ];
}

function examples(name, found) {
  if (!found) return [h("h2", {}, "What it finds"), h("p.note", {}, "Learning…")];
  const part = (only, what) => {
    const { total, segments } = found[only];
    const all = h("a", { href: addressOf("mentions", { aspect: name, only }) }, "See all");
    return (
      total > 0 && [
        h("h3", { className: only }, `${counted(total, "segment")} ${what}`, total > segments.length && all),
        h(
          "ul",
          { className: `quotes ${only}` },
          segments.map((segment) => h("li", {}, opener(segment))),
        ),
      ]
    );
  };
  return [
    found.came.total + found.went.total > 0 && [
      h("h2", {}, "What the last edit changed"),
      part("came", "came"),
      part("went", "went"),
    ],
    h("h2", {}, "What it finds"),
    part("", "in all") || h("p.note", {}, "Nothing in the sample. Try other seeds, or a description."),
    name !== "general" && part("by_meaning", "found by meaning, without a seed"),
  ];
}
