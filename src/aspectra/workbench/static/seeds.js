// One aspect's seeds with their figures, the seeds to consider, and its exclusions.

import { bar, button, counted, h, number, percent, table } from "./dom.js";
import { edit, weigh } from "./edits.js";

export function seedTable(aspect, seeds, checked) {
  if (!seeds.length) return h("p.note", {}, "It has no seeds, and is found by its description.");
  const rows = seeds.map(({ text, weight }) => {
    const own = checked.find((seed) => seed.text === text);
    const hasQuality = own && own.quality !== null;
    return [
      [h("b", { title: own?.example }, text), own && h("small.doubt", {}, doubtOf(own))],
      button(String(weight), () => weigh(aspect, { text, weight }), {
        id: `weigh-${text}`,
        className: "weight",
        "aria-label": `Weight of ${text}: ${weight}`,
      }),
      own ? percent(own.coverage) : "…",
      hasQuality ? [bar(own.quality, own.is_misleading ? "low" : ""), percent(own.quality)] : own ? "–" : "…",
      button("×", () => edit("remove_seed", aspect, text), {
        id: `remove-${text}`,
        className: "remove",
        "aria-label": `Remove ${text}`,
      }),
    ];
  });
  return [
    table(["Seed", "Weight", "Coverage", "Quality", h("span.unseen", {}, "Remove")], rows, "seeds"),
    h(
      "p.note",
      {},
      "Coverage is the share of reviews that hold the seed. Quality is how far the model has learned to trust it.",
    ),
  ];
}

function doubtOf(seed) {
  const rival = seed.collisions[0]?.aspect;
  if (!seed.segments) return "Not in the sample; counts by its meaning only";
  if (seed.is_misleading) return `${rival ? `Often about ${rival}` : "Often about something else"}: “${seed.example}”`;
  return seed.shared_with.length ? `Also a seed of ${seed.shared_with.join(", ")}` : "";
}

export function suggested(aspect, suggestions) {
  if (!suggestions) return null;
  const chips = suggestions.map(({ text, new_segments: count, example }) =>
    button([`+ ${text}`, h("small", {}, number(count))], () => edit("add_seeds", aspect, text), {
      id: `suggest-${text}`,
      className: "chip",
      "aria-label": `Add ${text}`,
      title: `In ${counted(count, "segment")} that no seed reaches, such as: ${example}`,
    })
  );
  return (
    chips.length > 0 &&
    h("div.chips.suggested", { role: "group", "aria-label": "Suggested seeds" }, h("small", {}, "Suggested"), chips)
  );
}

export function excluded(aspect, phrases) {
  return h(
    "div.chips",
    {},
    phrases.map((phrase) =>
      button(`${phrase} ×`, () => edit("remove_exclusion", aspect, phrase), {
        className: "chip",
        "aria-label": `Stop excluding ${phrase}`,
      })
    ),
  );
}
