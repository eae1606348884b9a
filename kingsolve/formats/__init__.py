"""The file formats. Every input is checked here, once, and any fault in it raises ``BadInput``."""

from kingsolve.formats.editions import read_edition
from kingsolve.formats.maps import read_map
from kingsolve.formats.plans import read_plan, read_step
from kingsolve.formats.positions import check_position, read_position, read_puzzle
from kingsolve.formats.writing import dumps_json, write_file

__all__ = [
    "check_position",
    "dumps_json",
    "read_edition",
    "read_map",
    "read_plan",
    "read_position",
    "read_puzzle",
    "read_step",
    "write_file",
]
