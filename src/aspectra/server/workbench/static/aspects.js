// The loop of try, read, change: the aspects, one aspect's seeds, and what the last edit did.

import { ask, bar, button, counted, field, filePicker, h, heading, number, percent, region, select, table } from "./dom.js";
import { quote } from "./segments.js";
import { attempt, change, searcher, store } from "./server.js";

const EXAMPLES = 6;
const hashOf = (name) => `#aspects/${encodeURIComponent(name)}`;
const edit = (action, aspect, value) => attempt("aspects", { action, aspect, value });
const openFile = (text, properties) => filePicker(text, ".yaml,.yml", (file) => attempt("aspects-file", file), properties);

export function startScreen() {
  const way = (title, text, action) => h("div.card", {}, h("h2", {}, title), h("p", {}, text), action);
  const node = h("div", {},
    heading("Choose your aspects", "An aspect is a topic that you care about, such as staff or price. A few seed words point to each. You can change them all later."),
    h("div.ways", {},
      way("Start from the reviews", "aspectra reads a sample and proposes the topics that come up most.",
        button("Discover aspects", () => attempt("discover"), { className: "primary" })),
      way("Start from a file", "Use the aspects.yaml of an earlier project, or one from a colleague.", openFile("Open an aspects file")),
      way("Start from nothing", "Name the first topic yourself, with a few words for it.", button("Add an aspect", addAspect))));
  return { node, update() {} };
}

export function aspectsScreen() {
  let name;
  const list = region(aspectList, h("nav.aspects", { "aria-label": "Aspects" }));
  const title = region(aspectTitle, h("div.titled"));
  const seeds = region(seedTable);
  const suggestions = region(suggested);
  const exclusions = region(excluded);
  const effect = region(lastEffect, h("section.card.effect", { "aria-label": "What the last edit changed" }));
  const search = searcher(([came, went, meant], [{ aspect }]) => {
    if (aspect === name) effect.show(name, { came, went, meant }, store.state.preview?.is_first);
  });
  const adder = (action, label, placeholder, verb) => {
    const input = h("input", { placeholder, "aria-label": label, autocomplete: "off", required: true });
    const onsubmit = async (event) => {
      event.preventDefault();
      const typed = input.value;
      input.value = "";
      if (!(await edit(action, name, typed))) input.value ||= typed;
    };
    return h("form.adder", { onsubmit }, input, h("button", {}, verb));
  };

  const node = h("div.split", {},
    h("aside", {}, list, h("div.actions", {}, button("Add an aspect", addAspect), openFile("Load a file", { title: "Replace all aspects with those of an aspects file" }))),
    h("div", {}, title, h("div.panes", {},
      h("section.card", { "aria-label": "Seeds" }, h("h2", {}, "Seeds"),
        adder("add_seeds", "New seeds", "A word, a phrase or a prefix*", "Add"), suggestions, seeds,
        h("h3", {}, "Phrases that do not count"), exclusions,
        adder("add_exclusions", "Phrases to exclude", "A phrase in which a seed misleads", "Exclude")),
      effect)));

  function update({ aspects, preview }, wanted) {
    const aspect = aspects.find((one) => one.name === wanted) ?? aspects[0];
    const figures = (own) => preview.aspects.find((one) => one.name === own);
    name = aspect.name;
    list.show(aspects.map((one) => [one.name, figures(one.name)]), name);
    title.show(name, figures(name), aspects.map((one) => one.name), preview.sampled, preview.rows);
    seeds.show(name, aspect.seeds, preview.seeds.filter((seed) => seed.aspect === name));
    suggestions.show(name, figures(name)?.suggestions.filter(({ text }) => !aspect.seeds.some((seed) => seed.text === text)));
    exclusions.show(name, aspect.exclude);
    if (!figures(name)) effect.show(name, null);
    search(...(figures(name) ? ["came", "went", "by_meaning"] : []).map((only) => ({ aspect: name, only, count: EXAMPLES })));
  }
  return { node, update };
}

function aspectList(aspects, current) {
  return aspects.map(([name, figures]) =>
    h("a", { id: `aspect-${name}`, href: hashOf(name), "aria-current": name === current ? "true" : null },
      h("span.name", {}, name),
      figures && [
        h("span.moves", {},
          figures.came > 0 && h("span.came", { title: "Segments that came with the last edit" }, `+${number(figures.came)}`),
          figures.went > 0 && h("span.went", { title: "Segments that went with the last edit" }, `−${number(figures.went)}`)),
        bar(figures.share),
        h("small", { title: "Of the reviews in the sample" }, percent(figures.share)),
      ]));
}

