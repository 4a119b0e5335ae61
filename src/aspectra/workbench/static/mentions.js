// Browse and search what the model says of the sample. The filters live in the address.

import { addressOf, go, stay } from "./address.js";
import { relabel } from "./card.js";
import { ask, button, counted, empty, field, h, heading, number, pager, percent, region, select } from "./dom.js";
import { move } from "./reason.js";
import { facts, opener, verdicts } from "./segments.js";
import { asker, change, store } from "./server.js";
import { exportList, makeReport } from "./slices.js";

const SENTIMENTS = ["positive", "neutral", "negative"];
const ONLY = { came: "Newly come", went: "Newly gone", by_meaning: "Without a seed", nearly: "Nearly counted" };
const INTENTS = { request: "Requests", leaving: "Leavers" };
const all = (options) => [["", "All"], ...options];
const plain = (names) => names.map((name) => [name, name]);

export function mentionsScreen() {
  let query = {};
  let offered;
  let names = [];
  const refine = (changes, move = go) => move("mentions", { ...query, page: "", ...changes });
  const text = h("input", {
    type: "search",
    placeholder: 'Words, or "a phrase"',
    oninput: () => refine({ text: text.value }, stay),
  });
  const filters = region((...data) => choices(refine, ...data), h("div.contents"));
  const results = region((...data) => listing(refine, ...data));
  const lead = h("span");
  const search = asker("segments", ([found], [asked]) => results.show(found, asked));
  const offer = asker("filters", ([found]) => {
    offered = found;
    store.onChange();
  });

  function update({ preview }, wanted) {
    [query, names] = [wanted, preview.aspects.map(({ name }) => name)];
    if (text.value !== (query.text ?? "")) text.value = query.text ?? "";
    const base = preview.sampled < preview.rows ? `a sample of ${number(preview.sampled)} of your` : "your";
    lead.textContent = `What the model says of ${base} ${
      counted(preview.rows, "review")
    }. Seeds are highlighted; click a segment to read its review.`;
    offer({});
    if (!offered) return;
    // An address from before the columns were changed may name one that has no control here to clear it.
    const keys = offered.groups.map(({ column }) => `by.${column}`);
    const stale = Object.keys(query).find((key) => key.startsWith("by.") && !keys.includes(key));
    if (stale) return refine({ [stale]: "" }, stay);
    filters.show(names, offered, { ...query, text: "", page: "" });
    search(query);
  }
  const node = h(
    "div",
    {},
    heading("Mentions", lead),
    h("div.card.fields.filters", {}, field("Search", text), filters),
    results,
  );
  return { node, update };
}

function choice(refine, query, label, key, options, more) {
  const value = query[key] ?? "";
  const known = options.some(([own]) => own === value) ? options : [...options, [value, value]];
  const onchange = ({ target }) => refine({ [key]: target.value, ...more });
  return field(label, select(known, value, { id: key, onchange }));
}

// The filters that choose whole reviews.
export function reviewFilters(refine, { groups, ratings, has_dates: hasDates }, query) {
  // A date is whole several times while its year is typed, so it is taken when the field is left.
  const day = (label, key) => {
    const onblur = ({ target }) => refine({ [key]: target.value });
    const onkeydown = (event) => event.key === "Enter" && onblur(event);
    return field(label, h("input", { id: key, type: "date", value: query[key], onblur, onkeydown }));
  };
  return [
    groups.map(({ column, values }) => choice(refine, query, column, `by.${column}`, all(plain(values)))),
    (ratings.length > 0 || query.rating) && choice(refine, query, "Rating", "rating", all(plain(ratings))),
    (hasDates || query.since || query.until) && [day("From", "since"), day("To", "until")],
  ];
}

function choices(refine, names, offered, query) {
  const own = (...rest) => choice(refine, query, ...rest);
  const shows = Object.entries(ONLY).filter(([only]) => only !== "nearly" || query.reason);
  return [
    own("Aspect", "aspect", all([...plain(names), ["general", "No aspect"]]), { only: "", term: "" }),
    own("Sentiment", "sentiment", all(plain(SENTIMENTS))),
    own("Intent", "intent", all(Object.entries(INTENTS))),
    reviewFilters(refine, offered, query),
    (names.includes(query.aspect) || query.reason || query.only) && own("Show", "only", all(shows)),
    own("First", "order", [
      ["", "Most certain"],
      ["unsure", "Least certain"],
    ]),
  ];
}

function listing(refine, found, query) {
  const { total, reviews, sentiments, terms, segments } = found;
  if (!total) {
    return empty(
      "Nothing matches",
      "No segment of the sample fits all of these.",
      h("a.button", { href: addressOf("mentions") }, "Clear the filters"),
    );
  }
  const shown = terms.some(([term]) => term === query.term) || !query.term ? terms : [[query.term, total], ...terms];
  const chips = shown.map(([term, count]) =>
    button([term, h("small", {}, number(count))], () => refine({ term: term === query.term ? "" : term }), {
      id: `term-${term}`,
      className: "chip",
      "aria-pressed": term === query.term,
    })
  );
  const sum = SENTIMENTS.reduce((count, name) => count + sentiments[name], 0);
  const shares = SENTIMENTS.map((name) => `${percent(sentiments[name] / sum)} ${name}`).join(" · ");
  return [
    query.reason &&
    h(
      "div.chips.chosen",
      {},
      h("small", {}, "Reason"),
      button(`${query.reason} ×`, () => refine({ reason: "", only: "" }), { className: "chip", "aria-pressed": true }),
    ),
    chips.length > 0 && h("div.chips", { role: "group", "aria-label": "Terms" }, h("small", {}, "Terms"), chips),
    h(
      "div.titled.listed",
      {},
      h(
        "p.tally",
        { role: "status" },
        h("b", {}, `${counted(total, "segment")} in ${counted(reviews, "review")}`),
        !query.sentiment && sum > 0 && h("small", {}, shares),
      ),
      h(
        "div.actions",
        {},
        button("Export the list", () => exportList(query), { id: "export" }),
        button("Make a report", () => makeReport(query), { id: "slice" }),
      ),
    ),
    h("ul.card.flush.rows.mentions", {}, segments.map(mention)),
    pager(found, (page) => refine({ page })),
  ];
}

function mention(segment) {
  return h(
    "li",
    {},
    opener(segment),
    h(
      "div.tags",
      {},
      verdicts(segment.said),
      segment.reasons.map((reason) => h("a.tag", { href: addressOf("reasons", { name: reason }) }, reason)),
      segment.intents.map((intent) => h("span.tag", {}, intent)),
      segment.label && h("span.yours", {}, h("small", {}, "Your label:"), verdicts(segment.label)),
      h("small", {}, facts(segment.facts)),
    ),
    h(
      "div.actions",
      {},
      button("Reason", () => chooseReason(segment), { id: `reason-${segment.segment}` }),
      segment.is_held_out
        ? h(
          "small.held",
          { title: "It is in a review that was drawn to measure accuracy, so it cannot be corrected." },
          "Held out",
        )
        : button("Relabel", () => relabel("correct", segment), { id: `correct-${segment.segment}` }),
    ),
  );
}

function chooseReason(segment) {
  const [now = ""] = segment.reasons;
  const reason = select([["", "None"], ...plain(store.state.reasons.map(({ statement }) => statement))], now);
  ask(
    "Which reason does it tell?",
    [h("p", {}, opener(segment)), field("Reason", reason)],
    "Save",
    () => change(...move(segment, reason.value || now, Boolean(reason.value))),
  );
}
