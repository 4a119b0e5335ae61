// The first screen: open a file, and say what its columns are for.

import {
  ask,
  button,
  empty,
  field,
  filePicker,
  h,
  heading,
  notice,
  openDialog,
  progress,
  region,
  select,
  table,
  tick,
} from "./dom.js";
import { attempt, change, refuse, request, store } from "./server.js";

const ENDINGS = ".csv,.tsv,.txt,.json,.jsonl,.ndjson,.xlsx,.xlsm,.parquet,.gz";
const ROLES = [
  ["", "Not used"],
  ["text", "Review text"],
  ["pros", "Pros"],
  ["cons", "Cons"],
  ["rating", "Rating"],
  ["date", "Date"],
  ["by", "Group to compare"],
  ["weight", "Weight"],
  ["id", "ID"],
];
const SINGLE = ["rating", "date", "weight", "id"];
const LANGUAGES =
  "ar bg ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv ms nl no pl pt ro ru sk sl sv th tr uk ur vi zh";
const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["cp1252", "cp1252 (Western)"],
  ["cp1250", "cp1250 (Central European)"],
  ["cp1251", "cp1251 (Cyrillic)"],
  ["cp1254", "cp1254 (Turkish)"],
  ["gb18030", "gb18030 (Chinese)"],
  ["utf-16", "UTF-16"],
];
const SPLITS = [
  ["clause", "Clauses"],
  ["sentence", "Sentences"],
  ["line", "Lines"],
];
const DATE_ORDERS = [
  ["", "Work it out"],
  ["dmy", "Day first"],
  ["mdy", "Month first"],
];

let uploading = null;

async function send(route, file, more) {
  uploading = file.name;
  store.onChange();
  try {
    await change(`${route}?${new URLSearchParams({ name: file.name, ...more })}`, file);
  } finally {
    uploading = null;
    store.onChange();
  }
}

const upload = (file) => send("upload", file).catch(({ message }) => refuse(message));
const addExport = (file) =>
  send("upload/later", file).catch(({ message }) => (/encoding/.test(message) ? askEncoding(file) : refuse(message)));

function askEncoding(file) {
  const { encoding: own } = store.state.reviews.settings;
  const encoding = select(ENCODINGS, own === "utf-8" ? "cp1252" : own);
  const hint = "It is not UTF-8 text. Excel on a Western Windows saves cp1252.";
  ask(
    `Add ${file.name}`,
    field("Encoding", encoding, hint),
    "Add",
    () => send("upload/later", file, { encoding: encoding.value }),
  );
}

export function dropReviews(file) {
  if (!store.state.reviews.confirmed) return upload(file);
  const way = (text, act, properties) => button(text, () => (dialog.close(), act(file)), properties);
  const dialog = openDialog(
    file.name,
    h("p", {}, "Is this a later export of the same reviews, or are they other reviews?"),
    h("div.actions", {}, way("Add it", addExport, { className: "primary" }), way("Open it instead", upload)),
  );
}

export function reviewsScreen() {
  const node = region((reviews, name, folder) => {
    if (name) {
      return empty(`Opening ${name}`, "It is being copied into the project's folder.", progress({}, "Copying…"));
    }
    return reviews.reviews ? [reviews.confirmed && exportList(reviews), columnsForm(reviews)] : welcome(folder);
  });
  return { node, update: (state) => node.show(state.reviews, uploading, state.folder) };
}

// The rows that count and those that are left out, and what each column is taken for.
export function account() {
  const node = h("div.account", { role: "status" }, h("p.note", {}, "Counting the rows…"));
  request("account").then(
    (lines) => node.replaceChildren(...lines.map((line) => h("p", {}, line))),
    ({ message }) => node.replaceChildren(notice("failed", message)),
  );
  return node;
}

function exportList({ reviews, added, encodings, settings }) {
  const encodingOf = (name) => h("small", {}, encodings[name] ?? settings.encoding);
  const leaveOut = (name) =>
    button("Leave out", () => attempt("leave-out", { name }), { "aria-label": `Leave out ${name}` });
  return h(
    "section.card",
    { "aria-label": "Exports" },
    h("h2", {}, "Your exports"),
    h(
      "ul.exports",
      {},
      h("li", {}, reviews, encodingOf(reviews)),
      added.map((name) => h("li", {}, name, encodingOf(name), leaveOut(name))),
    ),
    account(),
    h("p.note", {}, "Add next month's file here. Your work stays, and a review that is in two files counts once."),
    filePicker("Add an export", ENDINGS, addExport),
  );
}

function welcome(folder) {
  return [
    heading(
      "What do your reviews talk about?",
      "Open a file of reviews, survey answers or tickets. You name the topics, and aspectra finds where each comes up and how people feel about it.",
    ),
    h(
      "div.empty.drop",
      {},
      h("h2", {}, "Drop a file here"),
      h("p", {}, "CSV, Excel, JSON, Parquet or plain text, with one review in each row."),
      filePicker("Choose a file", ENDINGS, upload, { className: "primary" }),
    ),
    h("p.note", {}, `No text goes to any outside service. Your work is saved in ${folder}.`),
  ];
}

// Choices that are not confirmed yet outlast a visit to another screen, and a reload.
function draftOf(name, saved) {
  const key = `columns ${store.state.folder} ${name} ${JSON.stringify(saved)}`;
  const draft = JSON.parse(sessionStorage.getItem(key)) ?? { settings: structuredClone(saved), names: null };
  return Object.assign(draft, {
    keep: () => sessionStorage.setItem(key, JSON.stringify(draft)),
    drop: () => sessionStorage.removeItem(key),
  });
}

