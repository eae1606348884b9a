"""The compiled kernels, private to kingsolve. Their source is in kernels/; this folder holds the stubs."""

from importlib.util import find_spec

if find_spec(f"{__name__}.rules.game") is None:
    raise ImportError(
        "kingsolve's kernels are not built in this folder: run `pip install -e .` in the checkout, "
        "or leave the checkout to use the installed package"
    )
