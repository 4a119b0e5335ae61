// Talks to the server, and holds its latest state. The page keeps no work of its own, so a reload loses nothing.

const IDLE_MS = 3000; // notices edits that other programs make to the files
const RUNNING_MS = 500;

// `done` is what the last edit did: `what`, `is_saved`, and the aspect or label that it was `about`.
export const store = { state: null, done: null, refusal: null, lost: null, onChange: () => {} };
let changes = Promise.resolve();
let epoch = 0; // an answer to a poll that a change overtook is out of date
let timer;

async function answerTo(path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  const options = body === undefined ? {} : { method: "POST", headers, body: isJson ? JSON.stringify(body) : body };
  const answer = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The workbench does not answer. Start it again to go on: your earlier edits are kept.");
  });
  if (answer.ok) return answer;
  if (answer.status === 401) throw new Error("The workbench was started again. Open the new address in its terminal.");
  const { detail } = await answer.json().catch(() => ({}));
  throw new Error(detail ?? `The workbench failed (${answer.status}). Its terminal says why.`);
}

export const request = async (path, body) => (await answerTo(path, body)).json();

// Saves what the server makes as a file. Rejects with the cause if it is refused.
export async function download(path, body, name) {
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(await (await answerTo(path, body)).blob()), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Sends a change, after those that came before it. Rejects with the cause if it is refused.
export function change(path, body = {}) {
  const sent = changes.then(async () => {
    store.done = null;
    try {
      Object.assign(store, await request(path, body), { refusal: null, lost: null });
    } catch (error) {
      store.done = { is_failed: true };
      store.onChange();
      throw error;
    }
    epoch += 1;
    changed();
  });
  changes = sent.catch(() => {});
  return sent;
}

// As `change`, but a refusal is shown at the foot of the page. Gives whether it worked.
export function attempt(path, body) {
  return change(path, body).then(
    () => true,
    (error) => {
      refuse(error.message);
      return false;
    },
  );
}

export function refuse(message) {
  store.refusal = message;
  store.onChange();
}

export async function poll() {
  const asked = epoch;
  const news = await request(`state?after=${store.state?.busy?.doing ?? ""}`).then(
    ({ state }) => ({ state, lost: null }),
    (error) => ({ lost: error.message }),
  );
  if (asked !== epoch) return;
  if (news.state && news.state.undo !== store.state?.undo) store.done = null; // not this page's doing
  Object.assign(store, news);
  changed();
}

function changed() {
  const { state, lost } = store;
  clearTimeout(timer);
  timer = setTimeout(poll, lost ? 1000 : state.busy ? 0 : state.run.is_running ? RUNNING_MS : IDLE_MS);
  store.onChange();
}

// Gives a function that shows the answers to some queries. It asks only when they or the work have changed.
export function asker(route, show) {
  let latest;
  return async (...queries) => {
    const paths = queries.map((query) => `${route}?${new URLSearchParams(query)}`);
    const wanted = paths + store.state.version + store.state.preview?.version;
    if (wanted === latest) return;
    latest = wanted;
    const found = await Promise.all(paths.map((path) => request(path))).catch((error) => error);
    if (wanted !== latest) return;
    if (found instanceof Error) {
      store.refusal = found.message;
      store.onChange();
      latest = null; // so the next poll asks again
    } else if (found.length) show(found, queries);
  };
}
