"""Edits of valid data and of valid bytes, chosen by the fuzzer's bytes."""

from kingsolve.game.names import CHARACTERS, GOODS, PHASES, STAGES, TEAMS
from kingsolve.game.step_keys import STEPS

NUMBERS = [0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 50, 51, 60, 100, 120, 250, 251, 255, 256, 999, 1000, 1001, 10_000]
NUMBERS += [65_535, 65_536, 100_000, 10**6, 2**31, 2**32, 2**63, 2**64, 10**99, 10**400, -1, -(2**31) - 1]
FRACTIONS = [0.0, 0.01, 0.5, 2.0, -0.0, 1000.0, -1000.0, 1e-320, 1e308, float("inf"), float("nan")]
NAMES = ["", " ", "?", "special", "hold", "all", "via", "fly", "done", "1", "2.", "c5", "A1", "ZZ999", "$12"]
NAMES += [
    "Red:",
    "a/b",
    "#",
    '"',
    "\\",
    "a, b",
    "<&>",
    "{0}",
    "%s",
    "İß",
    "e\u0301",
    "\u0301",
    "王",
    "²",
    "٣",
]
NAMES += ["\x1b[2J", "a\nb", "\0", "\ud800", "\uffff", "\u202e", "\xa0x", "x" * 200, "😀" * 200, "x y" * 9000]
PATHS = ["map.toml", "layout.toml", "board.toml", "edition.json", "position.json", "value.json", "plan.txt"]
PATHS += ["input.json", "pipe.json", ".", "absent.json", "continent-1", "lakes-1", "lakes-1+gulf-1", "cape-1"]
PATHS += ["py=absent.Bot", "mcts:value=pipe.json", "best:level=2,value=value.json", "expectimax:depth=0"]
KEYS = ["format", "name", "phase", "turn", "stage", "to_move", "to_plan", "pending", "tracks", "holes", "at"]
KEYS += ["tokens", "cards", "extra_cards", "diamonds", "owes", "team", "character", "tile", "delivered"]
KEYS += ["objective", "optimum", "about", "puzzle", "boards", "rotation", "path", "via", "jettison", "wager"]
FAMILIES = [GOODS, CHARACTERS, TEAMS, PHASES, STAGES, tuple(STEPS), PATHS, KEYS]
MARKS = [
    *b"{}[],:=\"'\\#/*.\n\r\0\xff-e",
    b"/*",
    b"*/",
    b'"""',
    b"\\ud800",
    b"0x" + b"f" * 4000,
    b"1979-05-27",
]


def copied(data):
    """With lists for tuples, so that it can be edited. Any other object is shared."""
    if isinstance(data, dict):
        return {key: copied(item) for key, item in data.items()}
    return [copied(item) for item in data] if type(data) in (list, tuple) else data


def edited(data, fdp):
    """A copy with one edit, or now and then with several."""
    data = copied(data)
    for _ in range(fdp.pick([1, 1, 1, 2, 2, 3, 6])):
        _edit(data, fdp)
    return data


def _places(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _places(data[key])


def _edit(data, fdp):
    # A part is picked first, or the map's many hexes would crowd out the players.
    part = data
    while fdp.below(3) != 2:
        values = part.values() if isinstance(part, dict) else part
        if not (inner := [value for value in values if value and isinstance(value, dict | list)]):
            break
        part = fdp.pick(inner)
    if not (places := list(_places(part))):
        return
    holder, key = fdp.pick(places)
    value, kind = holder[key], fdp.below(16)
    if kind < 7:
        holder[key] = nudged(value, fdp)
    elif kind < 9:
        alike = [other[at] for other, at in _places(data) if type(other[at]) is type(value)]
        holder[key] = copied(fdp.pick(alike))
    elif kind < 11:
        del holder[key]
    elif kind == 11:
        holder[key] = _anything(fdp)
    elif kind == 12:
        _rename(data, key if fdp.one_in(2) else value, fdp.text() if fdp.one_in(3) else fdp.pick(NAMES))
    elif isinstance(holder, list):
        holder[key:key] = [copied(value) for _ in range(fdp.pick([1, 1, 1, 2, 7, 70]))]
    elif kind == 13:
        holder[nudged(key, fdp)] = holder.pop(key)
    elif kind == 14:
        holder[nudged(key, fdp)] = copied(value)
    else:
        holder[fdp.pick(KEYS)] = _anything(fdp)


def _rename(data, old, new):
    """Everywhere at once, so that an odd name gets past the checks of what refers to it."""
    for holder, key in list(_places(data)) if isinstance(old, str) else ():
        if isinstance(holder, dict) and key not in holder:
            continue
        if holder[key] == old:
            holder[key] = new
        if key == old:
            holder[new] = holder.pop(key)


def nudged(value, fdp):
    """Another value of the same type."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return fdp.pick(NUMBERS) if fdp.one_in(3) else value + fdp.pick([1, -1, 2, -2])
    if isinstance(value, float):
        return fdp.pick(FRACTIONS)
    if isinstance(value, str):
        return _other_text(value, fdp)
    if isinstance(value, list):
        return fdp.pick([value[::-1], value[1:], value[:-1], []])
    return dict(reversed(value.items())) if isinstance(value, dict) else value


def _other_text(text, fdp):
    kind = fdp.below(8)
    if kind < 4:
        if family := next((family for family in FAMILIES if text in family), None):
            return fdp.pick(family)
        if len(words := text.split(" ")) > 3:
            filled = [index for index, word in enumerate(words) if word.strip()] or [0]
            words[fdp.pick(filled)] = words[fdp.pick(filled)]
            return " ".join(words)
        if text[-1:].isascii() and text[-1:].isdigit():
            return fdp.pick([text[0], chr(ord(text[0]) ^ 1)]) + text[1:-1] + str(fdp.below(10))
    if kind < 5:
        return fdp.pick([text.upper(), text.lower(), f" {text} ", text[:3], text.replace("_", " ")])
    return fdp.text() if kind == 5 else fdp.pick(fdp.pick([NAMES, NAMES, PATHS]))


def _anything(fdp):
    value = fdp.pick(fdp.pick([NUMBERS, NAMES, FRACTIONS, [None, True, False, [], {}], *FAMILIES]))
    for _ in range(fdp.pick([0, 0, 0, 0, 1, 1, 2, 40])):
        value = {fdp.pick([*GOODS, *KEYS]): copied(value)} if fdp.one_in(2) else [copied(value)]
    return copied(value)


def spliced(raw, fdp):
    """The bytes with a few put in, taken out or both."""
    at, mark = fdp.below(len(raw) + 1), fdp.pick([b"", *MARKS])
    new = fdp.take(fdp.below(5)) if fdp.one_in(3) else bytes([mark]) if isinstance(mark, int) else mark
    return raw[:at] + new + raw[at + fdp.pick([0, 1, 2, 20, len(raw)]) :]
