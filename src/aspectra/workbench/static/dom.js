// Builds the page. Strings only ever become text nodes, so no review can become markup.

export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...present(children));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("aria-") || name.startsWith("data-") || name === "role") {
      node.setAttribute(name, value);
    } else {
      node[name] = value;
    }
  }
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child);

// A part of the page that is drawn again only when its data changes. The control with the same id keeps the focus.
export function region(draw, node = h("div")) {
  let drawn;
  node.show = (...data) => {
    const signature = JSON.stringify(data);
    if (signature === drawn) return;
    drawn = signature;
    const focused = node.contains(document.activeElement) && document.activeElement;
    node.replaceChildren(...present([draw(...data)]));
    if (!focused) return;
    const twin = focused.id && document.getElementById(focused.id);
    if (!twin) node.tabIndex = -1;
    (twin || node).focus({ preventScroll: true });
  };
  return node;
}

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
export const finePercent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

export function button(text, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, text);
}

export function field(label, control, hint) {
  return h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));
}

export const tick = (label, box) => h("label.tick", {}, box, label);

// `options` are pairs of a value and its text.
export function select(options, value, properties = {}) {
  return h(
    "select",
    { ...properties, value },
    options.map(([own, text]) => h("option", { value: own }, text)),
  );
}

export function bar(share, className = "") {
  const filled = h("span");
  filled.style.width = `${100 * share}%`;
  return h("span", { className: `bar ${className}`, "aria-hidden": true }, filled);
}

export function table(headings, rows, className = "") {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  const body = h(
    "tbody",
    {},
    rows.map((cells) =>
      h(
        "tr",
        {},
        cells.map((cell) => h("td", {}, cell)),
      )
    ),
  );
  return h("table", { className }, head, body);
}

// `turn` takes the number of a page, counted from 1.
export function pager({ page, pages }, turn) {
  const step = (text, to) =>
    button(text, () => (turn(to > 1 ? to : ""), scrollTo(0, 0)), { id: text, disabled: to < 1 || to > pages });
  return (
    pages > 1 &&
    h(
      "div.actions.pager",
      {},
      step("Previous", page - 1),
      `Page ${number(page)} of ${number(pages)}`,
      step("Next", page + 1),
    )
  );
}

export function heading(title, lead) {
  return h("div.heading", {}, h("h1", {}, title), lead && h("p.lead", {}, lead));
}

export function empty(title, text, ...actions) {
  return h("div.empty", {}, h("h2", {}, title), h("p", {}, text), h("div.actions", {}, actions));
}

export function notice(kind, text, ...actions) {
  return h(`div.notice.${kind}`, { role: kind === "failed" ? "alert" : null }, h("p", {}, text), actions);
}

export function progress({ step, share }, otherwise) {
  const text = step ? `${step}: ${Math.round(100 * share)}%` : otherwise;
  return h("div.progress", {}, h("progress", { value: share, "aria-label": text }), h("small", {}, text));
}

export function filePicker(text, accept, take, properties = {}) {
  const input = h("input", { type: "file", accept, hidden: true });
  input.onchange = async () => {
    if (input.files.length) await take(input.files[0]);
    input.value = "";
  };
  return h(
    "span",
    {},
    button(text, () => input.click(), properties),
    input,
  );
}

// Shows a dialog, and removes it when it closes.
export function openDialog(title, ...children) {
  const dialog = h(
    "dialog",
    { "aria-label": title, tabIndex: -1, onclose: () => dialog.remove() },
    h("h2", {}, title),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// A dialog with a form, which stays open and shows the cause if `submit` fails.
export function ask(title, fields, verb, submit) {
  const failure = h("div");
  const confirm = h("button.primary", {}, verb);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.disabled) return;
    confirm.disabled = true;
    try {
      await submit();
      dialog.close();
    } catch (error) {
      failure.replaceChildren(notice("failed", error.message));
    }
    confirm.disabled = false;
  };
  const actions = h(
    "div.actions",
    {},
    confirm,
    button("Cancel", () => dialog.close()),
  );
  const dialog = openDialog(title, h("form", { onsubmit }, fields, failure, actions));
  return dialog;
}