// Another encoding spells the same columns in another way, so the roles stay with their places.
function takeRoles(draft, seen) {
  const names = seen.columns.map(({ name }) => name);
  const isSameTable = draft.names?.length === names.length && draft.sheet === draft.settings.sheet;
  for (const [role] of ROLES.slice(1)) {
    const now = (name) => names[draft.names.indexOf(name)] ?? null;
    const own = draft.settings[role];
    draft.settings[role] = !isSameTable ? seen.settings[role] : SINGLE.includes(role) ? now(own) : own.map(now);
  }
  Object.assign(draft, { names, sheet: draft.settings.sheet });
}

function columnsForm({ reviews: name, settings: saved, confirmed }) {
  const draft = draftOf(name, saved);
  const { settings } = draft;
  const failure = region((cause) => cause && notice("failed", cause));
  const columns = h("div", {}, progress({}, "Reading the first rows…"));
  const more = h("details");
  const language = h("div");
  const submit = h("button.primary", { disabled: true }, confirmed ? "Save and continue" : "Confirm and continue");

  const set = (key, after) => ({ target }) => {
    settings[key] = target.type === "checkbox" ? target.checked : target.value || null;
    after?.();
  };
  const choice = (key, options, after) => {
    const value = settings[key] ?? "";
    const all = options.some(([own]) => own === value) ? options : [...options, [value, value]];
    return select(all, value, { id: key, onchange: set(key, after) });
  };
  const typed = (key, placeholder, after) =>
    h("input", { id: key, value: settings[key], placeholder, onchange: set(key, after) });

  async function look() {
    const seen = await request("look", settings).catch((error) => ({ cause: error.message }));
    const focused = document.activeElement.id;
    if (!seen.cause) takeRoles(draft, seen);
    draft.keep();
    failure.show(seen.cause);
    submit.disabled = Boolean(seen.cause);
    more.open ||= Boolean(seen.cause);
    columns.replaceChildren(seen.cause ? "" : rolesTable(seen.columns, settings));
    language.replaceChildren(field("Language", choice("language", languages(seen.language))));
    more.replaceChildren(
      h("summary", {}, "More settings"),
      h(
        "div.fields",
        {},
        field("Encoding", choice("encoding", ENCODINGS, look)),
        /\.xls[xm]$/i.test(name) && field("Sheet", typed("sheet", "The first table", look)),
        field("Rating scale", typed("rating_scale", "Such as 1-5")),
        field("Dates", choice("date_order", DATE_ORDERS)),
        field(
          "Only rows where",
          h("input", {
            id: "where",
            value: settings.where.join("; "),
            placeholder: "author=customer; rating<4",
            onchange: (
              { target },
            ) => (settings.where = target.value.split(";").map((one) => one.trim()).filter(Boolean)),
          }),
        ),
        field("Split reviews into", choice("split", SPLITS)),
        tick(
          "Replace broken characters",
          h("input", {
            id: "bad-bytes",
            type: "checkbox",
            checked: settings.replace_bad_bytes,
            onchange: set("replace_bad_bytes", look),
          }),
        ),
      ),
    );
    document.getElementById(focused)?.focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const text = submit.textContent;
    Object.assign(submit, { disabled: true, textContent: "Reading the whole file…" });
    try {
      await change("settings", settings);
      draft.drop();
      location.hash = "aspects";
    } catch (error) {
      failure.show(error.message);
      more.open = true;
    }
    Object.assign(submit, { disabled: false, textContent: text });
  }

  look();
  return [
    h(
      "div.titled",
      {},
      heading(
        "Check the columns",
        "Mark which column holds the text. A rating, a date and groups are optional, and add to the report.",
      ),
      filePicker("Open another file", ENDINGS, upload),
    ),
    h(
      "form",
      { onsubmit, onchange: draft.keep },
      h("div.card", {}, h("div.fields", {}, language, submit), more),
      failure,
      columns,
    ),
  ];
}

function languages(found) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const all = LANGUAGES.split(" ").map((code) => [code, names.of(code)]);
  return [
    ["auto", `Work it out${found ? ` (${names.of(found)})` : ""}`],
    ...all.sort((a, b) => a[1].localeCompare(b[1])),
  ];
}

// The file on its side, a row for each column, with those in use first. It keeps `settings` up to date.
function rolesTable(columns, settings) {
  const roles = ROLES.slice(1).map(([role]) => role);
  const roleOf = (name) => roles.find((role) => [settings[role]].flat().includes(name)) ?? "";
  const rank = ({ name }) => (roleOf(name) ? roles.indexOf(roleOf(name)) : roles.length);
  const ordered = [...columns].sort((a, b) => rank(a) - rank(b));
  const selects = ordered.map(({ name }) => select(ROLES, roleOf(name), { onchange, "aria-label": `Role of ${name}` }));

  function onchange({ target }) {
    for (const other of selects) {
      if (other !== target && other.value === target.value && SINGLE.includes(other.value)) other.value = "";
    }
    for (const role of roles) {
      const names = ordered.filter((_, index) => selects[index].value === role).map(({ name }) => name);
      settings[role] = SINGLE.includes(role) ? (names[0] ?? null) : names;
    }
  }

  const rows = ordered.map(({ name, question, cells }, index) => [
    [h("b", {}, name), question && h("span.cell", {}, question)],
    selects[index],
    ...cells.map((cell) => h("span.cell", { dir: "auto" }, cell)),
  ]);
  return h(
    "div.card.flush",
    {},
    table(["Column", "Role", ...columns[0].cells.map((_, row) => `Row ${row + 1}`)], rows, "columns"),
  );
}
