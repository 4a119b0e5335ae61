// The frame around the screens: the tabs, what a screen waits for, the notices and the status line.

import { addressOf, place, stay } from "./address.js";
import { askScreen } from "./asking.js";
import { aspectsScreen } from "./aspects.js";
import { startScreen } from "./discovery.js";
import { button, empty, h, notice, progress, region } from "./dom.js";
import { guardGestures } from "./gestures.js";
import { accuracyScreen, correctScreen } from "./labelling.js";
import { labelsScreen } from "./labels.js";
import { mentionsScreen } from "./mentions.js";
import { reasonsScreen } from "./reasons.js";
import { resultsScreen } from "./results.js";
import { dropReviews, reviewsScreen } from "./reviews.js";
import { attempt, poll, refuse, store } from "./server.js";

// A screen is a function that gives its `node`, `update(state, choices)` and, if it has keys, `onKey(event)`.
const TABS = {
  reviews: ["Reviews", reviewsScreen],
  aspects: ["Aspects", aspectsScreen],
  mentions: ["Mentions", mentionsScreen],
  reasons: ["Reasons", reasonsScreen],
  ask: ["Ask", askScreen],
  correct: ["Correct", correctScreen],
  accuracy: ["Accuracy", accuracyScreen],
  labels: ["Labels", labelsScreen],
  results: ["Results", resultsScreen],
};
const BUSY = {
  discovering: ["Looking for aspects", "The reviews are being read, to find what they talk about."],
  preparing: ["Learning from a sample", "A first model shows in under a minute, and improves while you work."],
};
const byId = (id) => document.getElementById(id);
const retry = () => button("Try again", () => attempt("retry"), { id: "retry" });
const hidden = new Set();
const lastChoices = {}; // of each tab
let open = {};
let followed;

function hide(warning) {
  hidden.add(warning);
  draw();
}

const tabs = region(
  (current, choices) =>
    Object.entries(TABS).map(([name, [title]]) =>
      h(
        "a",
        { id: `tab-${name}`, href: addressOf(name, choices[name]), "aria-current": name === current ? "page" : null },
        title,
      )
    ),
  byId("tabs"),
);

const notices = region(
  (lost, failure, warnings) => [
    lost && notice("failed", lost),
    failure && notice("failed", failure, retry()),
    warnings.map((warning) =>
      notice(
        "warning",
        warning,
        button("Hide", () => hide(warning)),
      )
    ),
  ],
  byId("notices"),
);

const refusal = region(
  (cause) =>
    cause &&
    notice(
      "failed",
      cause,
      button("Close", () => refuse(null)),
    ),
  byId("refusal"),
);

const status = region(
  (busy, done) => [busy && h("span.working", {}, busy), h("span.done", {}, wordsFor(done))],
  byId("status"),
);

function wordsFor(done) {
  if (!done) return "";
  if (done.is_failed) return "That failed, and was not saved.";
  return done.is_saved ? `Saved. ${done.what}.` : "Nothing changed.";
}

function waiting(draw, pick = () => []) {
  return () => {
    const node = region(draw);
    return { node, update: (state) => node.show(...pick(state)) };
  };
}

const link = (hash, text) => h("a.button.primary", { href: hash }, text);
const needsReviews = waiting(() =>
  empty("No reviews yet", "Open a file and confirm its columns first.", link("#reviews", "Go to Reviews"))
);
const needsAspects = waiting(() =>
  empty("No aspects yet", "Say what to look for first.", link("#aspects", "Go to Aspects"))
);
const broken = waiting(
  (problem, folder) => [
    notice("failed", problem),
    empty("A file of the project cannot be read", `Mend or remove it in ${folder}. This page then goes on by itself.`),
  ],
  (state) => [state.problem, state.folder],
);
const failed = waiting(() =>
  empty(
    "The sample could not be learned from",
    "Check the file and its columns, or undo the last edit.",
    link("#reviews", "Go to Reviews"),
  )
);
const working = waiting(
  (busy) => empty(...(BUSY[busy.doing] ?? BUSY.preparing), progress(busy, "Working…")),
  (state) => [state.busy],
);

