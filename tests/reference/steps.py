"""One spelling for each step, so that steps can be compared."""


class Illegal(Exception):
    """The rules do not allow this step or plan."""


def canonical(game, step):
    """The step as a list of legal steps spells it."""
    optional = ("jettison", "disguise", "withhold", "new_demand", "wager")
    step = {key: value for key, value in step.items() if key != "path" and (value or key not in optional)}
    if step["do"] == "ship":
        step.setdefault("via", [])
    if step["do"] == "track":
        order = list(game.board.cities)
        if step["cities"] == sorted(step["cities"], key=order.index, reverse=True):
            step |= {"cities": step["cities"][::-1], "hexes": step["hexes"][::-1]}
    return step


def step_key(step):
    """A hashable stand-in for a canonical step, which ignores a flight's path."""
    do = step["do"]
    if do in ("fly", "refly"):
        return frozenset([item for item in step.items() if item[0] != "path"])
    if do == "ship":
        step = step | {"via": tuple(step["via"])}
    elif do == "track":
        step = step | {"cities": tuple(step["cities"]), "hexes": tuple(step["hexes"])}
    elif "jettison" in step:
        step = step | {"jettison": frozenset(step["jettison"].items())}
    return frozenset(step.items())
