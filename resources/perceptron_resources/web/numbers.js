"use strict";
// Exact numbers from typed text, as perceptron_engine/base/numerals.py reads them.
// tests/typed_numbers.json holds the cases on which the two must agree.

class Unreadable extends Error {
  // `reason` names a member of NumberReason.
  constructor(reason, text) {
    super(reason);
    this.reason = reason;
    this.text = [...text].slice(0, 40).join("");
  }
}

class Fraction {
  constructor(top, bottom = 1n) {
    let [common, rest] = [bottom, top < 0n ? -top : top];
    while (rest) [common, rest] = [rest, common % rest];
    this.top = top / common;
    this.bottom = bottom / common;
  }

  // From "-3" or "2/9".
  static of(text) {
    return new Fraction(...text.split("/").map(BigInt));
  }

  plus(other) {
    return new Fraction(this.top * other.bottom + other.top * this.bottom, this.bottom * other.bottom);
  }

  negated() {
    return new Fraction(-this.top, this.bottom);
  }

  size() {
    return this.top < 0n ? this.negated() : this;
  }

  isBelow(other) {
    return this.top * other.bottom < other.top * this.bottom;
  }

  toString() {
    return this.bottom === 1n ? `${this.top}` : `${this.top}/${this.bottom}`;
  }
}

const { parseNumber, parseNumbers } = (() => {
  const LARGEST = new Fraction(10n ** 50n);
  const LONGEST_TYPED = 200;
  const RATIO = /^[+-]?\d+\/0*[1-9]\d*$/;
  const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,3}))?$/;
  const DECIMAL_COMMA = /^[+-]?(0,\d+|\d+,(\d{1,2}|\d{4,}))$/;
  const MIXED_NUMBER = /^([+-]?)(?:(\d*)([¼-¾⅐-⅞])|(\d+) +(\d+\/0*[1-9]\d*))$/;
  const POWER_OF_TEN = /^([+-]?)(?:([\d.]+) *[×*] *)?10([⁺⁻]?[⁰¹²³⁴-⁹]+)$/;
  const UNCLEAR_COMMA = /(?<![\d.])\d+,0\d+/;
  const BETWEEN_ROWS = /[)\]]\s*[,;]?\s*[(\[]/;
  const TRANSPOSE = /(?<=[)\]])\s*(\^\s*)?([T⊤'’‘′]|\{\s*(T|\\top)\s*\}|\\top)/gi;

  const normalised = (text) => text.normalize("NFKC").replace(/[−–—‐‑‒]/g, "-").replaceAll("⁄", "/");
  const plainCharacters = (text) => text.replace(/[^\p{No}⁺⁻]/gu, normalised).trim();
  const typedMarks = (text) => text.replaceAll("。", ".").replace(/[【〔]/g, "[").replace(/[】〕]/g, "]");
  const tightened = (text) => typedMarks(plainCharacters(text)).replace(/(?<=[-+/×])\s+|\s+(?=[/×])/g, "");

  function valueOf(plain) {
    const mixed = plain.match(MIXED_NUMBER);
    if (mixed) {
      const size = Fraction.of(mixed[2] || mixed[4] || "0").plus(Fraction.of(normalised(mixed[3] || mixed[5])));
      return mixed[1] === "-" ? size.negated() : size;
    }
    const power = plain.match(POWER_OF_TEN);
    if (power) plain = `${power[1]}${power[2] || 1}e${normalised(power[3])}`;
    if (DECIMAL_COMMA.test(plain)) plain = plain.replace(",", ".");
    if (RATIO.test(plain)) return Fraction.of(plain);
    const decimal = plain.match(DECIMAL);
    if (!decimal) return null;
    const [, sign, whole, places = "", exponent = "0"] = decimal;
    const digits = BigInt(sign + whole + places);
    const shift = BigInt(exponent) - BigInt(places.length);
    return shift < 0n ? new Fraction(digits, 10n ** -shift) : new Fraction(digits * 10n ** shift);
  }

  function parseNumber(text) {
    const plain = tightened(text);
    const value = plain.length <= LONGEST_TYPED ? valueOf(plain) : null;
    if (!value) throw new Unreadable("NOT_A_NUMBER", text.trim());
    if (LARGEST.isBelow(value.size())) throw new Unreadable("TOO_LARGE", plain);
    return value;
  }

  function splitList(text) {
    const plain = tightened(text).replace(TRANSPOSE, "").replace(/^[()[\] ]+|[()[\] ]+$/g, "");
    const rows = plain.split(BETWEEN_ROWS);
    if (rows.length > 1) return rows.flatMap(splitList);
    if (plain.includes(";")) return plain.split(/;|, /).filter((item) => item.trim());
    const unclear = plain.match(UNCLEAR_COMMA);
    if (unclear) throw new Unreadable("UNCLEAR_COMMA", unclear[0]);
    const parts = plain.split(/[,、]/).map((part) => part.trim());
    const items = (part) => (parts.length > 1 && MIXED_NUMBER.test(part) ? [part] : part.split(/\s+/));
    return parts.filter(Boolean).flatMap(items);
  }

  return { parseNumber, parseNumbers: (text) => splitList(text).map(parseNumber) };
})();
