// The specific problems, requests and praise that are counted, and those that no reason explains yet.

import { addressOf, go } from "./address.js";
import { pasteActions } from "./chat.js";
import { ask, button, counted, empty, field, finePercent, h, heading, notice, number, region, select } from "./dom.js";
import { editReason, KINDS, moves, reasonScreen } from "./reason.js";
import { asker, change, store } from "./server.js";

const TITLES = { complaint: "Complaints", request: "Requests", praise: "Praise", hidden: "Hidden" };
const tabOf = (reason) => (reason.hidden ? "hidden" : reason.kind);

export function reasonsScreen() {
  let tab, found;
  let inRun = [];
  const one = reasonScreen();
  const lead = h("span");
  const draft = region(draftNotice);
  const list = region(listing);
  const proposed = region(proposals);
  const search = asker("reasons", ([answer]) => ((found = answer), store.onChange()));
  const recall = asker("reasons/in-run", ([answer]) => ((inRun = answer), store.onChange()));
  const propose = asker("reasons/proposed", ([answer]) => proposed.show(answer));
  const actions = h("div.actions", {}, button("Add a reason", addReason), pasteActions());
  const all = h("div", {}, h("div.titled", {}, heading("Reasons", lead), actions), draft, list, proposed);
  return {
    node: h("div", {}, all, one.node),
    update(state, choices) {
      const { preview, reasons, busy, results } = state;
      [all.hidden, one.node.hidden] = [Boolean(choices.name), !choices.name];
      if (choices.name) return one.update(state, choices.name);
      tab = Object.hasOwn(TITLES, choices.kind) ? choices.kind : "complaint";
      const base = `${preview.sampled < preview.rows ? "a sample of" : "your"} ${counted(preview.sampled, "review")}`;
      lead.textContent = `What recurs in ${base}. Open a reason to read what it finds, and to change it.`;
      draft.show(state.is_draft && reasons.length > 0);
      list.show(reasons, found, tab, Boolean(busy), results?.has_reasons ? inRun : [], preview.sampled < preview.rows);
      if (results?.has_reasons && !state.run.is_running) recall({ answered: results.answered });
      search({});
      if (!busy) propose({});
    },
  };
}

const draftNotice = (isDraft) =>
  isDraft &&
  notice(
    "warning",
    "This list is a draft. For a better one, copy the prompt into a chat model and paste its answer, or edit it yourself.",
  );

function listing(reasons, found, tab, isBusy, inRun, isSample) {
  if (!found || (isBusy && !reasons.length)) return h("p.note", {}, "Looking for what recurs…");
  const { base, intents } = found;
  const figures = new Map(found.reasons.map((one) => [one.name, one]));
  const reviewsOf = ({ statement }) => figures.get(statement)?.reviews ?? 0;
  const ofAll = ({ statement }) => inRun.find((one) => one.statement === statement && (one.mark || isSample));
  const figure = (intent, text) =>
    h(
      "a",
      { href: addressOf("mentions", { intent }) },
      h("b", {}, finePercent(intents[intent] / base)),
      text,
      h("small", {}, counted(intents[intent], "review")),
    );
  const chip = ([kind, title]) =>
    button(
      [title, h("small", {}, number(reasons.filter((one) => tabOf(one) === kind).length))],
      () => go("reasons", { kind }),
      { id: `kind-${kind}`, className: "chip", "aria-pressed": kind === tab },
    );
  const rows = reasons
    .filter((one) => tabOf(one) === tab)
    .sort((a, b) => reviewsOf(b) - reviewsOf(a))
    .map((one) => row(one, figures.get(one.statement), base, ofAll(one)));
  return [
    h("div.chips.chosen", {}, Object.entries(TITLES).map(chip)),
    rows.length ? h("ul.card.flush.rows.reasons", {}, rows) : empty("None so far", "Add one, or paste a list."),
    h("div.figures.intents", {}, figure("request", "ask for something"), figure("leaving", "will leave, or have left")),
  ];
}

const quotes = (examples = []) => h("span.cell", { dir: "auto" }, examples.map((text) => `“${text}”`).join(" "));

function row({ statement, aspect, hidden, kind }, figures, base, ofAll) {
  const filed = aspect ?? figures?.aspect;
  return h(
    "li",
    {},
    h(
      "div.tags",
      {},
      h("a", { href: addressOf("reasons", { name: statement }), dir: "auto" }, h("b", {}, statement)),
      !hidden && figures &&
        h("small", {}, `${counted(figures.reviews, "review")}, ${finePercent(figures.reviews / base)}`),
      ofAll && h("span.tag.positive", {}, `${number(ofAll.reviews)} in the report${ofAll.mark && `, ${ofAll.mark}`}`),
      filed && h("span.tag", {}, filed),
      figures && moves(figures),
    ),
    quotes(figures?.examples),
    h(
      "div.actions",
      {},
      !hidden && h("a.button", { href: addressOf("ask", { question: statement, kind }) }, "Check the count"),
      button(hidden ? "Show again" : "Hide", () => editReason(hidden ? "show" : "hide", statement)),
    ),
  );
}

function proposals(found) {
  const row = ({ statement: name, reviews, examples }) =>
    h(
      "li",
      {},
      h("div.tags", {}, h("b", { dir: "auto" }, name), h("small", {}, counted(reviews, "review"))),
      quotes(examples.slice(0, 2)),
      button("Accept", () => editReason("accept", name), { "aria-label": `Accept ${name}` }),
    );
  return (
    found.length > 0 && [
      h("h2", {}, "Proposed"),
      h("p.note", {}, "These recur too, and none of your reasons explains them."),
      h("ul.card.flush.rows.proposed", {}, found.map(row)),
    ]
  );
}

function addReason() {
  const statement = h("input", { required: true, placeholder: "The app crashes when I upload a photo" });
  const seeds = h("input");
  const kind = select(KINDS, "complaint");
  const fields = [
    field("Statement", statement, "One specific problem, as a writer would put it."),
    field("Seeds", seeds, "Optional. A few words or phrases, with commas between them."),
    field("Kind", kind),
  ];
  ask("Add a reason", fields, "Add", async () => {
    await change("reasons", { action: "add", reason: statement.value, value: seeds.value, kind: kind.value });
    go("reasons", { name: statement.value.trim().replace(/\s+/g, " ") });
  });
}
