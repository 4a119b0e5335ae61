// Brings the results up to date, so that nothing that is taken away differs from the screens.

import { button, h, notice, progress } from "./dom.js";
import { attempt, change, store } from "./server.js";
import { confirmSending } from "./teacher.js";

const WAIT_MS = 200;
let recounted; // the work for which the page has started a run by itself

export function lastOrder() {
  const { format = "csv", quotes = true, keep_names = false, is_model_current = false, ...last } =
    store.state.results ?? {};
  return { format, quotes, keep_names, keeps_model: is_model_current, title: last.is_titled ? last.title : "" };
}

export function run(order) {
  const { teacher } = store.state;
  if (teacher?.budget && !order.keeps_model) confirmSending(() => change("run", { ...order, sends_to: teacher }));
  else attempt("run", order);
}

// New reasons and checks need no learning, so the user is not asked. A run that fails or is cancelled is not repeated.
export function recount({ results, run: status, version }) {
  const work = `${version} ${results?.answered}`;
  if (!results?.needs_recount || !results.is_model_current || status.is_running || recounted === work) return;
  recounted = work;
  attempt("run", lastOrder());
}

export async function upToDate() {
  const ended = async () => {
    while (store.state.run.is_running) await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
  };
  await ended();
  if (store.state.results.is_current) return;
  if (store.state.teacher?.budget && !lastOrder().keeps_model) throw new Error("Run again first, under Results.");
  await change("run", lastOrder());
  await ended();
  if (!store.state.results.is_current) throw new Error(store.state.run.failure ?? "The run was cut short.");
}

export const runNews = (status) => [
  status.is_running &&
  h("div.actions", {}, progress(status, "Working…"), button("Cancel", () => attempt("cancel"), { id: "cancel" })),
  status.is_cancelled && notice("warning", "The run was cancelled. Any earlier results are as they were."),
  status.failure && notice("failed", status.failure),
];
