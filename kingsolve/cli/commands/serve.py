"""``kingsolve serve``"""

import gc
import signal
import threading
import time
import webbrowser
from contextlib import suppress
from importlib import import_module

import click
from platformdirs import user_data_path

from kingsolve.cli import options
from kingsolve.cli.interrupts import stop_on_interrupt
from kingsolve.cli.output import examples, say
from kingsolve.game.errors import needs_extra


@click.command(epilog=examples("serve", "serve position.toml", "serve kingsolve-game-1.json --port 0"))
@click.argument(
    "file", required=False, help="A position, a game, a map, a board or an edition to open. GAME@3 works too."
)
@options.number("--port", type=click.IntRange(0, 65535), default=8460, help="0 picks a free one.")
@options.flag("--no-browser", help="Only print the page's address.")
def serve(file: str | None, port: int, no_browser: bool) -> None:
    """Analyse, solve puzzles, play, review and edit in your browser, until Ctrl-C.

    The page is served to this computer alone, and needs no network. Every edit and step is stored at once, in
    the folder that is printed. It needs the extra web.
    """
    with needs_extra("web", "kingsolve serve"):
        from kingsolve.web.server import running
    from kingsolve.advice.plan import warm_up
    from kingsolve.web.files import open_argument
    from kingsolve.web.store import Store

    store = Store(user_data_path("kingsolve"))
    view = "" if file is None else open_argument(store, file)
    with stop_on_interrupt():  # so that no click waits for an import
        warm_up()
        import_module("networkx")
    gc.freeze()  # nor for the collector to walk through all that was imported
    signals = stop_on_interrupt(signal.SIGINT, signal.SIGTERM, abort=True)
    with running(store, port) as address, suppress(KeyboardInterrupt), signals:
        say(f"kingsolve is at {address}{view}")
        say(f"Your work is stored in {store.folder}\nCtrl-C stops the server.")
        if not no_browser:  # a browser in the terminal would block
            threading.Thread(target=webbrowser.open, args=[address + view], daemon=True).start()
        while True:
            time.sleep(1)
