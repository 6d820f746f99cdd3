"use strict";
// A phone's own number pad has no minus or slash, so a touch screen gets this one.

const hasKeypad = matchMedia("(pointer: coarse)").matches;

// `field` gives the input to type into.
function connectKeypad(keypad, field) {
  // The field keeps its focus and its caret.
  keypad.addEventListener("mousedown", (event) => event.preventDefault());
  keypad.addEventListener("click", (event) => {
    const typed = event.target.dataset.types;
    const input = field();
    if (typed === undefined || !input) return;
    const end = input.selectionEnd;
    let start = input.selectionStart;
    if (typed === "" && start === end) {
      start = input.value.slice(0, end).replace(/(, |.)$/u, "").length;
    }
    input.focus();
    input.setRangeText(typed, start, end, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
