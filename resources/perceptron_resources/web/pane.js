"use strict";
// The pane beside the question shows the picture, the student's table or the problem.

function showLastRow() {
  part("table").scrollTop = part("table").scrollHeight;
}

function connectPane() {
  const tabs = [...part("tabs").children];
  // The field keeps its focus and its caret.
  part("tabs").addEventListener("mousedown", (event) => event.preventDefault());
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      part("pane").dataset.shows = tab.value;
      for (const each of tabs) each.setAttribute("aria-pressed", each === tab);
      showLastRow();
    });
  }
}
