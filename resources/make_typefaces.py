"""Makes the files in `perceptron_resources/typefaces`: `python resources/make_typefaces.py SOURCES`.

It needs `fonttools[woff]`. SOURCES is a folder with the fonts that `typefaces/LICENCE.txt` lists.
Each face gets the same characters and line height, digits of one width, and no ligatures or hinting.
The families are renamed, so that an installed Inter of another version never takes their place.
The serif has the letters, signs and spacing of STIX Two Math, in which `text.formulas` outlines LaTeX.
"""

import re
import sys
import unicodedata
from pathlib import Path
from typing import NamedTuple

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.transform import Identity, Transform
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._g_l_y_f import Glyph
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

FOLDER = Path(__file__).parent / "perceptron_resources/typefaces"


def between(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


SIGNS = (
    "ŵŷ\u0302\u0304‐‑‒–—‖‘’“”•…′″‹›⁄€№ᵀᵖᵢⱼₒₖₙ⁰⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿ₀₁₂₃₄₅₆₇₈₉₊₋⅓⅔⅛⅜⅝⅞\u2009\u202f"
    "←↑→↓↔⇄⇒⇔∀∂∃∇∈∉∏∑−∓∗∙√∝∞∥∧∨∩∪∫∼≈≠≡≤≥⊂⊕⊤⊥⋅⋮⋯⌈⌉⌊⌋⟨⟩ℓℝ⌫⌘⌥⇧⌃"
    "━┅╍■□▲△▶▷▼▽▾◀◁◆◇○●◯★☆✓✕✖✗✚✛"
)
OWN_CHARACTERS = between(" ", "~") + between("\xa0", "ÿ") + between("Α", "Ρ") + between("Σ", "ω") + SIGNS
"""What the product itself writes. Web pages carry only these."""
OTHER_LETTERS = between("Ā", "ſ") + "ƠơƯưȘșȚț" + between("Ǎ", "ǜ") + between("Ά", "ώ") + between("Ѐ", "џ")
OTHER_LETTERS += "Ґґ" + between("Ạ", "ỹ") + between("\u0300", "\u030c")
"""For people's names and their own words."""
ASCENT, DESCENT = 0.96, 0.24
STYLES = ("Regular", "Bold", "Italic", "BoldItalic")


class Family(NamedTuple):
    name: str
    source: str
    styles: tuple[str, ...] = STYLES
    enlargement: float = 1
    bold: str = "Bold"
    """The source's name for the weight that serves as bold."""
    is_maths: bool = False


FAMILIES = (
    Family("Perceptron Sans", "Inter-{}.ttf", bold="SemiBold"),
    # Enlarged to stand level with the words, as `text.typeset` enlarges the formulas.
    Family("Perceptron Serif", "STIXTwoText-{}.otf", enlargement=1.08, is_maths=True),
    Family("Perceptron Mono", "SourceCodePro-{}.ttf", ("Regular",)),
)
DONORS = ("STIXTwoMath-Regular.otf", "Inter-Regular.ttf")
"""A face takes a sign that it lacks from the first of these that has it."""

Polygon = list[tuple[float, float]]
Shape = tuple[Glyph, int]
"""An outline and its advance."""


def dashes(count: int, share: float) -> list[Polygon]:
    """A sample of a line, one em long."""
    ends = [((place + 0.5 - share / 2) / count, (place + 0.5 + share / 2) / count) for place in range(count)]
    return [[(left, 0.26), (left, 0.42), (right, 0.42), (right, 0.26)] for left, right in ends]


def cross(half_width: float, is_turned: bool = False, is_hollow: bool = False) -> list[Polygon]:
    def outline(half: float, reach: float) -> Polygon:
        arm = [complex(half, half), complex(reach, half), complex(reach, -half)]
        turn = (1 + 1j) / 2**0.5 if is_turned else 1
        corners = [0.43 + 0.34j + corner * turn * (-1j) ** quarter for quarter in range(4) for corner in arm]
        return [(corner.real, corner.imag) for corner in corners]

    hole = [outline(half_width - 0.06, 0.32)[::-1]] if is_hollow else []
    return [outline(half_width, 0.38), *hole]


DRAWN = {
    "━": dashes(1, 1),
    "╍": dashes(2, 0.7),
    "┅": dashes(3, 0.55),
    "✚": cross(0.12),
    "✖": cross(0.12, is_turned=True),
    "✛": cross(0.13, is_hollow=True),
    "✕": cross(0.04, is_turned=True),
    "✗": cross(0.07, is_turned=True),  # Inter's looks like a times sign.
    "▾": [[(0.03, 0.48), (0.47, 0.48), (0.25, 0.1)]],
}
"""The signs that no source has in a fitting form, in ems. Each has equal room on its two sides."""
SCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿᵀᵖ₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₒₖₙ"
SCRIPT_SIZE, RAISED, LOWERED = 0.7, 0.36, -0.21
SIGN_SPACE, RELATION_SPACE, COMMA_SPACE = 222, 278, 200
"""In thousandths of the type size, as in TeX."""
J_TUCK = 80
"""The tail of a subscript j goes under the letter before it."""
PRODUCTS, RELATIONS = "×·", "=≈≠<>≤≥←→⇒∈"


def copied(font: TTFont, name: str, transform: Transform = Identity) -> Shape:
    glyphs = font.getGlyphSet()
    outline, pen = DecomposingRecordingPen(glyphs), TTGlyphPen(None)
    glyphs[name].draw(outline)
    outline.replay(TransformPen(Cu2QuPen(pen, 1, reverse_direction="CFF " in font), transform))
    return pen.glyph(dropImpliedOnCurves=True), round(glyphs[name].width * transform.xx)


def drawn(polygons: list[Polygon], em: int) -> Shape:
    pen = TTGlyphPen(None)
    for polygon in polygons:
        first, *others = ((round(x * em), round(y * em)) for x, y in polygon)
        pen.moveTo(first)
        for corner in others:
            pen.lineTo(corner)
        pen.closePath()
    across = [x for polygon in polygons for x, _ in polygon]
    return pen.glyph(), round((min(across) + max(across)) * em)


def supplied(character: str, font: TTFont, donors: list[TTFont], em: int) -> Shape:
    """A character that `font` lacks."""
    if character in DRAWN:
        return drawn(DRAWN[character], em)
    kind, _, letter = unicodedata.decomposition(character).partition(" ")
    if kind in ("<sub>", "<super>") and int(letter, 16) in font.getBestCmap():
        rise = -0.16 if kind == "<sub>" else 0.33
        return copied(font, font.getBestCmap()[int(letter, 16)], Transform(0.7, 0, 0, 0.7, 0, rise * em))
    donor = next(donor for donor in donors if ord(character) in donor.getBestCmap())
    return copied(donor, donor.getBestCmap()[ord(character)], Identity.scale(em / donor["head"].unitsPerEm))


def maths_name(character: str, style: str, maths: TTFont) -> str | None:
    """Of the glyph that a formula has for a character. Only letters slant.

    None where the text face's own glyph serves: its bold digits, unlike those for formulas, have one width.
    """
    found = re.fullmatch(r"(?:LATIN|GREEK) (\w+) LETTER (\w+)", unicodedata.name(character, ""))
    weight = "BOLD " if "Bold" in style else ""
    if character == "Σ":
        character = "∑"
    elif character == "h" and style == "Italic":
        character = "\N{PLANCK CONSTANT}"
    elif found and (look := weight + ("ITALIC " if "Italic" in style else "")):
        try:
            character = unicodedata.lookup(f"MATHEMATICAL {look}{found[1]} {found[2]}")
        except KeyError:
            return None
    elif weight or (character.isalpha() and not found):
        return None
    return maths.getBestCmap().get(ord(character))


def script(character: str, style: str, maths: TTFont) -> Shape:
    """A letter in a subscript is a variable, so it slants in every face."""
    kind, code = unicodedata.decomposition(character).split()
    base, slanted = chr(int(code, 16)), "BoldItalic" if "Bold" in style else "Italic"
    name = maths_name(base, slanted, maths) or maths.getBestCmap()[ord(base)]
    if f"{name}.ssty" in maths.getGlyphOrder():
        name += ".ssty"
    rise = (LOWERED if kind == "<sub>" else RAISED) * maths["head"].unitsPerEm
    tuck = J_TUCK if base == "j" else 0
    glyph, width = copied(maths, name, Transform(SCRIPT_SIZE, 0, 0, SCRIPT_SIZE, -tuck, rise))
    return glyph, width - tuck


def with_hat(letter: Shape, maths: TTFont) -> Shape:
    glyph, width = letter
    hat, hat_width = copied(maths, maths.getBestCmap()[ord("\N{MODIFIER LETTER CIRCUMFLEX ACCENT}")])
    pen = TTGlyphPen(None)
    glyph.draw(pen, None)
    hat.draw(TransformPen(pen, Identity.translate((width - hat_width) / 2 + 50, 0)), None)
    return pen.glyph(), width


def set_as_maths(shapes: dict[str, Shape], names: dict[int, str], style: str, maths: TTFont) -> None:
    for character in OWN_CHARACTERS:
        if character in SCRIPTS:
            shapes[names[ord(character)]] = script(character, style, maths)
        elif character in DRAWN or unicodedata.combining(character):
            continue
        elif name := maths_name(character, style, maths):
            shapes[names[ord(character)]] = copied(maths, name)
    for hatted, letter in ("ŵw", "ŷy"):
        shapes[names[ord(hatted)]] = with_hat(shapes[names[ord(letter)]], maths)
    for sign in PRODUCTS:
        glyph, width = shapes[names[ord(sign)]]
        glyph.coordinates.translate((SIGN_SPACE, 0))
        shapes[names[ord(sign)]] = glyph, width + 2 * SIGN_SPACE


def maths_kerning(names: dict[int, str], space_width: int) -> object:
    """A space beside a sign becomes as wide as TeX's. A product's sign brings its own room."""
    widths = dict.fromkeys(PRODUCTS, 0) | dict.fromkeys(RELATIONS, RELATION_SPACE)
    pairs = KernTable_format_0()
    pairs.coverage, pairs.kernTable = 1, {}
    for space in (names[ord(each)] for each in " \xa0"):
        pairs[names[ord(",")], space] = COMMA_SPACE - space_width
        for sign, width in widths.items():
            pairs[space, names[ord(sign)]] = pairs[names[ord(sign)], space] = width - space_width
    table = newTable("kern")
    table.version, table.kernTables = 0, [pairs]
    return table


def in_cell(shape: Shape, cell: int) -> Shape:
    """Centred, and shrunk if it is too wide."""
    glyph, width = shape
    scale = min(1, cell / width)
    glyph.coordinates.scale((scale, scale))
    glyph.coordinates.translate(((cell - scale * width) / 2, 0))
    glyph.coordinates.toInt()
    return glyph, cell


def use_tabular_digits(font: TTFont) -> None:
    """Inter's own digits differ in width, so a changing number would shake. It names the others "one.tf"."""
    for table in font["cmap"].tables:
        for digit in map(ord, "0123456789"):
            if (tabular := f"{table.cmap.get(digit)}.tf") in font.getGlyphOrder():
                table.cmap[digit] = tabular


def keep_only(font: TTFont, characters: str, features: tuple[str, ...] = ("kern", "mark")) -> None:
    cutter = subset.Subsetter(subset.Options(layout_features=features, legacy_kern=True, notdef_outline=True))
    cutter.populate(text=characters)
    cutter.subset(font)


def face(family: Family, style: str, sources: Path) -> TTFont:
    font = TTFont(sources / family.source.format(style.replace("Bold", family.bold)))
    donors = [TTFont(sources / name) for name in DONORS]
    notices = dict.fromkeys(each["name"].getDebugName(0) for each in (font, *donors))
    use_tabular_digits(font)
    characters = "".join(each for each in OWN_CHARACTERS + OTHER_LETTERS if each not in DRAWN)
    keep_only(font, characters, ("mark",) if family.is_maths else ("kern", "mark"))
    em, names = round(font["head"].unitsPerEm / family.enlargement), dict(font.getBestCmap())
    shapes = {name: copied(font, name) for name in font.getGlyphOrder()}
    for character in OWN_CHARACTERS:
        if ord(character) not in names:
            names[ord(character)] = f"added{ord(character):04X}"
            shapes[names[ord(character)]] = supplied(character, font, donors, em)
            if font["post"].isFixedPitch:
                shapes[names[ord(character)]] = in_cell(shapes[names[ord(character)]], shapes["space"][1])
    if family.is_maths:
        set_as_maths(shapes, names, style, donors[0])

    is_bold, is_italic = "Bold" in style, "Italic" in style
    ascent, descent, style_name = round(ASCENT * em), round(DESCENT * em), style.replace("dI", "d I")
    builder = FontBuilder(em)
    builder.updateHead(macStyle=is_bold | is_italic << 1, created=font["head"].created)
    builder.updateHead(modified=font["head"].modified)
    builder.setupGlyphOrder(list(shapes))
    builder.setupCharacterMap(names)
    builder.setupGlyf({name: glyph for name, (glyph, _) in shapes.items()})
    builder.setupHorizontalMetrics({name: (width, glyph.xMin) for name, (glyph, width) in shapes.items()})
    builder.setupHorizontalHeader(ascent=ascent, descent=-descent)
    builder.setupNameTable(
        {
            "copyright": "\n".join(notices),
            "familyName": family.name,
            "styleName": style_name,
            "uniqueFontIdentifier": f"{family.name} {style_name}",
            "fullName": f"{family.name} {style_name}",
            "version": "Version 1.000",
            "psName": f"{family.name.replace(' ', '')}-{style}",
            "licenseDescription": "Licensed under the SIL Open Font License, Version 1.1.",
        },
        mac=False,
    )
    own_measures = ["sxHeight", "sCapHeight", "yStrikeoutSize", "yStrikeoutPosition"]
    own_measures += ["ySubscriptYOffset", "ySuperscriptYOffset"]
    builder.setupOS2(
        version=4,
        fsType=0,
        usWeightClass=700 if is_bold else 400,  # Or a system would thicken the semi-bold itself.
        fsSelection=0x80 | (is_bold << 5 | is_italic or 0x40),
        sTypoAscender=ascent,
        sTypoDescender=-descent,
        usWinAscent=ascent,
        usWinDescent=descent,
        **{measure: getattr(font["OS/2"], measure) for measure in own_measures},
    )
    builder.font["OS/2"].recalcCodePageRanges(builder.font)
    own_measures = ["italicAngle", "underlinePosition", "underlineThickness", "isFixedPitch"]
    builder.setupPost(False, **{measure: getattr(font["post"], measure) for measure in own_measures})
    for table in ("GDEF", "GPOS"):
        builder.font[table] = font[table]
    if family.is_maths:
        builder.font["kern"] = maths_kerning(names, shapes["space"][1])
    return builder.font


def main(sources: Path) -> None:
    for family in FAMILIES:
        for style in family.styles:
            path = FOLDER / f"{family.name.replace(' ', '')}-{style}.ttf"
            face(family, style, sources).save(path)
            for_web = TTFont(path, recalcTimestamp=False)
            keep_only(for_web, OWN_CHARACTERS)
            for_web.flavor = "woff2"
            for_web.save(path.with_suffix(".woff2"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
