// One text to label: its aspects, and how the writer feels about each.

import { button, h, notice, openDialog, region } from "./dom.js";
import { inReview, verdicts } from "./segments.js";
import { change, store } from "./server.js";

const KEYS = "123456789qwertyuiopasdfghjklzxcvbnm";
const SENTIMENTS = { positive: "ArrowUp", neutral: "ArrowLeft", negative: "ArrowDown", mixed: "+" };
const SIGNS = { ArrowUp: "↑", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→", Escape: "Esc" };
export const keyed = (key, text) => [key && h("kbd", { "aria-hidden": true }, SIGNS[key] ?? key), text];

// For the kind "check", the model's answer stays hidden, so that it cannot sway the label.
// `leave` is a way on without saving, if there is one: its `text`, `key` and `act`.
export function labelCard(kind, onSaved, leave) {
  const isCheck = kind === "check";
  const feelings = Object.entries(SENTIMENTS).filter(([name]) => isCheck || name !== "mixed");
  // `said` maps the chosen aspects to their sentiments. The arrows act on `active`, or else set `mood`, that of all.
  let item, said, active, mood, isUntouched, isSaving, failure;
  const names = () => store.state.aspects.map(({ name }) => name).filter((name) => name !== "general");
  const body = region(draw);
  const node = h("div.labeller", { tabIndex: -1 }, body);
  const redraw = () => body.show(item, [...said], active, mood, failure, names());

  function show(next) {
    const start = next.label ?? (isCheck ? [] : next.said.map(([aspect]) => [aspect, null]));
    [item, said] = [next, new Map(start.filter(([aspect]) => names().includes(aspect)))];
    const felt = new Set(start.map(([, sentiment]) => sentiment));
    mood = !isCheck && felt.size === 1 ? [...felt][0] : null;
    isUntouched = !isCheck;
    active = isSaving = failure = null;
    redraw();
  }

  async function save(chosen = said) {
    if (isSaving) return;
    [isSaving, said] = [true, chosen];
    redraw();
    try {
      await change("labels", {
        kind,
        id: item.id,
        segment: item.segment,
        said: said.size ? [...said] : [["general", mood]],
      });
      node.focus({ preventScroll: true }); // or Enter would press the last button again
      onSaved();
    } catch (error) {
      [isSaving, failure] = [false, error.message];
      redraw();
    }
  }

  // The first key of a correction takes the place of the answer that was offered.
  function toggle(name, isWhole) {
    if (isWhole) said = new Map([[name, said.get(name) ?? mood]]);
    else if (!said.delete(name)) said.set(name, mood);
    isUntouched = false;
    active = said.has(name) ? name : null;
    redraw();
  }

  function feel(sentiment, aspect = active) {
    if (aspect) said.set(aspect, sentiment);
    else {
      mood = sentiment;
      for (const name of said.keys()) said.set(name, mood);
    }
    active = aspect;
    redraw();
  }

  // The report's counts of complaints can be corrected only by checks that say how the writer feels.
  const canSave = () => !isCheck || (said.size > 0 && [...said.values()].every(Boolean));
  const choice = (id, key, text, isPressed, act, properties) =>
    button(keyed(key, text), act, { id, className: "choice", "aria-pressed": isPressed, ...properties });

  function feelingRow(aspect) {
    const hasKeys = !active || active === aspect;
    const now = aspect ? said.get(aspect) : mood;
    return h(
      "div.feeling",
      { role: "group", "aria-label": `Sentiment of ${aspect ?? "the text"}` },
      h("b", {}, aspect ?? "The text"),
      feelings.map(([name, key]) =>
        choice(
          `feel-${aspect}-${name}`,
          hasKeys && key,
          name,
          now === name,
          () => feel(now === name ? null : name, aspect),
        )
      ),
    );
  }

  function draw() {
    const isWhole = !item.before && !item.after;
    const doubt = !isCheck && !item.label && `The model's answer is selected. It is least sure of ${item.nearest}.`;
    const rows = said.size ? [...said.keys()] : isCheck ? [] : [null];
    return [
      item.column && h("p.note", {}, `In the column “${item.column}”`),
      isWhole && isCheck ? h("p.review.whole", { dir: "auto" }, item.pieces.join("")) : inReview(item),
      h(
        "h3",
        {},
        isWhole && isCheck ? "Which aspects does it mention?" : "What is the highlighted part about?",
        h("small", {}, doubt),
      ),
      h(
        "div.choices",
        {},
        names().map((name, index) => choice(`choose-${name}`, KEYS[index], name, said.has(name), () => toggle(name))),
        choice("none", "0", "None of these", !isCheck && !said.size, () => save(new Map())),
      ),
      rows.length > 0 &&
      h(
        "h3",
        {},
        "How does the writer feel?",
        !isCheck && h("small", {}, "Optional. ", item.said && ["The model says ", verdicts(item.said)]),
      ),
      rows.map(feelingRow),
      failure && notice("failed", failure),
      h(
        "div.actions",
        {},
        button(keyed("Enter", "Save"), () => save(), { id: "save", className: "primary", disabled: !canSave() }),
        leave && button(keyed(leave.key, leave.text), leave.act, { id: "leave" }),
        h("small.keys", {}, "Press an aspect's key, then its sentiment's, then Enter."),
      ),
    ];
  }

  function onKey(event) {
    if (!item || !node.isConnected || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const feeling = feelings.find(([, own]) => own === event.key)?.[0];
    const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase(); // Shift changes a digit's `key`
    const name = key.length === 1 && names()[KEYS.indexOf(key)];
    if (feeling) feel(feeling);
    else if (name) toggle(name, isUntouched && !event.shiftKey);
    else if (key === "0") save(new Map());
    else if (event.key === leave?.key) leave.act();
    else if (key === "enter" && !event.target.matches("button, a, summary") && canSave()) save();
    else return;
    event.preventDefault();
  }
  return { node, show, onKey };
}

export function relabel(kind, item) {
  const card = labelCard(kind, () => dialog.close(), { text: "Cancel", key: "Escape", act: () => dialog.close() });
  card.show(item);
  const dialog = openDialog(item.label ? "Change your label" : "Correct this segment", card.node);
  dialog.classList.add("wide");
  dialog.onkeydown = card.onKey;
  card.node.focus();
}
