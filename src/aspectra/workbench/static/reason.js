// One reason: its seeds and examples, what it finds, and what the last edit did.

import { addressOf, go } from "./address.js";
import { ask, button, counted, empty, field, h, heading, number, region, select } from "./dom.js";
import { adder } from "./edits.js";
import { opener } from "./segments.js";
import { asker, attempt, change, store } from "./server.js";

export const KINDS = [
  ["complaint", "Complaint"],
  ["request", "Request"],
  ["praise", "Praise"],
];
const EXAMPLES = 6;
const LISTS = {
  came: { only: "came" },
  went: { only: "went" },
  surest: {},
  unsure: { order: "unsure" },
  nearly: { only: "nearly" },
};
const FIELDS = [
  ["seeds", "Seeds", "A word, a phrase or a prefix*"],
  ["examples", "Examples", "A sentence that tells it"],
  ["exclude", "Phrases that do not count", "A phrase that misleads"],
];

export const editReason = (action, reason, more) => attempt("reasons", { action, reason, ...more });
export const move = ({ segment, id }, reason, isIn) => ["reasons/move", { segment, id, reason, is_in: isIn }];

export const moves = ({ came, went }) =>
  h(
    "span.moves",
    {},
    came > 0 && h("span.came", { title: "Segments that came with the last edit" }, `+${number(came)}`),
    went > 0 && h("span.went", { title: "Segments that went with the last edit" }, `−${number(went)}`),
  );

export function reasonScreen() {
  let name;
  const title = region(reasonTitle, h("div.titled"));
  const entry = region(entryOf, h("section.card", { "aria-label": "Entry" }));
  const effect = region(examples, h("section.card.effect", { "aria-label": "Examples" }));
  const gone = region((wanted) =>
    empty(`There is no reason “${wanted}” now`, "Choose another, or undo the last edit.")
  );
  const editor = h("div", {}, title, h("div.panes", {}, entry, effect));
  const search = asker("segments", (found, [{ reason }]) => {
    if (reason === name) effect.show(name, Object.fromEntries(Object.keys(LISTS).map((key, at) => [key, found[at]])));
  });

  function update({ reasons, aspects }, wanted) {
    const reason = reasons.find(({ statement }) => statement === wanted);
    if (name !== wanted) effect.show(wanted, null);
    [name, editor.hidden, gone.hidden] = [wanted, !reason, Boolean(reason)];
    if (!reason) return gone.show(wanted);
    const isAlike = (one) => one !== reason && (one.kind === "praise") === (reason.kind === "praise");
    const others = reasons.filter(isAlike).map(({ statement }) => statement);
    title.show(reason, others);
    entry.show(reason, aspects.map((aspect) => aspect.name).filter((aspect) => aspect !== "general"));
    search(...Object.values(LISTS).map((query) => ({ ...query, reason: name, count: EXAMPLES })));
  }
  return { node: h("div", {}, h("p", {}, h("a", { href: "#reasons" }, "← All reasons")), editor, gone), update };
}

function reasonTitle({ statement, hidden, includes }, others) {
  const makeAspect = async () => (await editReason("to_aspect", statement)) && go("aspects", { name: statement });
  return [
    heading(statement, hidden && "It is hidden: no report names it, but it keeps its reviews from the other reasons."),
    h(
      "div.actions",
      {},
      button("Rename", () => rename(statement), { id: "rename" }),
      button("Join", () => join(statement, others), { id: "join", disabled: !others.length }),
      button("Split", () => (includes.length > 1 ? editReason("split", statement) : splitOff(statement)), {
        id: "split",
      }),
      button(hidden ? "Show again" : "Hide", () => editReason(hidden ? "show" : "hide", statement), { id: "hide" }),
      button("Make an aspect", makeAspect, { id: "to-aspect" }),
      button("Delete", async () => (await editReason("delete", statement)) && go("reasons"), { id: "delete" }),
    ),
  ];
}

