// The run on the whole file, and what can be taken away from it.

import { button, counted, empty, field, h, heading, notice, region, select, tick } from "./dom.js";
import { lastOrder, recount, run, runNews } from "./running.js";
import { asker, download, poll, refuse } from "./server.js";
import { makeReport } from "./slices.js";
import { teacherCard } from "./teacher.js";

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
  report: "The report, with its warnings",
  aspects: "Your aspects and seeds",
  reasons: "Your reasons",
  labels: "Your corrections",
  checks: "Your labels for the accuracy estimate",
  model: "The model, for new reviews",
  run: "The settings and versions of this run",
};
const stem = (name) => name.split(".")[0];
const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function resultsScreen() {
  poll(); // for the answers that were just given under Ask
  const last = lastOrder();
  const format = select(FORMATS, last.format);
  const title = h("input", { maxLength: 200, value: last.title, placeholder: "The file's name" });
  const quotes = h("input", { type: "checkbox", checked: last.quotes });
  const names = h("input", { type: "checkbox", checked: last.keep_names });
  const keep = h("input", { type: "checkbox" });
  const keeping = region((hasModel, isCurrent) => {
    keep.checked = hasModel && isCurrent;
    const why = isCurrent
      ? "The reviews are then counted as before, and the run is quicker."
      : "It has not learned from your latest edits.";
    return hasModel && [tick("Keep the model of the last run", keep), h("small", {}, why)];
  }, h("div.keeping"));

  const shown = () => ({ title: title.value, quotes: quotes.checked, keep_names: names.checked });
  const start = () => run({ ...shown(), format: format.value, keeps_model: keep.checked });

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
  const controls = region((isAgain) =>
    button(isAgain ? "Run again" : "Run on all reviews", start, { id: "run", className: isAgain ? "" : "primary" })
  );
  const teaching = region(teacherCard, h("section.card", { "aria-label": "Teacher" }));
  const news = region((status) => [
    runNews(status),
    status.is_running &&
    h("p.note", {}, "You can go on editing, or close this page: the run goes on with what it started with."),
  ]);
  const unchecked = region(
    (count) =>
      count > 0 &&
      notice(
        "warning",
        `The first slide has ${counted(count, "problem")} whose count is not checked.`,
        h("a.button", { href: "#ask" }, "Check the counts"),
      ),
  );
  const recall = asker(
    "reasons/in-run",
    ([all]) => unchecked.show(all.filter((one) => one.is_on_slide && !one.mark).length),
  );
  const files = region((...data) => downloads(shown, unchecked, ...data));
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
    update(state) {
      const { run: status, results, teacher, reviews } = state;
      recount(state);
      choices.hidden = controls.hidden = status.is_running;
      keeping.show(Boolean(results?.has_model), Boolean(results?.is_model_current));
      teaching.show(teacher);
      controls.show(Boolean(results?.is_current));
      news.show(status);
      if (results?.is_current && !status.is_running) recall({ answered: results.answered });
      files.show(results, status.is_running, reviews.added.at(-1));
    },
  };
}

function downloads(shown, unchecked, results, isRunning, latest) {
  if (!results) {
    return !isRunning && empty("No results yet", "The report and the downloads show here after the first run.");
  }
  const save = (format) => () =>
    download("report", { ...shown(), format }, `report.${format}`).catch((error) => refuse(error.message));
  const order = Object.keys(CONTENTS);
  const files = [...results.files, ...(results.has_model ? [{ name: "model.zip" }] : [])]
    .filter(({ name }) => stem(name) !== "index")
    .sort((a, b) => order.indexOf(stem(a.name)) - order.indexOf(stem(b.name)));
  const file = ({ name, bytes }) =>
    h(
      "li",
      {},
      h("a", { href: `/download/${encodeURIComponent(name)}`, download: name }, name),
      h("span", {}, CONTENTS[stem(name)]),
      h("small", {}, bytes && size(bytes)),
    );
  const list = h("ul.files", {}, files.map(file));
  const card = (...children) => h("section.card", { "aria-label": "Downloads" }, children);
  if (!results.is_current) {
    return (
      !isRunning &&
      card(
        notice("warning", "The last run is from before your latest edits. Run again to bring them in."),
        h("details", {}, h("summary", {}, "The files of that run"), list),
      )
    );
  }
  return card(
    h("h2", {}, results.title),
    h("p", {}, `${counted(results.reviews, "review")}. ${results.standing ?? ""}`),
    h(
      "div.actions.takeaways",
      {},
      h("a.button.primary", { href: "/report", target: "_blank" }, "Open the report"),
      button("Download slides", save("pptx"), { id: "slides" }),
      button("Download a page to send", save("html"), { id: "page" }),
      latest && button("Compare the new export", () => makeReport({}, latest), { id: "compare" }),
    ),
    unchecked,
    results.warnings.map((warning) => notice("warning", warning)),
    list,
  );
}
