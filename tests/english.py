"""Finds every English text that the window can show."""

import ast
import importlib
import pkgutil
from pathlib import Path

import perceptron_app
import perceptron_engine
from perceptron_engine.base.reasons import Reason

APP = Path(perceptron_app.__file__).parent
ENGINE = Path(perceptron_engine.__file__).parent


def marked_texts():
    for path in (*sorted(APP.rglob("*.py")), ENGINE / "runs" / "weight_log.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
            if name in ("tr", "translatable", "translate", "_translate") and isinstance(
                node.args[0], ast.Constant
            ):
                yield node.args[0].value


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
    return list(dict.fromkeys([*marked_texts(), *reason_texts()]))