function aspectTitle(name, figures, names, sampled, rows) {
  const base = sampled < rows ? `a sample of ${number(sampled)} of your ${number(rows)} reviews` : `your ${counted(rows, "review")}`;
  const lead = figures ? `Mentioned in ${percent(figures.share)} of ${base}.`
    : name === "general" ? "Its seeds mark text that is about no aspect." : "Learning…";
  const others = names.filter((other) => other !== name);
  return [heading(name, lead), h("div.actions", {},
    button("Rename", () => rename(name), { id: "rename" }),
    button("Merge", () => merge(name, others), { id: "merge", disabled: !others.length }),
    button("Delete", () => edit("delete", name), { id: "delete" }))];
}

function seedTable(aspect, seeds, checked) {
  const rows = seeds.map(({ text, weight }) => {
    const own = checked.find((seed) => seed.text === text);
    const hasQuality = own && own.quality !== null;
    return [
      [h("b", { title: own?.example }, text), weight !== 1 && h("small", {}, ` weight ${weight}`), own && h("small.doubt", {}, doubtOf(own))],
      own ? percent(own.coverage) : "…",
      hasQuality ? [bar(own.quality, own.is_misleading ? "low" : ""), percent(own.quality)] : own ? "–" : "…",
      button("×", () => edit("remove_seed", aspect, text), { id: `remove-${text}`, className: "remove", "aria-label": `Remove ${text}` }),
    ];
  });
  return [
    table(["Seed", "Coverage", "Quality", h("span.unseen", {}, "Remove")], rows, "seeds"),
    h("p.note", {}, "Coverage is the share of reviews that hold the seed. Quality is how far the model has learned to trust it."),
  ];
}

function doubtOf(seed) {
  const rival = seed.collisions[0]?.aspect;
  if (!seed.segments) return "Not in the sample; counts by its meaning only";
  if (seed.is_misleading) return `${rival ? `Often about ${rival}` : "Often about something else"}: “${seed.example}”`;
  return seed.shared_with.length ? `Also a seed of ${seed.shared_with.join(", ")}` : "";
}

function suggested(aspect, suggestions) {
  if (!suggestions) return null;
  const chips = suggestions.map(({ text, new_segments: count, example }) =>
    button([`+ ${text}`, h("small", {}, number(count))], () => edit("add_seeds", aspect, text), {
      id: `suggest-${text}`, className: "chip", "aria-label": `Add ${text}`,
      title: `In ${counted(count, "segment")} that no seed reaches, such as: ${example}`,
    }));
  return chips.length > 0 && h("div.chips.suggested", { role: "group", "aria-label": "Suggested seeds" }, h("small", {}, "Suggested"), chips);
}

function excluded(aspect, phrases) {
  return h("div.chips", {}, phrases.map((phrase) =>
    button(`${phrase} ×`, () => edit("remove_exclusion", aspect, phrase), { className: "chip", "aria-label": `Stop excluding ${phrase}` })));
}

function lastEffect(name, found, isFirst) {
  const part = (kind, title, { total, segments }) => total > 0 && [
    h(`h3.${kind}`, {}, title, total > segments.length && h("a", { href: `#mentions/${kind}:${encodeURIComponent(name)}` }, "See all")),
    h(`ul.quotes.${kind}`, {}, segments.map((segment) => h("li", {}, quote(segment)))),
  ];
  if (!found) return [h("h2", {}, "What it finds"), h("p.note", {}, name === "general" ? "Mentions lists these under “No aspect”." : "Learning…")];
  const { came, went, meant } = found;
  if (came.total || went.total) {
    return [h("h2", {}, "What the last edit changed"),
      part("came", `${counted(came.total, "segment")} came`, came), part("went", `${counted(went.total, "segment")} went`, went)];
  }
  return [
    h("h2", {}, "What it finds"),
    h("p.note", {}, isFirst ? "Edit a seed, and the segments that come and go show here." : "The last edit changed nothing for this aspect."),
    part("by_meaning", `${counted(meant.total, "segment")} found by meaning, without a seed`, meant),
  ];
}

function show(typed) {
  const named = store.state.aspects.find(({ name }) => name.toLowerCase() === typed.trim().toLowerCase());
  if (named) location.hash = hashOf(named.name);
}

function addAspect() {
  const [name, seeds] = [h("input", { required: true }), h("input")];
  const fields = [field("Name", name), field("Seeds", seeds, "About five words or phrases, with commas between them.")];
  ask("Add an aspect", fields, "Add", async () => {
    await change("aspects", { action: "add", aspect: name.value, value: seeds.value });
    show(name.value);
  });
}

function rename(aspect) {
  const name = h("input", { required: true, value: aspect });
  ask(`Rename ${aspect}`, field("New name", name), "Rename", async () => {
    await change("aspects", { action: "rename", aspect, value: name.value });
    show(name.value);
  });
  name.select();
}

function merge(aspect, others) {
  const target = select(others.map((name) => [name, name]), others[0]);
  ask(`Merge ${aspect}`, field("Into", target, "Its seeds and your labels for it move there."), "Merge", async () => {
    await change("aspects", { action: "merge", aspect, value: target.value });
    show(target.value);
  });
}
