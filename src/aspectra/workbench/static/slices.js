// Takes away what the filters of Mentions leave: as a table, or as a report of those reviews.

import { ask, field, h, openDialog, select, tick } from "./dom.js";
import { upToDate } from "./running.js";
import { download, store } from "./server.js";

const pathOf = (route, query) => `${route}?${new URLSearchParams({ ...query, page: "1" })}`;
const isOfEdit = (query) => ["came", "went", "nearly"].includes(query.only);
const staleness = (results) =>
  results && !results.is_current && h("p.note", {}, "For all reviews, a new run first brings in your latest edits.");

export function exportList(query) {
  const { results, preview } = store.state;
  const canBeWhole = results && !isOfEdit(query);
  const sources = [
    ["sample", "The sample, as listed here"],
    canBeWhole && ["results", "All reviews, from the last run"],
  ];
  const source = select(
    sources.filter(Boolean),
    canBeWhole && results.is_current && preview.sampled < preview.rows ? "results" : "sample",
  );
  const format = select(
    [
      ["xlsx", "Excel"],
      ["csv", "CSV"],
    ],
    "xlsx",
  );
  const hint = !results && preview.sampled < preview.rows &&
    "After a run, you can export the same list for all reviews.";
  const fields = [field("From", source, hint), canBeWhole && staleness(results), field("As", format)];
  ask("Export the list", fields, "Export", async () => {
    if (source.value === "results") await upToDate();
    await download(pathOf("export", query), { source: source.value, format: format.value }, `mentions.${format.value}`);
  });
}

// `compare` names an export, whose new reviews are set against all others.
export function makeReport(query, compare) {
  const { results } = store.state;
  if (!results || isOfEdit(query)) {
    const cause = results
      ? "Set Show to All first: a run knows nothing of single edits."
      : "A report counts all reviews, so it needs a run first. Start one under Results.";
    return openDialog(
      "Make a report",
      h("p", {}, cause),
      h("form.actions", { method: "dialog" }, h("button", {}, "Close")),
    );
  }
  const title = h("input", { placeholder: results.title });
  const format = select(
    [
      ["html", "A page"],
      ["pptx", "Slides"],
    ],
    "html",
  );
  const quotes = h("input", { type: "checkbox", checked: results.quotes });
  const names = h("input", { type: "checkbox", checked: results.keep_names });
  const fields = [
    h(
      "p.note",
      {},
      compare ? `It sets ${compare} against the earlier exports.` : "It is about all reviews that fit these filters.",
    ),
    staleness(results),
    field("Title", title),
    field("As", format),
    tick("Quote reviews", quotes),
    tick("Keep people's names", names),
  ];
  ask(compare ? "Compare the new export" : "Make a report", fields, "Make", async () => {
    const wanted = { title: title.value, format: format.value, quotes: quotes.checked, keep_names: names.checked };
    await upToDate();
    await download(pathOf("report", query), { ...wanted, compare }, `report.${format.value}`);
  });
}
