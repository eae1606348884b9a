"""Changes the data in a JSON or TOML text, and keeps every other character.

tomlkit cannot replace this: it regroups arrays of tables, drops the comment of a removed key, and takes
seconds on a large file.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import tomli

KeyPath = tuple[str | int, ...]

_COMMENT = r"(?:#|//)[^\r\n]*+|/\*[\s\S]*?\*/"
_STRING = "|".join(
    (r'"""(?:[^\\]|\\[\s\S])*?"{3,5}', r"'''[\s\S]*?'{3,5}", r'"(?:[^"\\]++|\\.)*+"', r"'[^']*+'")
)
_GAP = rf"(?:\s++|{_COMMENT})*+"
_KEY = rf"{_STRING}|[\w-]++"
_SCALAR = rf"{_STRING}|[\w+.:-]++(?: \d[\w+.:-]*+)?"  # a TOML date may contain a space
_LINE_END = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(rf"[ \t]*+(,?)(?:[ \t]++|(?>{_COMMENT}))*+(?=[\r\n]|\Z)")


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


def _scan(text: str, is_json: bool) -> list[Span]:
    """Return the spans of a valid text, in order. The first is the whole file's."""
    spans: list[Span] = []
    at = end = 0  # the start of the next token, and the end of the last

    def take(pattern: str) -> str:
        """Consume a token and the gap after it, or return "" if the pattern does not match."""
        nonlocal at, end
        if found := re.compile(f"({pattern}){_GAP}").match(text, at):
            at, end = found.end(), found.end(1)
        return found[1] if found else ""

    def dotted_key() -> list[str]:
        if (key := take(_KEY))[0] in "\"'":
            key = json.loads(key) if is_json else tomli.loads(f"key = {key}")["key"]
        return [key, *dotted_key()] if take(r"\.") else [key]

    def item(parent: Span | None, has_key: bool) -> Span:
        start, path = at, parent.path if parent else ()
        if parent:
            path += tuple(dotted_key()) if has_key else (len(parent.children),)
        take("[=:]")
        spans.append(span := Span(path, parent, start, at))
        opening = take(rf"[\[{{]|{_SCALAR}")
        while opening in ("[", "{") and not take(r"[\]}]"):
            span.children.append(child := item(span, opening == "{"))
            child.comma = end - 1 if take(",") else None
        span.end = end
        return span

    take("")
    if is_json:
        item(None, False)
        return spans
    spans.append(section := Span((), None, 0, 0, is_section=True))
    last_index: dict[KeyPath, int] = {}  # of each array of tables
    while (start := at) < len(text):
        if not (brackets := take(r"\[\[?")):
            section.children.append(item(section, True))
            continue
        path: KeyPath = ()
        for key in dotted_key():
            path = (*path, last_index[path], key) if path in last_index else (*path, key)
        if brackets == "[[":
            last_index[path] = last_index.get(path, -1) + 1
            path = (*path, last_index[path])
        take(r"\]\]?")
        spans.append(section := Span(path, None, start, start, end, is_section=True))
    return spans


def edit_text(text: str, is_json: bool, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """The text, which holds ``old``, changed to hold ``new``. Every comment stays."""
    editor = _Editor(text, is_json)
    editor.change((), old, new)
    return editor.text


def toml_key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: Any) -> str:
    """Write a value on one line. tomli-w cannot write inline tables."""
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
        self._hoist_comments(self._under(path)[0])
        span, written = self._under(path)[0], self._value(value)
        if self.text[span.value] == "'" and re.fullmatch(r'"[^\\\']*"', written):
            written = f"'{value}'"
        self._splice(span.value, span.end, written)

    def _insert(self, path: KeyPath, value: Any, previous: KeyPath) -> None:
        """Insert a key after ``previous``, if that is in the same brackets or section."""
        spans, table = _scan(self.text, self.is_json), path[:-1]
        host = max((span for span in spans if _has_prefix(table, span.path)), key=lambda span: len(span.path))
        siblings = [span for span in host.children if _has_prefix(span.path, table)]
        sections = [span for span in spans if span.is_section and _has_prefix(span.path, table)]
        if sections and not siblings and host.path != table and isinstance(value, Mapping):
            header = f"[[{_dotted(path)}]]" if isinstance(path[-1], int) else f"[{_dotted(path)}]"
            lines = ["", header, *(self._entry((key,), item) for key, item in value.items())]
            self._add_lines((sections[-1], *sections[-1].children)[-1], lines)
            return
        entry = self._entry(path[len(host.path) :], value)
        before = [span for span in siblings if _has_prefix(span.path, previous)] or siblings or host.children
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
        if rest and not self._line_before(before.start).strip() and bool(rest[1]) == has_comma:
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
            if self._hoist_comments(span):
                continue
            if span.parent and all(span.start <= other.start < span.end for other in self._under(path[:-1])):
                # Removing a table's last dotted key would remove the table, so write an empty one.
                self._splice(span.start, span.end, self._entry(path[len(span.parent.path) : -1], {}))
            else:
                self._remove(span)

    def _remove(self, span: Span) -> None:
        if span.comma is not None:
            self._splice(span.comma, span.comma + 1, "")
        start, end = span.start, len(self.text) - len(self.text[span.end :].lstrip(" \t"))
        line_end = _LINE_END.match(self.text, end)
        if self._line_before(start).strip():
            if line_end or span.comma is None:
                start, end = len(self.text[:start].rstrip(" \t")), span.end
        elif line_end:
            start, end = start - len(self._indent(start)), line_end.end()
        self._splice(start, end, "")
        if not (parent := span.parent) or parent.is_section or span is not parent.children[-1]:
            return
        if len(parent.children) > 1:
            if span.comma is None and (comma := parent.children[-2].comma):
                self._splice(comma, comma + 1, "")
        elif (rest := self.text[parent.value + 1 :].lstrip())[0] in "]}":
            self.text = self.text[: parent.value + 1] + rest

    def _hoist_comments(self, span: Span) -> bool:
        """Move the comments inside a span to the lines above it. Return whether there were any."""
        pattern, inside = re.compile(f"({_STRING})|({_COMMENT})"), self.text[span.start : span.end]
        comments = [comment for _, comment in pattern.findall(inside) if comment]
        self._splice(span.start, span.end, pattern.sub(r"\1", inside))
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
        return [span for span in _scan(self.text, self.is_json) if _has_prefix(span.path, path)]

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _line_before(self, at: int) -> str:
        return self.text[max(self.text.rfind(end, 0, at) for end in "\r\n") + 1 : at]

    def _indent(self, at: int) -> str:
        line = self._line_before(at)
        return line.removesuffix(line.lstrip(" \t"))

    def _line_end(self, at: int) -> str:
        found = _LINE_END.search(self.text, at) or _LINE_END.search(self.text)
        return found[0] if found else "\n"


def _has_prefix(path: KeyPath, prefix: KeyPath) -> bool:
    return path[: len(prefix)] == prefix
