"""Where each key and value stands in the text of a valid JSON or TOML file."""

import json
import re
from dataclasses import dataclass, field

import tomli

KeyPath = tuple[str | int, ...]

COMMENT = r"(?:#|//)[^\r\n]*+|/\*[\s\S]*?\*/"
_STRING = "|".join(
    (r'"""(?:[^\\]|\\[\s\S])*?"{3,5}', r"'''[\s\S]*?'{3,5}", r'"(?:[^"\\]++|\\.)*+"', r"'[^']*+'")
)
_GAP = re.compile(rf"(?:\s++|{COMMENT})*+")
_KEY = re.compile(rf"{_STRING}|[\w-]++")
_SCALAR = re.compile(rf"{_STRING}|[\w+.:-]++(?: \d[\w+.:-]*+)?")  # a TOML date may have a space in it
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|({COMMENT})")


@dataclass(eq=False)
class Span:
    """A key with its value, an item of a list, or a TOML section, of which it covers only the header."""

    path: KeyPath
    parent: "Span | None"
    start: int
    value: int  # where the value starts
    end: int = 0
    comma: int | None = None  # where the comma after it stands
    is_section: bool = False
    children: list["Span"] = field(default_factory=list)


def spans_in(text: str, is_json: bool) -> list[Span]:
    """In the order of the text. The first is the whole file's."""
    scanner = _Scanner(text, is_json)
    if is_json:
        scanner.read_value((), None, scanner.at)
    else:
        scanner.read_sections()
    return scanner.spans


def split_comments(text: str) -> tuple[str, list[str]]:
    """The text without its comments, and the comments."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "" if found[1] else found[0], text)
    return bare, [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


class _Scanner:
    def __init__(self, text: str, is_json: bool) -> None:
        self.text, self.is_json, self.at = text, is_json, 0
        self.spans: list[Span] = []
        self._take(_GAP)

    def read_sections(self) -> None:
        self.spans.append(section := Span((), None, 0, 0, is_section=True))
        last_index: dict[KeyPath, int] = {}  # of each array of tables
        while self.at < len(self.text):
            start = self.at
            if self.text[start] != "[":
                self._read_entry(section)
                continue
            brackets = 2 if self.text.startswith("[[", start) else 1
            self._skip(brackets)
            path: KeyPath = ()
            for key in self._keys():
                path = (*path, last_index[path], key) if path in last_index else (*path, key)
            if brackets == 2:
                last_index[path] = last_index.get(path, -1) + 1
                path = (*path, last_index[path])
            self.spans.append(section := Span(path, None, start, start, self.at + brackets, is_section=True))
            self._skip(brackets)

    def read_value(self, path: KeyPath, parent: Span | None, start: int) -> None:
        self.spans.append(span := Span(path, parent, start, self.at))
        if parent:
            parent.children.append(span)
        if (opening := self.text[self.at]) in "[{":
            self._skip(1)
            while self.text[self.at] not in "]}":
                if opening == "{":
                    self._read_entry(span)
                else:
                    self.read_value((*path, len(span.children)), span, self.at)
                if self.text[self.at] == ",":
                    span.children[-1].comma = self.at
                    self._skip(1)
            self.at += 1
        else:
            self._take(_SCALAR)
        span.end = self.at
        self._take(_GAP)

    def _read_entry(self, parent: Span) -> None:
        start, keys = self.at, self._keys()
        self._skip(1)
        self.read_value((*parent.path, *keys), parent, start)

    def _keys(self) -> list[str]:
        """The parts of a dotted key."""
        key = self._take(_KEY)
        if key[0] in "\"'":
            key = json.loads(key) if self.is_json else tomli.loads(f"key = {key}")["key"]
        self._take(_GAP)
        if self.text[self.at] != ".":
            return [key]
        self._skip(1)
        return [key, *self._keys()]

    def _skip(self, count: int) -> None:
        self.at += count
        self._take(_GAP)

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        assert found, "the text has been read as a file, so it is valid"
        self.at = found.end()
        return found[0]
