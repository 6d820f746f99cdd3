"use strict";
// The student's place and score, counted as in perceptron_engine/document/practice.py. A step is one question.

class Attempt {
  visit = 0;
  question = 0;
  typed = [];
  // The last wrong answer to this question: what `faultIn` found, and whether one came before it.
  fault = null;
  isShown = false;
  isPraised = false;
  isFinished = false;
  steps = 0;
  right = 0;
  skipped = 0;
  errors = {};

  // Each exercise has its own record, which is named after the page's content.
  static #key = `perceptron-lab-${part("record").dataset.hash}`;

  // The record's text as this tab last read or wrote it.
  static #seen = null;

  // A browser may forbid storage, and then the work lasts as long as the page is open.
  static #stored() {
    try {
      return localStorage.getItem(Attempt.#key);
    } catch {
      return null;
    }
  }

  static get isChangedElsewhere() {
    return ![null, Attempt.#seen].includes(Attempt.#stored());
  }

  // A record that does not fit these questions is dropped.
  static restored(visits, hints) {
    Attempt.#seen = Attempt.#stored();
    try {
      const attempt = Object.assign(new Attempt(), JSON.parse(Attempt.#seen));
      return attempt.#fits(visits, hints) ? attempt : new Attempt();
    } catch {
      return new Attempt();
    }
  }

  #fits(visits, hints) {
    const counts = [this.visit, this.question, this.steps, this.right, this.skipped, ...Object.values(this.errors)];
    const isAtTheEnd = this.visit === visits.length && this.isFinished;
    return (
      counts.every(Number.isInteger) &&
      (isAtTheEnd || this.question in visits[this.visit].questions) &&
      Array.isArray(this.typed) &&
      (!this.fault || this.fault.hint in hints) &&
      Object.keys(this.errors).every((kind) => hints.some((hint) => hint.kind === kind))
    );
  }

  // Whether the browser keeps work. It never writes over what another tab has kept.
  keep() {
    const text = JSON.stringify(this);
    // Writing back what it has just read could undo a newer write that is still on its way here.
    if (text === Attempt.#seen || Attempt.isChangedElsewhere) return true;
    try {
      localStorage.setItem(Attempt.#key, text);
      Attempt.#seen = text;
      return true;
    } catch {
      return false;
    }
  }

  countRight() {
    if (this.fault) return;
    this.steps += 1;
    this.right += 1;
  }

  countWrong(fault, kind) {
    if (!this.fault) {
      this.steps += 1;
      this.errors[kind] = (this.errors[kind] ?? 0) + 1;
    }
    this.fault = { ...fault, isAgain: Boolean(this.fault) };
    this.isPraised = false;
  }

  countSkip() {
    if (!this.fault) this.steps += 1;
    this.skipped += 1;
    this.isShown = true;
  }

  moveOn(visits) {
    Object.assign(this, { typed: [], fault: null, isPraised: !this.isShown, isShown: false });
    this.question += 1;
    if (this.question === visits[this.visit].questions.length) {
      this.question = 0;
      this.visit += 1;
      this.isFinished = this.visit === visits.length;
    }
  }
}
