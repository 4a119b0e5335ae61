// Opens the reviews that a figure counts. links.py writes the figures' conditions, and explorer.py the reviews.
"use strict";
const PAGE = 25;
const TONES = { complaint: -1, praise: 1 };
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const ORDERS = {
  random: () => 0,
  newest: (a, b) => (b.date ?? "").localeCompare(a.date ?? ""),
  lowest: (a, b) => (a.rating ?? Number.MAX_VALUE) - (b.rating ?? Number.MAX_VALUE),
};
const [dialog, heading, status, search, order, list, more] = ["", "-title", "-status", "-search", "-order", "-list", "-more"]
  .map((part) => document.getElementById("explorer" + part));
let names, reviews, query, counted, waiting;

function load() {
  const data = JSON.parse(document.getElementById("reviews").textContent);
  const spans = (numbers, ...fields) => {
    const all = ["column", "start", "end", "sign", ...fields];
    return Array.from({ length: numbers.length / all.length }, (_, place) =>
      Object.fromEntries(all.map((field, offset) => [field, numbers[place * all.length + offset]])));
  };
  names = data.names;
  reviews = data.reviews.map(([row, rating, band, date, side, isUnexplained, texts, mentions, terms, ...groups]) => ({
    row, rating, band, date, side, isUnexplained, texts, groups,
    mentions: spans(mentions, "aspect", "reason", "intent", "isSeeded"),
    terms: spans(terms, "term"),
  }));
  order.querySelector("[value=newest]").hidden = !reviews.some((review) => review.date);
  order.querySelector("[value=lowest]").hidden = !reviews.some((review) => review.rating !== null);
}

// The parts of a review that the figure is about.
function spansOf(review) {
  if (!query.s) return query.row ? review.mentions.filter((one) => one.sign) : [];
  const place = Number(query.s.slice(1));
  const found = {
    a: () => review.mentions.filter((one) => names.subjects[place][1].includes(one.aspect)),
    r: () => review.mentions.filter((one) => one.reason === place || one.intent === place),
    w: () => review.terms.filter((one) => one.term === place),
  }[query.s[0]]();
  return found.filter((one) =>
    (!query.t || one.sign === TONES[query.t]) &&
    (!query.c || one.column === Number(query.c)) &&
    (query.only !== "seeded" || one.isSeeded));
}

function isCounted(review) {
  const [column, group] = query.g?.split(".").map(Number) ?? [];
  const [first, last] = query.d?.split("..") ?? [];
  const hasIntent = () => review.mentions.some((one) => one.intent === names.intents[query.only]);
  const only = {
    rated: () => review.rating !== null,
    low: () => review.band === -1,
    high: () => review.band === 1,
    unexplained: () => review.isUnexplained,
    leaving: hasIntent,
    request: hasIntent,
  }[query.only];
  return (!query.row || review.row === Number(query.row)) &&
    (!query.g || review.groups[column] === group) &&
    (!query.d || (review.date !== null && first <= review.date && review.date <= last)) &&
    (!query.side || review.side === Number(query.side)) &&
    (!query.c || /\S/.test(review.texts[query.c])) &&
    (!only || only()) &&
    (!query.not || !review.mentions.some((one) => query.not.split(",").includes(String(one.reason)))) &&
    (!query.s || spansOf(review).length > 0);
}

function dayName(day) {
  const [year, month, date] = day.split("-").map(Number);
  return `${date} ${MONTHS[month - 1]} ${year}`;
}

