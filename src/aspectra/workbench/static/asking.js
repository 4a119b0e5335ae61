// A question in the user's words gets one count. Her yes or no to some reviews narrows its range.

import { addressOf, go } from "./address.js";
import { keyed } from "./card.js";
import { button, counted, empty, field, h, heading, notice, number, progress, region, select } from "./dom.js";
import { reviewFilters } from "./mentions.js";
import { KINDS } from "./reason.js";
import { lastOrder, recount, run, runNews } from "./running.js";
import { asker, attempt, poll, request } from "./server.js";

const KEYS = { y: "yes", n: "no", backspace: "undo" };

export function askScreen() {
  let query = {};
  let offered, shown, latest, isSaying;
  const refine = (changes) => go("ask", { ...query, ...changes });
  const text = h("input", { type: "search", required: true, maxLength: 200, placeholder: "I was charged twice" });
  const onsubmit = (event) => {
    event.preventDefault();
    refine({ question: text.value.trim() });
    document.querySelector("main").focus({ preventScroll: true }); // for the keys
  };
  const filters = region(
    (found, own) => [
      field("Kind", select(KINDS, own.kind ?? "complaint", { id: "kind", onchange: ({ target }) => refine({ kind: target.value }) })),
      found && reviewFilters(refine, found, own),
    ],
    h("div.filters"),
  );
  const box = h(
    "div.card",
    {},
    h("form.fields.question", { onsubmit }, field("How many reviews say that…", text), h("button.primary", {}, "Ask")),
    filters,
  );
  const body = region((...data) => (data[0] ? panes(say, ...data) : null));
  const waiting = region(needsRun);
  const offer = asker("filters", ([found]) => filters.show((offered = found), query));

  async function send(said) {
    const asked = (latest = request(`ask?${new URLSearchParams(query)}`, said));
    const found = await asked.catch((error) => ({ cause: error.message }));
    if (asked === latest) body.show((shown = found), query);
  }

  async function say(answer) {
    if (isSaying || !shown?.answer || (answer !== "undo" && !shown.next)) return;
    isSaying = true;
    await send({ say: answer, row: shown.next?.row });
    isSaying = false;
    poll();
  }

  let seen;
  function update(state, choices) {
    const isReady = Boolean(state.results?.has_reasons) && !state.run.is_running;
    if (choices.question !== query.question) text.value = choices.question ?? "";
    query = choices;
    if (!state.results?.has_reasons) recount(state);
    waiting.show(isReady, state.run, Boolean(state.results));
    offer({});
    filters.show(offered, query);
    const wanted = JSON.stringify([isReady, query, state.version]);
    if (wanted === seen) return;
    [seen, shown, latest] = [wanted, null, null];
    body.show(isReady && query.question ? { is_waiting: true } : null);
    if (isReady && query.question) send({});
  }

  function onKey(event) {
    const answer = KEYS[event.key.toLowerCase()];
    if (!answer || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    say(answer);
  }
  const lead = "Put it as a writer would. To check the count of one of your reasons, ask its statement.";
  return { node: h("div", {}, heading("Ask", lead), box, waiting, body), update, onKey };
}

function needsRun(isReady, status, hasResults) {
  if (isReady) return null;
  const start = button("Run on all reviews", () => run(lastOrder()), { id: "run", className: "primary" });
  const why = hasResults ? "The last run is from before your latest edits." : "There has been none yet.";
  return [runNews(status), !status.is_running && empty("An answer needs a run", why, start)];
}

function panes(say, { is_waiting: isWaiting, cause, answer, next, least }, query) {
  if (isWaiting) return progress({}, "Counting…");
  if (cause) return notice("failed", cause);
  return h("div.panes", {}, answerCard(answer, query), checkCard(say, answer, next, least));
}

function answerCard(answer, { kind }) {
  const { question, reviews, low, high, base, share, checks, checked_by: by, rating, trend, quotes, sample } = answer;
  const figure = (value, text) => h("p", {}, h("b", {}, value), text);
  const mark = by ? `Checked${by === "model" ? " by a model" : ""} on ${counted(checks, "review")}` : "Not checked";
  return h(
    "section.card.answer",
    { "aria-label": "Answer" },
    h("h2", { dir: "auto" }, question),
    h(
      "div.figures",
      { role: "status" },
      figure(number(reviews), `of ${counted(base, "review")}, ${(100 * share).toFixed(1)}%`),
      figure(`${number(low)} to ${number(high)}`, mark),
      rating !== null && figure(rating.toFixed(1), "their mean rating"),
    ),
    trend && h("p", {}, trend),
    sample && h("p.note", {}, `Estimated from a random sample of ${counted(sample, "review")}.`),
    h(
      "ul.quotes",
      {},
      quotes.map((quote) => h("li", { dir: "auto" }, quote)),
    ),
    answer.is_reason
      ? h("a", { href: addressOf("reasons", { name: question }) }, "Open this reason")
      : button("Save as a reason", () => attempt("reasons", { action: "add", reason: question, kind }), { id: "save" }),
  );
}

function checkCard(say, { checks }, next, least) {
  const key = (letter, text, answer) => button(keyed(letter, text), () => say(answer), { id: answer });
  const more = checks < least ? `The count is checked from ${least} on.` : "Each further one narrows the range.";
  return h(
    "section.card.labeller",
    { "aria-label": "Check" },
    h("h2", {}, next ? "Does this review say so?" : "Every review is checked"),
    h(
      "div.actions.answers",
      {},
      next && [key("Y", "Yes", "yes"), key("N", "No", "no")],
      checks > 0 && key("⌫", "Take back", "undo"),
    ),
    h("p.note", {}, `${counted(checks, "answer")} so far. ${more}`),
    next && h("p.review.whole", { dir: "auto" }, next.pieces[0], h("strong", {}, next.pieces[1]), next.pieces[2]),
  );
}
