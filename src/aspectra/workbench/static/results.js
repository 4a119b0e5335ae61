// The run on the whole file, and what can be taken away from it.

import { button, counted, empty, field, h, heading, notice, progress, region, select, tick } from "./dom.js";
import { attempt, change, download, refuse, store } from "./server.js";
import { confirmSending, teacherCard } from "./teacher.js";

const FORMATS = [
  ["csv", "CSV"],
  ["xlsx", "Excel"],
  ["parquet", "Parquet"],
  ["jsonl", "JSON Lines"],
];
const CONTENTS = {
  results: "All four tables, a sheet each",
  summary: "Every figure of the report",
  reviews: "Your rows, with a sentiment for each aspect",
  mentions: "Each segment, with its aspect and sentiment",
  terms: "The words that name each aspect",
  report: "The report, as one file to pass on",
  aspects: "Your aspects and seeds",
  labels: "Your corrections",
  checks: "Your labels for the accuracy estimate",
  model: "The model, for new reviews",
  run: "The settings and versions of this run",
};
const stem = (name) => name.split(".")[0];
const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function resultsScreen() {
  const last = store.state.results;
  const format = select(FORMATS, last?.format ?? "csv");
  const title = h("input", {
    maxLength: 200,
    value: last?.is_titled ? last.title : "",
    placeholder: "The file's name",
  });
  const quotes = h("input", { type: "checkbox", checked: last?.quotes ?? true });
  const names = h("input", { type: "checkbox", checked: last?.keep_names });
  const keep = h("input", { type: "checkbox" });
  const keeping = region((hasModel, isCurrent) => {
    keep.checked = hasModel && isCurrent;
    const why = isCurrent
      ? "The reviews are then counted as before, and the run is quicker."
      : "It has not learned from your latest edits.";
    return hasModel && [tick("Keep the model of the last run", keep), h("small", {}, why)];
  }, h("div.keeping"));

  function run() {
    const { teacher } = store.state;
    const shown = { title: title.value, quotes: quotes.checked, keep_names: names.checked };
    const order = { ...shown, format: format.value, keeps_model: keep.checked };
    if (teacher && !keep.checked) confirmSending(() => change("run", { ...order, sends_to: teacher }));
    else attempt("run", order);
  }

  const choices = h(
    "div",
    {},
    h(
      "div.fields",
      {},
      field("Title", title),
      field("Tables as", format),
      tick("Quote reviews", quotes),
      tick("Keep people's names", names),
    ),
    keeping,
  );
  const controls = region((isRunning, isAgain) =>
    isRunning
      ? button("Cancel", () => attempt("cancel"), { id: "run" })
      : button(isAgain ? "Run again" : "Run on all reviews", run, { id: "run", className: isAgain ? "" : "primary" }),
  );
  const teaching = region(teacherCard, h("section.card", { "aria-label": "Teacher" }));
  const news = region((run) => [
    run.is_running && [
      progress(run, "Working…"),
      h("p.note", {}, "You can go on editing, or close this page: the run goes on with what it started with."),
    ],
    run.is_cancelled && notice("warning", "The run was cancelled. Any earlier results are as they were."),
    run.failure && notice("failed", run.failure),
  ]);
  const files = region(downloads);
  return {
    node: h(
      "div.narrow",
      {},
      heading(
        "Results",
        "A run learns from your aspects and corrections, reads every review, and writes the report and the tables.",
      ),
      h("section.card.run", {}, news, choices, controls),
      files,
      teaching,
    ),
    update({ run, results, teacher }) {
      choices.hidden = run.is_running;
      keeping.show(Boolean(results?.has_model), Boolean(results?.is_model_current));
      teaching.show(teacher);
      controls.show(run.is_running, Boolean(results?.is_current));
      news.show(run);
      files.show(results, run.is_running);
    },
  };
}

function downloads(results, isRunning) {
  if (!results)
    return !isRunning && empty("No results yet", "The report and the downloads show here after the first run.");
  const slides = () =>
    download("report", { format: "pptx", quotes: results.quotes, keep_names: results.keep_names }, "report.pptx").catch((error) =>
      refuse(error.message),
    );
  const order = Object.keys(CONTENTS);
  const files = [...results.files, ...(results.has_model ? [{ name: "model.zip" }] : [])].sort(
    (a, b) => order.indexOf(stem(a.name)) - order.indexOf(stem(b.name)),
  );
  return h(
    "section.card",
    { "aria-label": "Downloads" },
    h(
      "div.titled",
      {},
      h("div", {}, h("h2", {}, results.title), h("p.note", {}, counted(results.reviews, "review"))),
      h(
        "div.actions",
        {},
        h("a.button.primary", { href: "/report", target: "_blank" }, "Open the report"),
        button("Download slides", slides, { id: "slides" }),
      ),
    ),
    !results.is_current &&
      !isRunning &&
      notice("warning", "These results are from before your latest edits. Run again to bring them in."),
    results.warnings.map((warning) => notice("warning", warning)),
    h(
      "ul.files",
      {},
      files.map(({ name, bytes }) =>
        h(
          "li",
          {},
          h("a", { href: `/download/${encodeURIComponent(name)}`, download: name }, name),
          h("span", {}, CONTENTS[stem(name)]),
          h("small", {}, bytes && size(bytes)),
        ),
      ),
    ),
  );
}
