"""A review as one HTML file that loads nothing else."""

from html import escape

from kingsolve.draw.chances import chances_svg
from kingsolve.draw.svg import board_svg
from kingsolve.formats.games import GameRecord
from kingsolve.formats.plans import read_plan
from kingsolve.formats.write import REVIEW_START
from kingsolve.game.text import plain
from kingsolve.session.review.choices import Choice, choices_in
from kingsolve.session.review.results import GameReview, ReviewedDecision, account_rows, summary

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #26303b }
body { max-width: 62em; margin: 2em auto; padding: 0 1em }
svg { height: auto; max-width: 100% }
table { border-collapse: collapse; margin: 1em 0 }
th, td { padding: .25em .8em; border-bottom: 1px solid #d9cfb2; text-align: left }
.figures td + td, .figures th + th { text-align: right }
details { border: 1px solid #d9cfb2; border-radius: 6px; padding: .5em 1em; margin: .6em 0 }
summary { cursor: pointer }
.blunder { color: #b3261e } .mistake { color: #a85400 } .inaccuracy { color: #1d5fa8 }
"""


def _text(words: object) -> str:
    return escape(plain(str(words)))


def _table(rows: list[tuple[str, ...]], kind: str = "") -> str:
    head = "".join(f"<th>{_text(cell)}</th>" for cell in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>" for row in rows[1:])
    return f'<table class="{kind}"><tr>{head}</tr>{body}</table>'


def _decision(decision: ReviewedDecision, choice: Choice, is_open: bool) -> str:
    plan = read_plan(decision.better_plan) if decision.better_plan else None
    title = f"{decision.when}: the better play" if plan else decision.when
    return (
        f'<details{" open" * is_open}><summary class="{decision.mark or ""}">'
        f"<b>{_text(decision.when)}</b> {_text(decision.loss)}</summary>"
        f"<p>Played: <code>{_text(decision.played)}</code><br>"
        f"Better: <code>{_text(decision.better)}</code></p>"
        f"<p>{_text(decision.reason)}</p>{board_svg(choice.view, plan, title)}</details>"
    )


def review_html(record: GameRecord, review: GameReview) -> str:
    choices = {choice.entry: choice for choice in choices_in(record)[0]}
    title = _text(f"Review: {' against '.join(review.names)}")
    chart = chances_svg(record.state, [(moment.round, moment.win_chances) for moment in review.moments])
    parts = [f"<h1>{title}</h1>", chart, _table(account_rows(review), "figures")]
    for player in review.players:
        own = [each for each in review.decisions if each.player == player.player]
        costliest = review.costliest(player.player)
        worst = costliest + [each for each in own if each.mark == "blunder" and each not in costliest]
        parts += [f"<h2>{_text(player.name)}</h2>", f"<p>{_text(summary(player, own))}</p>"]
        parts += [_decision(each, choices[each.entry], each is worst[0]) for each in worst]
        rows = [("When", "Played", "Points lost", "Mark", "Better", "Comment")]
        for each in own:
            entries = record.entries[each.entry :][: len(choices[each.entry].steps)]
            comment = " ".join(entry.comment for entry in entries if entry.comment)
            lost = f"{each.points_lost:.1f} ± {each.error:.1f}"
            rows.append((each.when, each.played, lost, each.mark or "", each.better or "", comment))
        parts.append(f"<details><summary>Every decision</summary>{_table([*rows])}</details>")
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    return "\n".join(
        [REVIEW_START, head, f"<title>{title}</title><style>{_STYLE}</style>", *parts, "</html>\n"]
    )
