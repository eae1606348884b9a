import json
import re
import tomllib
from pathlib import Path

from kingsolve.formats.editions import read_edition
from kingsolve.formats.plans import read_plan
from kingsolve.formats.positions import read_position
from kingsolve.game.names import PHASES, STAGES
from kingsolve.game.step_keys import STEPS

from .. import reference
from .samples import EDITION

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_load_and_the_plan_is_legal(tmp_path):
    house_rules, map, position = examples("toml")
    assert read_edition(EDITION | tomllib.loads(house_rules)).money.toll == 2
    (tmp_path / "two-towns.toml").write_text(map)
    (tmp_path / "position.toml").write_text(position)
    game = reference.load(read_position(tmp_path / "position.toml").to_dict())
    plan = read_plan(json.loads(examples("json")[0]))
    assert reference.measure_plan(game, plan.to_dict()).cash == 9 + 3 + 2 * 6 - 5 + 3 - 2


def test_every_step_phase_and_stage_has_a_row():
    assert [name for name in (*STEPS, *PHASES, *STAGES) if f"\n| `{name}`" not in PAGE] == []