function title() {
  const parts = [];
  if (query.s) {
    const place = Number(query.s.slice(1));
    const verb = { complaint: "Complaints about", praise: "Praise for" }[query.t] ?? "Mentions of";
    parts.push({
      a: () => `${verb} ${names.subjects[place][0] ?? "any aspect"}`,
      r: () => names.reasons[place],
      w: () => `${verb} “${names.terms[place]}”`,
    }[query.s[0]]());
  }
  if (query.only) {
    parts.push({
      rated: "With a rating", low: `Rated ${names.bands?.[0]}`, high: `Rated ${names.bands?.[1]}`,
      unexplained: "Low ratings that nothing explains", seeded: "With a seed word",
      leaving: "Leaving", request: "With a request",
    }[query.only]);
  }
  if (query.not) parts.push("Other than the problems named");
  if (query.g) {
    const [column, group] = query.g.split(".");
    parts.push(`${names.groups[column][0]}: ${names.groups[column][1][group]}`);
  }
  if (query.side) parts.push(names.sides[query.side]);
  if (query.d) parts.push([...new Set(query.d.split(".."))].map(dayName).join(" to "));
  if (query.c) parts.push(names.columns[query.c]);
  return parts.join(" · ") || (query.row ? `Row ${query.row}` : "All reviews");
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// Scraped reviews hold line-break tags and entities that their writers never saw. Other markup stays as text.
function asRead(text) {
  return text
    .replace(/<\/?(?:br|p)\s?\/?>|\r\n?/gi, "\n")
    .replace(/&#?\w{1,8};/g, (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent)
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "");
}

function paragraph(text, spans) {
  const letters = Array.from(text); // offsets count code points
  const made = element("p");
  let done = 0;
  const upTo = (end) => asRead(letters.slice(done, (done = end)).join(""));
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    if (span.end <= done) continue;
    made.append(upTo(Math.max(span.start, done)));
    made.append(element("mark", ["negative", "neutral", "positive"][span.sign + 1], upTo(span.end)));
  }
  made.append(upTo(letters.length));
  return Object.assign(made, { lang: names.language, dir: "auto" });
}

function card(review) {
  const spans = spansOf(review);
  const facts = [
    review.rating !== null && element("b", "", `${review.rating} of ${names.top}`),
    review.date && dayName(review.date),
    ...review.groups.map((group, column) => group !== null && element("bdi", "", names.groups[column][1][group])),
    `row ${review.row}`,
  ].filter(Boolean);
  const made = element("li", "", element("div", "facts", ...facts.map((fact) => element("span", "", fact))));
  review.texts.forEach((text, column) => {
    if (!text.trim()) return;
    if (review.texts.length > 1) made.append(element("small", "", names.columns[column]));
    made.append(paragraph(text, spans.filter((span) => span.column === column)));
  });
  if (made.children.length === 1) made.append(element("small", "", "No text"));
  return made;
}

function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function showMore() {
  list.append(...waiting.splice(0, PAGE).map(card));
  more.hidden = !waiting.length;
}

function show() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const holdsWords = (review) => words.every((word) => (review.folded ??= folded(review.texts.join(" "))).includes(word));
  waiting = counted.filter(holdsWords).sort(ORDERS[order.value]);
  const [found, held, all] = [waiting.length, counted.length, Number(query.n)].map((count) => count.toLocaleString("en"));
  const whole = held === all
    ? `${all} review${all === "1" ? "" : "s"}`
    : `This file holds a random sample: ${held} of these ${all} reviews`;
  status.textContent = words.length ? `${whole}; ${found} with these words` : whole;
  list.replaceChildren();
  showMore();
  list.parentElement.scrollTop = 0;
}

function openReviews(figure) {
  if (!reviews) load();
  query = Object.fromEntries(new URLSearchParams(figure.dataset.open));
  counted = reviews.filter(isCounted);
  heading.textContent = title();
  search.value = "";
  if (!dialog.open) {
    dialog.showModal();
    history.pushState({ reviews: true }, ""); // so that Back closes the list, and does not leave the page
  }
  show();
}

document.documentElement.classList.add("opens");
for (const figure of document.querySelectorAll("a[data-open]")) {
  figure.tabIndex = 0;
  figure.setAttribute("role", "button");
}
document.addEventListener("click", (event) => {
  const figure = event.target.closest("[data-open]");
  if (figure) openReviews(figure);
  else if (event.target === dialog || event.target.id === "explorer-close") dialog.close();
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("[data-open]") && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    openReviews(event.target);
  }
});
addEventListener("popstate", () => dialog.close());
dialog.addEventListener("close", () => history.state?.reviews && !dialog.open && history.back());
search.addEventListener("input", show);
order.addEventListener("change", show);
more.addEventListener("click", showMore);
