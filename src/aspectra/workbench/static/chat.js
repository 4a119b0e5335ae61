// A chat model writes the lists: the user takes a prompt to it, and brings its answer back. The workbench sends nothing.

import { go } from "./address.js";
import { ask, button, counted, field, h, notice, progress } from "./dom.js";
import { change, request } from "./server.js";

export const pasteActions = (properties) => [
  button("Copy a prompt", copyPrompt, properties),
  button("Paste the answer", pasteAnswer),
];

async function copyPrompt() {
  const text = h("textarea", { readOnly: true, rows: 12, "aria-label": "The prompt" });
  const body = h("div", {}, progress({}, "Choosing excerpts from the reviews…"));
  const dialog = ask("Copy a prompt", body, "Copy", async () => {
    text.select();
    await (navigator.clipboard?.writeText(text.value) ?? Promise.reject()).catch(() => {
      throw new Error("The browser does not let the page copy. The prompt is selected: press Ctrl+C.");
    });
    setTimeout(pasteAnswer);
  });
  const confirm = dialog.querySelector(".primary");
  dialog.classList.add("wide");
  confirm.disabled = true;
  const prompt = await request("prompt").catch((error) => error);
  if (prompt instanceof Error) return body.replaceChildren(notice("failed", prompt.message));
  text.value = prompt;
  body.replaceChildren(
    h("p", {}, "Paste this into a capable chat model. It holds excerpts of your reviews, with people's names masked."),
    text,
  );
  confirm.disabled = false;
}

function pasteAnswer() {
  const text = h("textarea", { required: true, rows: 4, oninput: read });
  const understood = h("div", { role: "status" });
  const hint = "The whole of it, as it comes. Nothing changes until you take it.";
  const dialog = ask(
    "Paste the answer",
    [field("The chat model's answer", text, hint), understood],
    "Take these",
    take,
  );
  const confirm = dialog.querySelector(".primary");
  dialog.classList.add("wide");
  confirm.disabled = true;

  async function read() {
    const reply = text.value;
    confirm.disabled = true;
    const found = await request("reply/read", { reply }).catch((error) => error);
    if (reply !== text.value) return;
    const isRefused = found instanceof Error;
    understood.replaceChildren(!reply.trim() ? "" : isRefused ? notice("failed", found.message) : lists(found));
    confirm.disabled = isRefused;
  }

  async function take() {
    await change("reply", { reply: text.value });
    go("reasons");
  }
}

function lists({ aspects, reasons, note }) {
  const seedsOf = ({ seeds }) => h("small", {}, ` ${seeds.map(({ text }) => text).join(", ")}`);
  const list = (entries, noun, draw) =>
    entries.length > 0 && [
      h("h3", {}, counted(entries.length, `new ${noun}`)),
      h(
        "ul.sent",
        { tabIndex: 0 },
        entries.map((one) => h("li", { dir: "auto" }, draw(one), seedsOf(one))),
      ),
    ];
  return h(
    "div",
    {},
    list(aspects, "aspect", ({ name }) => h("b", {}, name)),
    list(reasons, "reason", ({ statement, kind }) => [h("b", {}, statement), kind !== "complaint" && ` (${kind})`]),
    h("p.note", {}, note),
  );
}
