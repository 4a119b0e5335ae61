// The ways to get aspects: the first screen of a project, and more proposals at any later time.

import { pasteActions } from "./chat.js";
import { button, filePicker, h, heading, percent, progress } from "./dom.js";
import { addAspect } from "./edits.js";
import { account } from "./reviews.js";
import { attempt } from "./server.js";

export const openFile = (text, properties) =>
  filePicker(text, ".yaml,.yml", (file) => attempt("aspects-file", file), properties);

export function startScreen() {
  const way = (title, text, action) => h("div.card", {}, h("h2", {}, title), h("p", {}, text), action);
  const node = h(
    "div",
    {},
    heading(
      "Choose your aspects",
      "An aspect is a topic that you care about, such as staff or price. A few seed words point to each. You can change them all later.",
    ),
    h(
      "div.ways",
      {},
      way(
        "Ask a chat model",
        "The best start. Take a prompt to the chat model that you use, and it writes the aspects and the specific problems.",
        h("div.actions", {}, pasteActions({ className: "primary" })),
      ),
      way(
        "Start from the reviews",
        "aspectra reads a sample and proposes the topics that come up most.",
        button("Discover aspects", () => attempt("discover")),
      ),
      way(
        "Start from a file",
        "Use the aspects.yaml of an earlier project, or one from a colleague.",
        openFile("Open an aspects file"),
      ),
      way(
        "Start from nothing",
        "Name the first topic yourself, with a few words for it.",
        button("Add an aspect", () => addAspect()),
      ),
    ),
    h("section.card", { "aria-label": "Account" }, h("h2", {}, "What was read"), account()),
  );
  return { node, update() {} };
}

export function proposalList(proposals, busy) {
  const row = ({ name, seeds, description, share, example }) =>
    h(
      "li",
      {},
      h("div", {}, h("b", {}, name), " ", h("small", {}, `${percent(share)} of reviews · ${seeds.join(", ")}`)),
      h("small", { dir: "auto" }, `“${example}”`),
      button("Add…", () => addAspect({ name, seeds, description }), { "aria-label": `Add the aspect ${name}` }),
    );
  return [
    heading("More aspects", "Topics that come up in the reviews, and that your aspects do not cover yet."),
    busy
      ? h("div.card", {}, progress(busy, "Looking for aspects…"))
      : proposals?.length
      ? h("ul.card.flush.rows", {}, proposals.map(row))
      : h(
        "div.card",
        {},
        proposals && h("p", {}, "No other topic recurs in the sample."),
        button(proposals ? "Look again" : "Discover aspects", () => attempt("discover")),
      ),
  ];
}
