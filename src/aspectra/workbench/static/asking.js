// A question in the user's words gets one count. Her yes or no to some reviews narrows its range.

import { addressOf, go } from "./address.js";
import { keyed } from "./card.js";
import {
  ask,
  button,
  counted,
  empty,
  field,
  finePercent,
  h,
  heading,
  notice,
  number,
  progress,
  region,
  select,
} from "./dom.js";
import { reviewFilters } from "./mentions.js";
import { KINDS } from "./reason.js";
import { lastOrder, recount, run, runNews } from "./running.js";
import { asker, attempt, change, request, store } from "./server.js";
import { setUp } from "./teacher.js";

const KEYS = { y: "yes", n: "no", backspace: "undo" };
const LISTED = 10; // the problems of the first slide, and those that a check may put there
const askedBy = ({ question, kind, ...filters }) => ({ question, kind, filters });

export function askScreen() {
  let query = {};
  let offered, shown, latest, isSaying;
  const refine = (changes) => go("ask", { ...query, ...changes });
  const title = heading("Ask", "Count the reviews that say something, and check that count on a few of them.");
  const text = h("input", { type: "search", required: true, maxLength: 200, placeholder: "I was charged twice" });
  const onsubmit = (event) => {
    event.preventDefault();
    refine({ question: text.value.trim() });
    document.querySelector("main").focus({ preventScroll: true }); // for the keys
  };
  const filters = region(
    (choices, own) => [
      field(
        "Kind",
        select([["", "Work it out"], ...KINDS], own.kind ?? "", {
          id: "kind",
          onchange: ({ target }) => refine({ kind: target.value }),
        }),
      ),
      choices && reviewFilters(refine, choices, own),
    ],
    h("div.filters"),
  );
  const box = h(
    "div.card",
    {},
    h("form.fields.question", { onsubmit }, field("How many reviews say that…", text), h("button.primary", {}, "Ask")),
    filters,
  );
  const body = region((...data) => (data[0] ? found(say, ...data) : null));
  const waiting = region(needsRun);
  const offer = asker("filters", ([choices]) => filters.show(offered = choices, query));

  async function send(said) {
    const asked = query.question
      ? request("ask", { asked: askedBy(query), ...said })
      : request(`reasons/in-run?${new URLSearchParams(query)}`).then((all) => ({
        problems: all.filter(({ kind }) => kind === "complaint").slice(0, LISTED),
      }));
    latest = asked;
    const answer = await asked.catch((error) => ({ cause: error.message }));
    if (asked !== latest) return;
    body.show(shown = answer, query, store.state.teacher);
    const marked = body.querySelector(".review strong");
    marked?.parentNode.scrollTo(0, marked.offsetTop - marked.parentNode.clientHeight / 3);
  }

  async function say(answer) {
    if (isSaying || !shown?.answer || (answer !== "undo" && !shown.next)) return;
    isSaying = true;
    await send({ say: answer, row: shown.next?.row });
    isSaying = false;
  }

  let seen;
  function update(state, choices) {
    const isReady = Boolean(state.results?.has_reasons) && !state.run.is_running;
    if (choices.question !== query.question) text.value = choices.question ?? "";
    query = choices;
    title.classList.toggle("unseen", Boolean(query.question)); // so that the review to check fits the window
    if (!state.results?.has_reasons) recount(state);
    waiting.show(isReady, state.run, Boolean(state.results));
    offer({});
    filters.show(offered, query);
    const wanted = JSON.stringify([isReady, query, state.version, state.teacher]);
    if (wanted === seen) return;
    [seen, shown, latest] = [wanted, null, null];
    body.show(isReady ? { is_waiting: true } : null);
    if (isReady) send({});
  }

  function onKey(event) {
    const answer = KEYS[event.key.toLowerCase()];
    if (!answer || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    say(answer);
  }
  return { node: h("div", {}, title, box, waiting, body), update, onKey };
}

function needsRun(isReady, status, hasResults) {
  if (isReady) return null;
  const start = button("Run on all reviews", () => run(lastOrder()), { id: "run", className: "primary" });
  const why = hasResults
    ? "The last run is from before your latest edits."
    : "It reads every review, and takes from seconds to a few minutes.";
  return [runNews(status), !status.is_running && empty("Counting needs a run", why, start)];
}

function found(say, { is_waiting: isWaiting, cause, problems, answer, next, least }, query, teacher) {
  if (isWaiting) return progress({}, "Counting…");
  if (problems) return largest(problems, query);
  return [
    query.question &&
    h("p", {}, h("a", { href: addressOf("ask", { ...query, question: "", kind: "" }) }, "← The largest problems")),
    cause
      ? notice("failed", cause)
      : h("div.panes", {}, checkCard(say, answer, next, least), answerCard(answer, query, teacher)),
  ];
}

function largest(problems, query) {
  const row = ({ statement, reviews, range, mark, is_on_slide: isOnSlide }) =>
    h(
      "li",
      {},
      h("div.tags", {}, h("b", { dir: "auto" }, statement), isOnSlide && h("span.tag", {}, "on the first slide")),
      h(
        "div.tags",
        {},
        `${counted(reviews, "review")}${range ? ` (${range.map(number).join(" to ")})` : ""}`,
        h(mark ? "span.tag.positive" : "span.tag.mixed", {}, mark || "not checked"),
      ),
      h("a.button", {
        href: addressOf("ask", { ...query, question: statement, kind: "" }),
        "aria-label": `Check ${statement}`,
      }, "Check"),
    );
  return (
    problems.length > 0 && [
      h("h2", {}, "The largest problems"),
      h("p.note", {}, "Check those on the slide. A check can change their order, so come back here after each."),
      h("ul.card.flush.rows.problems", {}, problems.map(row)),
      h("a.button", { href: "#results" }, "Go to the slides"),
    ]
  );
}

function answerCard(answer, query, teacher) {
  const { question, reviews, low, high, base, share, checks, checked_by: by, rating, trend, caution, quotes, sample } =
    answer;
  const figure = (value, text) => h("p", {}, h("b", {}, value), text);
  const mark = by ? `checked${by === "model" ? " by a model" : ""} on ${counted(checks, "review")}` : "not checked";
  const save = () => attempt("reasons", { action: "add", reason: question, kind: answer.kind });
  return h(
    "section.card.answer",
    { "aria-label": "Answer" },
    h(
      "div.figures",
      { role: "status" },
      figure(number(reviews), `of ${counted(base, "review")}, ${finePercent(share)}`),
      figure(`${number(low)} to ${number(high)}`, mark),
      rating !== null && figure(rating.toFixed(1), "their average rating"),
    ),
    trend && h("p", {}, `Trend: ${trend}. ${caution ?? ""}`),
    sample && h("p.note", {}, `Estimated from a random sample of ${counted(sample, "review")}.`),
    h(
      "ul.quotes",
      {},
      quotes.map((quote) => h("li", { dir: "auto" }, quote)),
    ),
    h(
      "div.actions",
      {},
      answer.is_reason
        ? h("a.button", { href: addressOf("reasons", { name: question }) }, "Open this reason")
        : button("Save as a reason", save, { id: "save" }),
      teacher
        ? button("Let the teacher check", () => askTeacher(teacher, query), { id: "by-teacher" })
        : button("Set up a teacher to check", () => setUp(null, 0)),
    ),
  );
}

function askTeacher(teacher, query) {
  const what =
    `This sends up to 200 reviews, with people's names masked, to ${teacher.url}. Your own answers overrule the teacher's.`;
  ask(
    "Let the teacher check",
    h("p", {}, what),
    "Send",
    () => change("run", { ...lastOrder(), keeps_model: true, to_check: askedBy(query), sends_to: teacher }),
  );
}

function checkCard(say, { question, checks }, next, least) {
  const key = (letter, text, answer) => button(keyed(letter, text), () => say(answer), { id: `say-${answer}` });
  const more = checks < least ? `The count is checked from ${least} on.` : "Go on until the range is narrow enough.";
  return h(
    "section.card.labeller",
    { "aria-label": "Check" },
    h("h2", { dir: "auto" }, next ? `Does this review say “${question}”?` : "No review is left to check"),
    h(
      "div.actions.answers",
      {},
      next && [key("Y", "Yes", "yes"), key("N", "No", "no")],
      checks > 0 && key("⌫", "Take back", "undo"),
    ),
    h("p.note", {}, `${counted(checks, "answer")} so far. ${next ? more : ""}`),
    next &&
      h("p.review.whole.scrolled", { dir: "auto" }, next.pieces[0], h("strong", {}, next.pieces[1]), next.pieces[2]),
  );
}
