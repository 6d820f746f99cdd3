"""Finds every English text that the window can show. Run it to update the .po files from the source."""

import ast
import importlib
import pkgutil
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

import perceptron_app
import perceptron_engine
from perceptron_app.i18n import LANGUAGES
from perceptron_engine.base.reasons import Reason
from perceptron_resources import catalogue_path

APP = Path(perceptron_app.__file__).parent
ENGINE = Path(perceptron_engine.__file__).parent
MARKERS = ("tr", "tr_count", "translatable", "translate", "_translate")

# Babel's own header holds dates, which would conflict in every merge.
HEADER = """\
msgid ""
msgstr ""
"Language: {catalogue.locale_identifier}\\n"
"Plural-Forms: {catalogue.plural_forms}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""


def marked_texts(sources):
    """Reads the syntax tree, since Babel's own reader misses calls inside f-strings on Python 3.11."""
    texts = Catalog()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
        if name not in MARKERS:
            continue
        match name, node.args:
            case "tr_count", [ast.Constant(str(singular)), ast.Constant(str(plural)), *_]:
                texts.add((singular, plural))
            case "tr", [ast.Constant(str(text)), ast.Constant(str(context))]:
                texts.add(text, context=context)
            case _, [ast.Constant(str(text))]:
                texts.add(text)
    return texts


def reason_texts():
    for package in (perceptron_engine, perceptron_app):
        for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    # The command line speaks English only.
    return [
        reason.value for kind in Reason.__subclasses__() if ".cli" not in kind.__module__ for reason in kind
    ]


def english_texts():
    texts = marked_texts(path.read_text("utf-8") for folder in (APP, ENGINE) for path in folder.rglob("*.py"))
    for text in reason_texts():
        texts.add(text)
    return texts


def forms(text):
    """An entry's English or translation as a tuple, whether or not it has a plural."""
    return tuple(text) if isinstance(text, tuple | list) else (text,)


def read_catalogue(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(path, texts):
    """The catalogue at `path`, with an empty entry for each new text and without the unused ones."""
    catalogue = read_catalogue(path)
    catalogue.update(texts, no_fuzzy_matching=True)
    return catalogue


def catalogue_text(catalogue):
    """Sorted, unwrapped and without line numbers, so that separate changes merge."""
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes "5% of" for a %-format.
    entries = BytesIO()
    write_po(entries, catalogue, width=0, omit_header=True, sort_output=True, ignore_obsolete=True)
    return HEADER.format(catalogue=catalogue) + entries.getvalue().decode().rstrip() + "\n"


def untranslated(catalogue):
    return [entry for entry in catalogue if entry.id and (entry.fuzzy or not all(forms(entry.string)))]


if __name__ == "__main__":
    for language in LANGUAGES:
        if language != "en":
            path = catalogue_path(language)
            catalogue = updated(path, english_texts())
            path.write_text(catalogue_text(catalogue), "utf-8", newline="\n")
            print(f"{path.name}: {len(untranslated(catalogue))} of {len(catalogue)} left to translate")
