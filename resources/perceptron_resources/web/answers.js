"use strict";
// Reads a typed answer and looks it up among the recorded ones, as perceptron_engine/teaching/questions.py does.

const { readField, faultIn } = (() => {
  const NO_POINTS = ["0", "-", "none", "无", "没有"];

  // It may stand in brackets, as a vector of one does.
  function oneNumber(text) {
    try {
      return [parseNumber(text)];
    } catch (refusal) {
      const values = parseNumbers(text);
      if (values.length !== 1) throw refusal;
      return values;
    }
  }

  function pointNumbers(text, count) {
    const plain = text.normalize("NFKC").trim().toLowerCase();
    if (NO_POINTS.includes(plain)) return [];
    const items = plain.split(/[xp#_^,;、(){}[\]\s]/).filter(Boolean);
    if (!items.length || !items.every((item) => /^[1-9]\d*$/.test(item) && Number(item) <= count)) {
      throw new Unreadable("MISFIT", text);
    }
    return [...new Set(items)].sort((one, other) => one - other).map(Fraction.of);
  }

  const numbersOf = (field) => field.answer.split(" ").filter(Boolean).map(Fraction.of);

  // The reason MISFIT stands for the field's own message.
  function readField(question, place, text) {
    if (question.points) return pointNumbers(text, question.points);
    const count = numbersOf(question.fields[place]).length;
    const values = count === 1 ? oneNumber(text) : parseNumbers(text);
    if (values.length !== count) throw new Unreadable("MISFIT", text);
    return values;
  }

  // Whether `given` is a decimal that stops short of `exact`.
  function isRoundingOf(given, exact) {
    let scale = 10n;
    while (scale < 10n ** 19n && scale % given.bottom) scale *= 10n;
    if (scale % given.bottom || given.bottom === 1n || scale % exact.bottom === 0n) return false;
    const gap = given.plus(exact.negated()).size();
    return gap.isBelow(new Fraction(1n, scale)) || gap.isBelow(new Fraction(exact.top, 1000n * exact.bottom).size());
  }

  // Null if the answer is right. Otherwise the first wrong field, its first wrong entry, and the number of its hint.
  function faultIn(question, answer, roundedHint) {
    const texts = answer.map((values) => values.join(" "));
    const place = question.fields.findIndex((field, each) => field.answer !== texts[each]);
    if (place < 0) return null;
    const field = question.fields[place];
    const exact = numbersOf(field);
    const isNear = (value, each) => `${value}` === `${exact[each]}` || isRoundingOf(value, exact[each]);
    const entry = answer[place].findIndex((value, each) => `${value}` !== `${exact[each]}`);
    if (answer[place].length === exact.length && answer[place].every(isNear)) return { place, entry, hint: roundedHint };
    return { place, entry, hint: question.slips[texts.join("|")] ?? field.slips[texts[place]] ?? field.otherwise };
  }

  return { readField, faultIn };
})();
