// How a segment is shown, wherever it is, and the whole review that it stands in.

import { h, openDialog } from "./dom.js";
import { refuse, request } from "./server.js";

// Every second piece is a seed.
function quote(segment) {
  return h(
    "span.quote",
    { dir: "auto" },
    segment.pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece)),
  );
}

// The quote, as the way to its review.
export function opener(segment) {
  const onclick = (event) => {
    event.preventDefault();
    if (getSelection().isCollapsed) showReview(segment).catch((error) => refuse(error.message));
  };
  return h("a.opener", { href: "", title: "Open the whole review", onclick }, quote(segment));
}

export function inReview(segment) {
  return h("p.review", { dir: "auto" }, segment.before, h("strong", {}, segment.pieces.join("")), segment.after);
}

// `said` holds pairs of an aspect and its sentiment, if that is known.
export function verdicts(said) {
  return said.map(([aspect, sentiment]) =>
    h(
      `span.tag.${sentiment ?? "unsaid"}`,
      {},
      [aspect === "general" ? "no aspect" : aspect, sentiment].filter(Boolean).join(": "),
    )
  );
}

export const facts = (pairs) => pairs.map(([name, value]) => `${name}: ${value}`).join(" · ");

async function showReview({ segment, id }) {
  const review = await request(`review?${new URLSearchParams({ segment, id })}`);
  const cell = ({ column, pieces }) => [
    review.cells.length > 1 && h("h3", {}, column),
    h(
      "p.whole",
      { dir: "auto" },
      pieces.map(({ text, said, is_wanted: isWanted }) => [
        isWanted ? h("strong", {}, text) : text,
        said?.length > 0 && [" ", h("span.said", {}, verdicts(said))],
      ]),
    ),
  ];
  const dialog = openDialog(
    "The whole review",
    h(
      "dl.facts",
      {},
      review.facts.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
    ),
    review.cells.map(cell),
    h("form.actions", { method: "dialog" }, h("button", {}, "Close")),
  );
  dialog.classList.add("wide");
  dialog.querySelector("strong")?.scrollIntoView({ block: "nearest" });
}
