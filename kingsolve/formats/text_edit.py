"""Changes the data in a JSON or TOML text, and keeps every other character."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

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


# Changing the data in a JSON or TOML text, and leaving every other character as it is.
#
# tomlkit does not do that: it regroups arrays of tables, and drops the comment of a key that is removed.


_LINE_END = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(rf"[ \t]*+(,?)(?:[ \t]++|(?>{COMMENT}))*+(?=[\r\n]|\Z)")


def edit_text(text: str, is_json: bool, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """The text, which holds ``old``, changed to hold ``new``. Every comment stays."""
    editor = _Editor(text, is_json)
    editor.change((), old, new)
    return editor.text


def toml_key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any) -> str:
    """Tables stay on their line, which tomli-w does not offer."""
    if isinstance(value, Mapping):
        entries = ", ".join(f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {entries} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    # A path may hold codes that JSON lets through, and that neither TOML nor a terminal should get.
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08X}" for char in text)


def _dotted(path: KeyPath) -> str:
    return ".".join(toml_key(key) for key in path if isinstance(key, str))


class _Editor:
    """Each edit scans the text anew, and splices from right to left so that its offsets hold."""

    def __init__(self, text: str, is_json: bool) -> None:
        self.text, self.is_json = text, is_json

    def change(self, path: KeyPath, old: Any, new: Any) -> None:
        if old == new:
            return
        if isinstance(old, list) and isinstance(new, list):
            old, new = dict(enumerate(old)), dict(enumerate(new))
        elif not (isinstance(old, Mapping) and isinstance(new, Mapping)):
            self._replace(path, new)
            return
        previous = path
        for key, value in new.items():
            if key in old:
                self.change((*path, key), old[key], value)
            else:
                self._insert((*path, key), value, previous)
            previous = (*path, key)
        for key in reversed([key for key in old if key not in new]):
            self._delete((*path, key))

    def _replace(self, path: KeyPath, value: Any) -> None:
        self._save_comments(self._under(path)[0])
        span, written = self._under(path)[0], self._value(value)
        if self.text[span.value] == "'" and re.fullmatch(r'"[^\\\']*"', written):
            written = f"'{value}'"
        self._splice(span.value, span.end, written)

    def _insert(self, path: KeyPath, value: Any, previous: KeyPath) -> None:
        """After the key ``previous``, if that stands in the same brackets or section."""
        spans, table = spans_in(self.text, self.is_json), path[:-1]
        host = max((span for span in spans if _starts(table, span.path)), key=lambda span: len(span.path))
        siblings = [span for span in host.children if _starts(span.path, table)]
        sections = [span for span in spans if span.is_section and _starts(span.path, table)]
        if sections and not siblings and host.path != table and isinstance(value, Mapping):
            header = f"[[{_dotted(path)}]]" if isinstance(path[-1], int) else f"[{_dotted(path)}]"
            lines = ["", header, *(self._entry((key,), item) for key, item in value.items())]
            self._add_lines((sections[-1], *sections[-1].children)[-1], lines)
            return
        entry = self._entry(path[len(host.path) :], value)
        before = [span for span in siblings if _starts(span.path, previous)] or siblings or host.children
        if host.is_section:
            self._add_lines(before[-1] if before else host, [entry])
        elif before:
            self._add_item(before[-1], entry)
        else:
            pad = "" if self.is_json or isinstance(path[-1], int) else " "
            inside = self.text[host.value + 1 : host.end - 1]
            self._splice(host.value + 1, host.end - 1, pad + entry + (inside if inside.strip() else pad))

    def _add_item(self, before: Span, entry: str) -> None:
        rest, has_comma = _REST_OF_LINE.match(self.text, before.end), before.comma is not None
        if rest and self._starts_line(before.start) and bool(rest[1]) == has_comma:
            self._add_lines(before, [entry + "," * has_comma])
            self._splice(before.end, before.end, "" if has_comma else ",")
        else:
            self._splice(before.end, before.end, f", {entry}")

    def _add_lines(self, before: Span, lines: list[str]) -> None:
        rest = _REST_OF_LINE.match(self.text, before.end)
        assert rest
        end, indent = self._line_end(rest.end()), self._indent(before.start)
        self._splice(rest.end(), rest.end(), "".join(end + (line and indent + line) for line in lines))

    def _delete(self, path: KeyPath) -> None:
        while spans := self._under(path):
            span = [s for s in spans if s.parent is None or s.parent.is_section or s.parent not in spans][-1]
            if self._save_comments(span):
                continue
            if span.parent and all(span.start <= other.start < span.end for other in self._under(path[:-1])):
                # The last dotted key of a table: without it there would be no table.
                self._splice(span.start, span.end, self._entry(path[len(span.parent.path) : -1], {}))
            else:
                self._remove(span)

    def _remove(self, span: Span) -> None:
        if span.comma is not None:
            self._splice(span.comma, span.comma + 1, "")
        start, end = span.start, self._after_blanks(span.end)
        line_end = _LINE_END.match(self.text, end)
        if not self._starts_line(start):
            if line_end or span.comma is None:
                start, end = len(self.text[:start].rstrip(" \t")), span.end
        elif line_end:
            start, end = self._line_start(start), line_end.end()
        self._splice(start, end, "")
        if not (parent := span.parent) or parent.is_section or span is not parent.children[-1]:
            return
        if len(parent.children) > 1:
            if span.comma is None and (comma := parent.children[-2].comma):
                self._splice(comma, comma + 1, "")
        elif (rest := self.text[parent.value + 1 :].lstrip())[0] in "]}":
            self.text = self.text[: parent.value + 1] + rest

    def _save_comments(self, span: Span) -> bool:
        """Move the comments inside a span that is about to go to the lines above it, if there are any."""
        bare, comments = split_comments(self.text[span.start : span.end])
        self._splice(span.start, span.end, bare)
        # TOML 1.0 allows no comment inside an inline table.
        while not self.is_json and span.parent and not span.parent.is_section:
            span = span.parent
        gap = self._line_end(span.start) + self._indent(span.start)
        self._splice(span.start, span.start, "".join(comment + gap for comment in comments))
        return bool(comments)

    def _entry(self, keys: KeyPath, value: Any) -> str:
        if isinstance(keys[-1], int):
            return self._value(value)
        return (f"{self._value(keys[0])}: " if self.is_json else f"{_dotted(keys)} = ") + self._value(value)

    def _value(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=self.text.isascii()) if self.is_json else toml_value(value)

    def _under(self, path: KeyPath) -> list[Span]:
        return [span for span in spans_in(self.text, self.is_json) if _starts(span.path, path)]

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _line_start(self, at: int) -> int:
        return max(self.text.rfind(end, 0, at) for end in "\r\n") + 1

    def _starts_line(self, at: int) -> bool:
        return self._after_blanks(self._line_start(at)) == at

    def _indent(self, at: int) -> str:
        start = self._line_start(at)
        return self.text[start : min(at, self._after_blanks(start))]

    def _after_blanks(self, at: int) -> int:
        return len(self.text) - len(self.text[at:].lstrip(" \t"))

    def _line_end(self, at: int) -> str:
        found = _LINE_END.search(self.text, at) or _LINE_END.search(self.text)
        return found[0] if found else "\n"


def _starts(path: KeyPath, prefix: KeyPath) -> bool:
    return path[: len(prefix)] == prefix
