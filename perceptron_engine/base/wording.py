"""Marks the engine's English texts, so that the window can translate them."""


def translatable(text: str) -> str:
    """Marks English for the catalogue. It is translated when it is shown."""
    return text