function screenFor(tab, state) {
  if (tab === "reviews") return reviewsScreen;
  if (!state.reviews.confirmed) return needsReviews;
  if (state.problem) return broken;
  if (state.busy?.is_discovering && !state.aspects.length) return working;
  if (!state.aspects.length) return tab === "aspects" ? startScreen : needsAspects;
  if (tab === "results" || state.preview) return TABS[tab][1];
  return state.busy ? working : failed;
}

// An aspect or a reason stays open under its new name, also when the renaming is undone.
function renamedChoices(choices, { aspects, reasons }) {
  const renamed = store.done !== followed && store.done?.about?.renamed;
  followed = store.done;
  if (!renamed) return null;
  const names = [...aspects.map(({ name }) => name), ...reasons.map(({ statement }) => statement)];
  const isGone = (name) => Object.hasOwn(renamed, name) && !names.includes(name);
  for (const own of [choices, ...Object.values(lastChoices)]) {
    for (const key of ["name", "aspect", "reason"]) if (isGone(own[key])) own[key] = renamed[own[key]];
  }
  return choices;
}

function draw() {
  const { state, lost } = store;
  refusal.show(store.refusal);
  if (!state) return notices.show(lost, null, []);
  const [tab, choices] = place();
  if (!Object.hasOwn(TABS, tab)) return stay(state.reviews.confirmed ? "aspects" : "reviews");
  if (renamedChoices(choices, state)) return stay(tab, choices);
  lastChoices[tab] = choices;
  const screen = screenFor(tab, state);
  const warnings = (tab === "aspects" && state.preview?.warnings) || [];
  tabs.show(tab, lastChoices);
  notices.show(
    lost,
    state.failure,
    warnings.filter((warning) => !hidden.has(warning)),
  );
  status.show(
    lost
      ? null
      : state.run.is_running
      ? "Running…"
      : state.busy && (state.busy.doing === "improving" ? "Reading more reviews…" : "Updating…"),
    store.done,
  );
  document.title = `${TABS[tab][0]} · aspectra`;
  document.querySelector("main").ariaBusy = Boolean(state.busy);
  document.body.classList.toggle("refitting", state.busy?.doing === "refitting");
  byId("file").textContent = [state.reviews.reviews, ...state.reviews.added].join(", ");
  for (
    const [name, title] of [
      ["undo", "Undo (Ctrl+Z)"],
      ["redo", "Redo (Ctrl+Shift+Z)"],
    ]
  ) {
    Object.assign(byId(name), { disabled: !state[name], title: state[name] ? `${title}: ${state[name]}` : "" });
  }
  if (screen !== open.screen) {
    open = { screen, ...screen() };
    byId("screen").replaceChildren(open.node);
    if (document.activeElement === document.body) document.querySelector("main").focus({ preventScroll: true });
  }
  open.update(state, choices);
}

addEventListener("hashchange", () => {
  const before = open.screen;
  refuse(null);
  if (open.screen === before) return;
  scrollTo(0, 0);
  document.querySelector("main").focus({ preventScroll: true });
});

guardGestures({
  undo: () => byId("undo").click(),
  redo: () => byId("redo").click(),
  onKey: (event) => open.onKey?.(event),
});

// A file may be dropped anywhere, or the browser would leave the page to show it.
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", async (event) => {
  const [file] = event.dataTransfer.files;
  document.body.classList.remove("dropping");
  if (!file) return;
  event.preventDefault();
  const isAspects = /\.ya?ml$/i.test(file.name);
  location.hash = isAspects ? "aspects" : "reviews";
  await (isAspects ? attempt("aspects-file", file) : dropReviews(file));
});

byId("undo").onclick = () => attempt("undo");
byId("redo").onclick = () => attempt("redo");
store.onChange = draw;
poll();