function entryOf(reason, aspects) {
  const file = (more) =>
    editReason("file", reason.statement, { kind: reason.kind, value: reason.aspect ?? "", ...more });
  const places = [["", "Where it is most often told"], ...aspects.map((name) => [name, name])];
  const hasOwn = !reason.includes.length || FIELDS.some(([key]) => reason[key].length);
  const parts = [...(hasOwn ? [reason] : []), ...reason.includes];
  return [
    h(
      "div.fields",
      {},
      field("Kind", select(KINDS, reason.kind, { id: "kind", onchange: ({ target }) => file({ kind: target.value }) })),
      field(
        "Under the aspect",
        select(places, reason.aspect ?? "", { id: "filed", onchange: ({ target }) => file({ value: target.value }) }),
      ),
    ),
    parts.map((part, index) => [
      part !== reason && h("h2.part", { dir: "auto" }, h("small", {}, "Includes "), part.statement),
      FIELDS.map((one) => words(reason.statement, part, index, one)),
    ]),
  ];
}

function words(statement, part, index, [key, label, placeholder]) {
  const edit = (action, value) => editReason(action, statement, { part: part.statement, field: key, value });
  const chip = (item) => {
    const text = item.text ?? item;
    return button(
      [text, item.weight && item.weight !== 1 && h("small", {}, String(item.weight)), " ×"],
      () => edit("remove", text),
      {
        className: "chip",
        "aria-label": `Remove ${text}`,
      },
    );
  };
  return [
    h("h3", {}, label),
    h("div.chips", {}, part[key].map(chip)),
    adder((typed) => edit("extend", typed), "Add", { id: `${key}-${index}`, placeholder, "aria-label": `New ${key}` }),
  ];
}

function examples(reason, found) {
  if (!found) return [h("h2", {}, "What it finds"), h("p.note", {}, "Counting…")];
  const part = (key, title, isIn) => {
    const item = (segment) =>
      h(
        "li",
        {},
        opener(segment),
        button(isIn ? "Move out" : "Move in", () => attempt(...move(segment, reason, !isIn)), {
          title: isIn ? "This review does not tell the reason" : "This review tells the reason",
        }),
      );
    const all = h("a", { href: addressOf("mentions", { reason, ...LISTS[key] }) }, "See all");
    return (
      found[key].total > 0 && [
        h("h3", { className: key }, title, found[key].total > EXAMPLES && all),
        h("ul", { className: `quotes movable ${key}` }, found[key].segments.map(item)),
      ]
    );
  };
  return [
    found.came.total + found.went.total > 0 && [
      h("h2", {}, "What the last edit changed"),
      part("came", `${counted(found.came.total, "segment")} came`, true),
      part("went", `${counted(found.went.total, "segment")} went`, false),
    ],
    h("h2", {}, `It finds ${counted(found.surest.reviews, "review")}`),
    part("surest", "The surest", true),
    found.surest.total > EXAMPLES && part("unsure", "The least sure", true),
    part("nearly", "Nearly counted", false),
  ];
}

function rename(reason) {
  const name = h("input", { required: true, value: reason });
  ask(
    "Rename the reason",
    field(
      "New name",
      name,
      "It finds the same reviews. Your checks of its count were of the old words, and hold only for those.",
    ),
    "Rename",
    () => change("reasons", { action: "rename", reason, value: name.value }),
  );
  name.select();
}

function join(reason, others) {
  const target = select(
    others.map((name) => [name, name]),
    others[0],
  );
  ask(
    `Join “${reason}”`,
    field("To", target, "Split takes them apart again."),
    "Join",
    () => change("reasons", { action: "rename", reason, value: target.value }),
  );
}

function splitOff(reason) {
  const { kind } = store.state.reasons.find(({ statement }) => statement === reason);
  const [statement, seeds] = [h("input", { required: true }), h("input")];
  const fields = [
    field("The narrower reason", statement, "It takes the reviews that fit it better."),
    field("Its seeds", seeds, "Optional. A few words or phrases, with commas between them."),
  ];
  ask(
    `Split “${reason}”`,
    fields,
    "Split",
    () => change("reasons", { action: "add", reason: statement.value, value: seeds.value, kind }),
  );
}
