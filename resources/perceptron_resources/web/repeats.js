"use strict";
// A double tap, or a key that is struck twice or held, must not act on what its first half brought up.

const DOUBLE_MS = 500;
const DOUBLE_PIXELS = 48;

// `screen` gives a text that changes with the question on show. The button `repeatable` takes quick taps.
function ignoreRepeats(screen, repeatable) {
  let last = null;

  function isTheSamePress(event) {
    const first = last.event;
    const isSoon = event.timeStamp - last.time < DOUBLE_MS;
    if (event.type === "keydown") return event.key === first.key && (isSoon || event.repeat);
    if (event.target === repeatable && first.target === repeatable) return false;
    return isSoon && Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_PIXELS;
  }

  function sift(event) {
    if (event.type === "click" && event.detail === 0) return; // A key or a screen reader made it.
    if (last && last.screen !== screen() && isTheSamePress(event)) swallow(event);
    else if (event.type !== "mousedown") last = { event, time: event.timeStamp, screen: screen() };
  }

  // The mouse's press would take the focus from the new question's field.
  for (const type of ["keydown", "mousedown", "click"]) addEventListener(type, sift, true);
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
