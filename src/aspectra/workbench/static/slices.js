// Takes away what the filters of Mentions leave: as a table, or as a report of those reviews.

import { ask, field, h, notice, openDialog, select, tick } from "./dom.js";
import { download, store } from "./server.js";

const pathOf = (route, query) => `${route}?${new URLSearchParams({ ...query, page: "1" })}`;
const isOfEdit = (query) => query.only === "came" || query.only === "went";
const staleness = (results) =>
  results && !results.is_current && notice("warning", "The last run is from before your latest edits.");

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
  const hint =
    !results && preview.sampled < preview.rows && "After a run, you can export the same list for all reviews.";
  const fields = [field("From", source, hint), canBeWhole && staleness(results), field("As", format)];
  ask("Export the list", fields, "Export", () =>
    download(pathOf("export", query), { source: source.value, format: format.value }, `mentions.${format.value}`),
  );
}

export function makeReport(query) {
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
    h("p.note", {}, "It is about all reviews of the last run that fit these filters."),
    staleness(results),
    field("Title", title),
    field("As", format),
    tick("Quote reviews", quotes),
    tick("Keep people's names", names),
  ];
  ask("Make a report", fields, "Make", () =>
    download(
      pathOf("report", query),
      { title: title.value, format: format.value, quotes: quotes.checked, keep_names: names.checked },
      `report.${format.value}`,
    ),
  );
}
