// The two queues to label: doubtful segments, which teach, and whole reviews drawn at random, which measure.

import { addressOf } from "./address.js";
import { labelCard } from "./card.js";
import { counted, empty, h, heading, notice, number, percent, region, table } from "./dom.js";
import { request, store } from "./server.js";

// The segment on show stays while the model is refitted: a key must never land on one that the user has not read.
function queue(kind, finished) {
  const skipped = [];
  const node = h("section.card", {}, h("p.note", {}, "Loading…"));
  const skip = () => {
    skipped.push(shown.id);
    next();
  };
  const card = labelCard(
    kind,
    () => next(),
    kind === "correct" ? { text: "Skip", key: "ArrowRight", act: skip } : null,
  );
  let shown, seen, latest;

  async function next(again) {
    const asked = (latest = request("next", { kind, skipped, again }));
    const found = await asked.catch((error) => error);
    if (asked !== latest) return;
    if (found instanceof Error) {
      seen = null; // so the next poll asks again
      return node.replaceChildren(notice("failed", found.message));
    }
    const isSame = shown?.id === found[0]?.id && card.node.isConnected && !again;
    if (isSame) return; // the choices that are half made stay
    [shown] = found;
    if (!shown) return node.replaceChildren(finished);
    card.show(shown);
    if (!card.node.isConnected) node.replaceChildren(card.node);
  }

  function update(state) {
    const about = store.done?.about;
    if (state.version !== seen) next(about?.is_undone ? about.label : undefined);
    seen = state.version;
  }
  return { node, update, onKey: card.onKey };
}

export function correctScreen() {
  const { node, update, onKey } = queue(
    "correct",
    empty("Nothing is left to correct", "Every segment of the sample is labelled, skipped or held out."),
  );
  const tally = region(
    (count) => [`${counted(count, "label")} so far. `, count > 0 && h("a", { href: addressOf("labels") }, "See them")],
    h("p.note"),
  );
  return {
    node: h(
      "div.narrow",
      {},
      heading(
        "Correct the model",
        "These are the segments that it is least certain of. It learns from each answer, here and in the full run.",
      ),
      node,
      tally,
    ),
    onKey,
    update(state) {
      tally.show(state.labels);
      update(state);
    },
  };
}

export function accuracyScreen() {
  const { node, update, onKey } = queue(
    "check",
    empty("The random sample is labelled", "The estimate follows every edit from now on."),
  );
  const figures = region(estimate, h("section.card.estimate", { "aria-label": "Estimate" }));
  return {
    node: h(
      "div",
      {},
      heading(
        "Measure the accuracy",
        "Label whole reviews, drawn at random. You do not see the model's answer, and it never learns from yours. These labels also correct the counts of the report.",
      ),
      h("div.panes.checking", {}, node, figures),
    ),
    onKey,
    update(state) {
      figures.show(state.checks, state.preview.checking, state.preview.accuracy);
      update(state);
    },
  };
}

function estimate(checks, { least, most, counted: correcting, least_to_correct: enough }, accuracy) {
  const correction = h(
    "p.note",
    {},
    correcting >= enough
      ? `The next run corrects its counts by ${counted(correcting, "checked review")}.`
      : most >= enough &&
        `From ${enough} checked reviews on, a run corrects its counts by them. You have ${correcting}.`,
  );
  const title = h("h2", {}, "Estimate");
  if (!accuracy) {
    const text = most < least
      ? `An estimate needs ${least} labels, and this file is too small to spare so many.`
      : `${number(checks)} labelled. A first estimate shows at ${least}; about 100 make it useful.`;
    return [
      title,
      h("progress", { value: checks, max: least, "aria-label": "Labels towards a first estimate" }),
      h("p.note", {}, text),
      correction,
    ];
  }
  const overall = accuracy.aspects.at(-1);
  const range = (low, high) => `${percent(low)} to ${percent(high)}`;
  const of = (row, name) => (row[name] === null ? null : [row[name], row[`${name}_low`], row[`${name}_high`]]);
  const figure = (share, text) =>
    h("p", {}, h("b", {}, share ? percent(share[0]) : "–"), text, share && h("small", {}, range(share[1], share[2])));
  const cell = (share) => (share ? [percent(share[0]), " ", h("small", {}, range(share[1], share[2]))] : "–");
  const rows = accuracy.aspects
    .slice(0, -1)
    .map((row) => [h("b", {}, row.aspect), number(row.labelled), cell(of(row, "precision")), cell(of(row, "recall"))]);
  return [
    title,
    h(
      "div.figures",
      {},
      figure(of(overall, "precision"), "of its mentions are right"),
      figure(of(overall, "recall"), "of yours are found"),
      figure(of(overall, "f1"), "F1, the two together"),
      accuracy.sentiment && figure(accuracy.sentiment, `of ${counted(accuracy.sentiment_texts, "sentiment")} right`),
    ),
    overall.keyword_f1 !== null &&
    h("p.note", {}, `A plain search for your seeds has an F1 of ${percent(overall.keyword_f1)} on the same texts.`),
    table(["Aspect", "Your mentions", "Right (precision)", "Found (recall)"], rows),
    h(
      "p.note",
      {},
      `From ${counted(accuracy.texts, "text")}. The ranges are 95% intervals, and narrow as you label more. `,
      h("a", { href: addressOf("labels", { kind: "check", only: "mistakes" }) }, "See the model's mistakes"),
    ),
    correction,
  ];
}
