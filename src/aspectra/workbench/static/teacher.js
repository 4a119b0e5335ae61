// A language model as the teacher of a run. Nothing is sent before the user has been shown it.

import { ask, button, counted, field, h, notice, number, progress } from "./dom.js";
import { attempt, change, request } from "./server.js";

export function teacherCard(teacher) {
  const name = teacher && `${teacher.model || "The model"} at ${teacher.url}`;
  const about = !teacher
    ? "Optional. A language model on a server that you name can code a sample for the run to learn from, and check counts. Without one, no text leaves this machine."
    : teacher.budget
    ? `${name} codes up to ${
      counted(teacher.budget, "review")
    } in each run that learns. Answers are kept, so none is paid for twice.`
    : `${name} checks counts when you ask it to.`;
  return [
    h("h2", {}, "Teacher"),
    h("p.note", {}, about),
    h(
      "div.actions",
      {},
      button(teacher ? "Change" : "Set up a teacher", () => setUp(teacher), { id: "teacher" }),
      teacher && button("Remove", () => attempt("teacher", { teacher: null })),
    ),
  ];
}

export function setUp(teacher, usualBudget = 1000) {
  const url = h("input", { required: true, type: "url", value: teacher?.url, placeholder: "http://127.0.0.1:8080/v1" });
  const model = h("input", { value: teacher?.model });
  const budget = h("input", { required: true, type: "number", min: 0, value: teacher?.budget ?? usualBudget });
  const key = h("input", { type: "password", autocomplete: "off" });
  const fields = [
    field("Address", url, "Of a server that speaks the OpenAI protocol."),
    field("Model", model),
    field("Reviews to code in a run", budget, "With 0, it only checks counts, under Ask."),
    field("Key", key, "If the server needs one. It is kept only until the workbench stops."),
    h("p.note", {}, "Saving sends nothing. Each run first shows you what it would send."),
  ];
  ask("Set up a teacher", fields, "Save", () =>
    change("teacher", {
      teacher: { url: url.value.trim(), model: model.value.trim(), budget: budget.valueAsNumber },
      key: key.value,
    }));
}

// Shows every request, and calls `run` if the user agrees.
export async function confirmSending(run) {
  const body = h("div", {}, progress({}, "Choosing the texts…"));
  const dialog = ask("What will be sent", body, "Send and run", run);
  const confirm = dialog.querySelector(".primary");
  dialog.classList.add("wide");
  confirm.disabled = true;
  const sent = await request("shipment").catch((error) => error);
  if (sent instanceof Error) return body.replaceChildren(notice("failed", sent.message));
  const all = new Blob([JSON.stringify(sent.requests, null, 2)], { type: "application/json" });
  body.replaceChildren(
    h("p", {}, sent.texts ? sent.summary : `${sent.to} has already labelled these texts, so they are not sent again.`),
    ...(sent.texts
      ? [
        h("h3", {}, "The instructions"),
        h("p.sent", {}, sent.requests[0].messages[0].content),
        h("h3", {}, "The texts"),
        h(
          "ol.sent",
          { tabIndex: 0 },
          sent.requests.map(({ messages }) => h("li", { dir: "auto" }, messages.at(-1).content)),
        ),
        h(
          "p",
          {},
          h(
            "a",
            { href: URL.createObjectURL(all), download: "requests.json" },
            `Download all ${number(sent.requests.length)} requests`,
          ),
        ),
      ]
      : []),
  );
  confirm.disabled = false;
}
