"""Users' text on its way to a terminal."""


def plain(text: str) -> str:
    """The text with control characters spelled out, so that a name cannot send an escape code."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
