"""What the commands print is UTF-8 everywhere."""

import io
import sys


def print_in_utf8() -> None:
    """Windows pipes default to a code page without − or η."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
