"""The engine speaks English. The window translates its reasons, and the texts that are marked here."""


def translatable(text: str) -> str:
    """Marks English for the catalogue. It is translated when it is shown."""
    return text
