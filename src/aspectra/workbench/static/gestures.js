// One gesture makes one change. An edit redraws the page, so what follows in the same gesture would hit something else.

const control = (event) => event.target.closest?.("button");
const swallow = (event) => {
  event.preventDefault();
  event.stopPropagation();
};

export function guardGestures({ undo, redo, onKey }) {
  addEventListener(
    "click",
    (event) => {
      if (!control(event)) return;
      if (event.detail > 1) return swallow(event);
      // After a click, Enter belongs to the screen again. A button that was reached with Tab keeps it.
      if (event.detail) {
        (control(event).closest("[tabindex]") ?? document.querySelector("main")).focus({ preventScroll: true });
      }
    },
    { capture: true },
  );

  addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key?.toLowerCase();
    if (event.repeat && control(event) && (key === "enter" || key === " ")) return swallow(event);
    if (document.querySelector("dialog")) return;
    const isField = target.matches("input, textarea");
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) {
      return isField || target.matches("select") || onKey(event);
    }
    // In a field these keys undo typing. Only straight after it was sent do they take that edit back, or redo it.
    const wanted = key === "y" || event.shiftKey ? "redo" : "undo";
    if (isField && target.dataset.next !== wanted) return target.dataset.next && event.preventDefault();
    event.preventDefault();
    if (event.repeat) return;
    if (isField) target.dataset.next = wanted === "undo" ? "redo" : "undo";
    ({ undo, redo })[wanted]();
  });

  addEventListener("input", ({ target }) => delete target.dataset.next);
}

// A field whose text has just become an edit.
export function markSent(input) {
  input.dataset.next = "undo";
}
