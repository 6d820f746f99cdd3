// One scene of the document, at one of its presses.
class Scene {
  constructor(section, { presses, texts, guesses }, { pieces, words }, stills) {
    Object.assign(this, { section, presses, texts, pieces, stills, press: 0, last: presses.length - 1 });
    this.stage = Object.assign(element("div", ""), { className: "showing figures" });
    this.extras = Object.assign(element("div", ""), { className: "extras" });
    section.querySelector(".flow").before(this.stage);
    this.blocks = this.all(".beat, .guess, .question");
    this.folds = this.all("details");
    this.changing = this.all("[data-text]").map((node) => ({ node, printed: node.innerHTML }));
    this.guesses = guesses.map((guess) => new Guess(guess, words));
    this.prompts = guesses.map(({ asked }) => section.querySelector(`.guess[data-from="${asked}"]`));
    for (const prompt of this.prompts) prompt.textContent = words.drag;
    this.draw();
  }

  all(selector) {
    return [...this.section.querySelectorAll(selector)];
  }

  get isWide() {
    return getComputedStyle(this.section).display === "grid";
  }

  // The last of the words, questions and prompts that are due.
  get newest() {
    return this.blocks.findLast((block) => dueAt(block) <= this.press);
  }

  // What this press brings: a beat with its question, an answer, or nothing if it is a step.
  get arriving() {
    return [...this.blocks, ...this.all(".answer")].filter((block) => dueAt(block) === this.press);
  }

  go(to) {
    const press = clamped(to, 0, this.last);
    for (const fold of this.folds) {
      const isDue = dueAt(fold) <= press;
      if (fold.matches(".later") || isDue !== dueAt(fold) <= this.press) fold.open = isDue;
    }
    this.press = press;
    this.draw();
  }

  draw() {
    const { figures: recorded, cards } = this.presses[this.press];
    const figures = recorded.map((figure) =>
      Array.isArray(figure) ? element("div", this.markup(figure)).firstChild : this.stills[figure].cloneNode(true),
    );
    // A narrow screen has room to keep one picture in view. The others follow the words, with the cards.
    const kept = this.isWide ? figures.length : 1;
    this.stage.replaceChildren(...figures.slice(0, kept));
    this.stage.style.setProperty("--rows", Math.max(1, figures.length));
    this.guesses.findLast((guess) => guess.asked <= this.press)?.draw(this.stage, figures, this.press);
    this.extras.innerHTML = this.markup(cards);
    this.extras.append(...figures.slice(kept));

    const beats = this.blocks.filter((block) => block.matches(".beat"));
    const newest = beats.findLast((beat) => dueAt(beat) <= this.press);
    newest.after(this.extras);
    for (const beat of beats) {
      beat.classList.toggle("ahead", dueAt(beat) > this.press);
      beat.classList.toggle("newest", beat === newest && beats.length > 1);
    }
    for (const prompt of this.prompts) prompt.classList.toggle("past", dueAt(prompt) < this.press);
    for (const { node } of this.changing) {
      node.innerHTML = this.pieces[this.texts[node.dataset.text][this.press]];
    }
  }

  // Paper has the document's own pictures, so it takes the numbers that go with them.
  unfoldForPrint() {
    this.wereOpen = this.folds.map((fold) => fold.open);
    for (const fold of this.folds) fold.open = true;
    for (const { node, printed } of this.changing) node.innerHTML = printed;
  }

  foldAfterPrint() {
    this.folds.forEach((fold, place) => (fold.open = this.wereOpen[place]));
    this.draw();
  }

  markup(numbers) {
    return numbers.map((number) => this.pieces[number]).join("");
  }
}

function dueAt(block) {
  return Number(block.dataset.from);
}
