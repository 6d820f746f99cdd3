// Makes a question's choices into buttons. Nothing is marked until one is chosen.
function offerChoices(list, words, afterChoice) {
  const correct = list.dataset.correct.split(" ").filter(Boolean).map(Number);
  const answer = list.parentElement.querySelector(".answer");
  const verdict = Object.assign(element("p", ""), { className: "verdict" });
  verdict.setAttribute("role", "status");
  list.after(verdict);
  const buttons = [...list.children].map((item) => {
    const button = element("button", "");
    button.setAttribute("aria-pressed", false);
    button.append(...item.childNodes);
    return item.appendChild(button);
  });

  function choose(place) {
    // With no choice ticked it is a poll, which takes one answer and judges none.
    if (!correct.length) buttons.forEach((button) => button.setAttribute("aria-pressed", false));
    buttons[place].setAttribute("aria-pressed", true);
    const isRight = correct.includes(place);
    const hasAnother = isRight && correct.some((other) => other !== place && !buttons[other].matches(".right"));
    if (correct.length) {
      buttons[place].className = isRight ? "right" : "wrong";
      verdict.textContent = hasAnother ? words.another : isRight ? words.right : words.wrong;
    }
    if (answer && !hasAnother) answer.open = true;
    afterChoice(verdict);
  }

  buttons.forEach((button, place) => button.addEventListener("click", () => choose(place)));
}
