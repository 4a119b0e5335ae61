// Edits of the aspects, and the dialogs of those that need one.

import { go } from "./address.js";
import { ask, field, h, select } from "./dom.js";
import { markSent } from "./gestures.js";
import { attempt, change, store } from "./server.js";

const DESCRIPTION = "A sentence on what belongs here. The model reads it, so it can stand in for seeds.";
export const edit = (action, aspect, value) => attempt("aspects", { action, aspect, value });

// A field that is emptied once `send` has taken its text.
export function adder(send, verb, properties) {
  const input = h("input", { autocomplete: "off", required: true, ...properties });
  const onsubmit = async (event) => {
    event.preventDefault();
    const typed = input.value;
    input.value = "";
    if (await send(typed)) markSent((input.id && document.getElementById(input.id)) || input);
    else input.value ||= typed;
  };
  return h("form.adder", { onsubmit }, input, h("button", {}, verb));
}

// `given` has a `name`, `seeds` and a `description` to start from.
export function addAspect(given = {}) {
  const name = h("input", { required: true, value: given.name });
  const [seeds, description] = [
    h("input", { value: given.seeds?.join(", ") }),
    h("input", { value: given.description }),
  ];
  const fields = [
    field("Name", name),
    field("Seeds", seeds, "About five words or phrases, with commas between them."),
    field("Description", description, `Optional. ${DESCRIPTION}`),
  ];
  ask("Add an aspect", fields, "Add", async () => {
    await change("aspects", { action: "add", aspect: name.value, value: seeds.value, description: description.value });
    const added = store.state.aspects.find((one) => one.name.toLowerCase() === name.value.trim().toLowerCase());
    go("aspects", { name: added?.name });
  });
}

export function rename(aspect) {
  const name = h("input", { required: true, value: aspect });
  ask(
    `Rename ${aspect}`,
    field("New name", name),
    "Rename",
    () => change("aspects", { action: "rename", aspect, value: name.value }),
  );
  name.select();
}

export function merge(aspect, others) {
  const target = select(
    others.map((name) => [name, name]),
    others[0],
  );
  const hint = "Its seeds, its description and your labels for it move there.";
  ask(
    `Merge ${aspect}`,
    field("Into", target, hint),
    "Merge",
    () => change("aspects", { action: "merge", aspect, value: target.value }),
  );
}

export function describe(aspect) {
  const others = store.state.aspects.filter(({ name }) => name !== aspect.name && name !== "general");
  const parents = new Set(others.map(({ name, parent }) => parent ?? name));
  const description = h("textarea", { value: aspect.description, rows: 3 });
  const parent = h("input", { value: aspect.parent, autocomplete: "off" });
  parent.setAttribute("list", "parents");
  const fields = [
    field("Description", description, DESCRIPTION),
    field(
      "Parent",
      parent,
      "Optional. The report adds up the aspects that share one. Name an aspect, or a new heading.",
    ),
    h(
      "datalist",
      { id: "parents" },
      [...parents].map((value) => h("option", { value })),
    ),
  ];
  ask(`Describe ${aspect.name}`, fields, "Save", () =>
    change("aspects", {
      action: "describe",
      aspect: aspect.name,
      description: description.value,
      parent: parent.value,
    }));
}

export function weigh(aspect, seed) {
  const weight = h("input", { required: true, inputMode: "decimal", value: seed.weight });
  const hint = "The usual weight is 1. Give less, such as 0.4, to a seed that is often about something else.";
  ask(
    `Weigh “${seed.text}”`,
    field("Weight", weight, hint),
    "Save",
    () => change("aspects", { action: "weigh_seed", aspect, value: seed.text, weight: weight.value }),
  );
  weight.select();
}
