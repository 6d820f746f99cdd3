"use strict";
// Asks the recorded questions. Every number, hint and worked step comes from the record.
(async () => {
  const { pieces, visits, end, rows, hints, rounded, words } = await readRecord();
  const markup = (numbers) => numbers.map((number) => pieces[number]).join("");
  const filled = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const inputs = () => [...part("fields").querySelectorAll("input")];
  let attempt = Attempt.restored(visits, hints);
  // The visit that the student has gone back to look at, or null.
  let reviewed = null;
  let asksToErase = false;
  let lastInput = null;

  function openQuestion() {
    if (attempt.isFinished || attempt.isShown || reviewed !== null) return null;
    return visits[attempt.visit].questions[attempt.question];
  }

  function tally() {
    const text = filled(words.tally, attempt);
    return attempt.skipped ? `${text} · ${filled(words.skipped, { count: attempt.skipped })}` : text;
  }

  function resultCard() {
    const counts = Object.entries(attempt.errors)
      .sort((one, other) => other[1] - one[1])
      .map(([kind, count]) => `<nobr>${kind} <b>${count}</b></nobr>`)
      .join(" · ");
    const score = `<p><b>${tally()}</b></p><p>${counts ? filled(words.errors, { counts }) : words.noErrors}</p>`;
    if (attempt.visit < visits.length) return filled(words.stopped, { number: attempt.visit + 1 }) + score;
    return `${words.finished}${score}<hr>${markup(end.card)}`;
  }

  function card() {
    if (reviewed !== null) return markup(visits[reviewed].review);
    if (attempt.isFinished) return resultCard();
    const question = visits[attempt.visit].questions[attempt.question];
    return markup(attempt.isShown ? question.worked : question.card);
  }

  function fieldFor(field, place) {
    const label = element("label", field.label && `<span>${field.label}</span>`);
    const input = label.appendChild(element("input", ""));
    Object.assign(input, { value: attempt.typed[place] ?? "", placeholder: field.placeholder, maxLength: 2000 });
    Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    if (hasKeypad) input.inputMode = "none";
    if (!field.label) input.setAttribute("aria-label", words.points);
    label.classList.toggle("several", field.placeholder !== "");
    return label;
  }

  function buttonFor([value, name]) {
    const button = Object.assign(element("button", ""), { textContent: name, value });
    button.addEventListener("click", () => judge([[Fraction.of(value)]]));
    return button;
  }

  function erasingButtons() {
    return ["erase", "cancel"].map((name) => {
      const button = Object.assign(element("button", ""), { textContent: words[name], value: name });
      button.addEventListener("click", () => make(name));
      return button;
    });
  }

  // `wrong` is the field or button to mark.
  function remark(text, wrong = null, isPraise = false) {
    part("remark").textContent = text;
    part("remark").classList.toggle("praise", isPraise);
    for (const each of part("work").querySelectorAll("input, button")) {
      each.setAttribute("aria-invalid", each === wrong);
    }
  }

  function showRemark() {
    const { fault } = attempt;
    if (!openQuestion()) {
      remark(asksToErase ? words.askToErase : "");
    } else if (fault) {
      const chosen = [...part("choices").children].find((button) => button.value === fault.value);
      const named = fault.isAgain && openQuestion().fields[fault.place]?.entries[fault.entry];
      remark([named, hints[fault.hint].text].filter(Boolean).join(" "), chosen ?? inputs()[fault.place]);
    } else {
      remark(attempt.isPraised ? `✓ ${words.praise}` : "", null, true);
    }
  }

  function showScore() {
    const isKept = attempt.keep();
    part("tally").textContent = attempt.steps && !attempt.isFinished ? tally() : "";
    part("notice").textContent = isKept ? words.notice : `${words.notice} ${words.notKept}`;
    part("notice").hidden = attempt.steps > 0 && !attempt.isFinished;
    part("finish").hidden = attempt.isFinished || reviewed !== null;
    part("finish").disabled = attempt.steps === 0;
  }

  // The table holds the updates of the visits that are over.
  function showProgress() {
    const place = visits[attempt.visit]?.place;
    part("rows").innerHTML = (place ? rows.slice(0, place.updates + 1) : rows).join("");
    part("place").hidden = !place;
    if (!place) return;
    part("epoch").textContent = place.text;
    part("share").hidden = place.share === null;
    part("share").value = place.share;
  }

  // A table that is too wide wraps if it lists equations, and shrinks a little if it has columns.
  function fitTables() {
    for (const table of part("card").querySelectorAll("table")) {
      table.classList.remove("wrapped");
      table.style.fontSize = "";
      const share = part("card").firstElementChild.clientWidth / table.offsetWidth;
      if (share >= 1) continue;
      if (table.rows[0].textContent.includes("=")) table.classList.add("wrapped");
      else table.style.fontSize = `${Math.max(0.7, 0.98 * share)}em`;
    }
  }

  // The pane gives way to the question, and the question to `target`, which takes the focus.
  function bringIntoView(target) {
    // A frame leaves the page around it alone until the student turns to it.
    if (window !== top && !document.hasFocus()) return;
    target?.focus({ preventScroll: true });
    for (const each of [part("card"), part("answer"), target]) each?.scrollIntoView({ block: "nearest" });
  }

  // Choices take the focus as a group, so that Enter picks none and Tab reaches the first.
  function placeToAnswer() {
    if (part("choices").children.length) return part("choices");
    return inputs().find((input) => !input.value) ?? inputs()[attempt.fault?.place ?? 0] ?? part("card");
  }

  function show() {
    const question = openQuestion();
    const fields = question && question.choices.length === 0 ? question.fields : [];
    part("picture").innerHTML = markup((visits[reviewed ?? attempt.visit] ?? end).picture);
    part("card").innerHTML = card();
    part("card").scrollTop = 0;
    fitTables();
    part("fields").replaceChildren(...fields.map(fieldFor));
    part("choices").replaceChildren(...(asksToErase ? erasingButtons() : (question?.choices ?? []).map(buttonFor)));
    part("check").hidden = fields.length === 0;
    part("keypad").hidden = fields.length === 0 || !hasKeypad;
    part("skip").hidden = !question;
    part("go-on").hidden = Boolean(question) || (reviewed === null && attempt.visit === visits.length);
    part("again").hidden = !attempt.isFinished || reviewed !== null;
    part("back").disabled = (reviewed ?? attempt.visit) === 0;
    showRemark();
    showScore();
    showProgress();
    showLastRow();
    bringIntoView(placeToAnswer());
  }

  function judge(answer) {
    const fault = faultIn(openQuestion(), answer, rounded);
    if (!fault) {
      attempt.countRight();
      attempt.moveOn(visits);
      show();
      return;
    }
    attempt.countWrong({ ...fault, value: `${answer[0]}` }, hints[fault.hint].kind);
    showRemark();
    showScore();
    bringIntoView(inputs()[fault.place]);
    inputs()[fault.place]?.select();
  }

  // Goes to the next empty field, or else has the answer judged. What cannot be read is no try.
  function check() {
    const question = openQuestion();
    const answer = [];
    for (const [place, input] of inputs().entries()) {
      if (!input.value.trim()) return bringIntoView(input);
      try {
        answer.push(readField(question, place, input.value));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        const isMisfit = error.reason === "MISFIT";
        remark(isMisfit ? question.fields[place].misfit : filled(words.unreadable[error.reason], error), input);
        return bringIntoView(input);
      }
    }
    return judge(answer);
  }

  function goOn() {
    if (reviewed !== null) reviewed = null;
    else if (attempt.isFinished) attempt.isFinished = false;
    else attempt.moveOn(visits);
  }

  const moves = {
    "go-on": goOn,
    skip: () => attempt.countSkip(),
    back: () => (reviewed = (reviewed ?? attempt.visit) - 1),
    finish: () => Object.assign(attempt, { isFinished: true, isPraised: false }),
    again: () => (asksToErase = true),
    erase: () => (attempt = new Attempt()),
    cancel: () => {},
  };

  function make(move) {
    asksToErase = false;
    moves[move]();
    show();
  }

  // Shows what another tab has done, and tells whether there was anything.
  function catchUp() {
    if (!Attempt.isChangedElsewhere) return false;
    attempt = Attempt.restored(visits, hints);
    reviewed = null;
    asksToErase = false;
    show();
    return true;
  }

  function screen() {
    const { visit, question, isShown, isFinished } = attempt;
    return String([visit, question, isShown, isFinished, reviewed, asksToErase]);
  }

  ignoreRepeats(screen, part("back"));
  for (const type of ["storage", "pageshow", "visibilitychange"]) addEventListener(type, catchUp);
  // A tab that slept may not have been told. The press was then meant for a question that has gone.
  for (const type of ["keydown", "click", "beforeinput"]) {
    addEventListener(type, (event) => catchUp() && swallow(event), true);
  }

  for (const id of ["go-on", "skip", "back", "finish", "again"]) part(id).addEventListener("click", () => make(id));
  part("check").addEventListener("click", check);

  part("fields").addEventListener("focusin", (event) => (lastInput = event.target));
  part("fields").addEventListener("input", (event) => {
    event.target.setAttribute("aria-invalid", false);
    attempt.typed = inputs().map((input) => input.value);
    attempt.keep();
  });
  connectKeypad(part("keypad"), () => lastInput);
  connectPane();

  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing || event.repeat) return;
    const isEnter = event.key === "Enter" && !event.target.matches("button");
    const choice = openQuestion()?.keys.indexOf(event.key.toUpperCase()) ?? -1;
    let button = part("choices").children[choice];
    if (isEnter) button = [part("check"), part("go-on")].find((each) => !each.hidden);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
  addEventListener("resize", () => {
    fitTables();
    bringIntoView(inputs().find((input) => input === lastInput));
  });
  document.body.className = "practice";
  part("controls").hidden = false;
  show();
})();
