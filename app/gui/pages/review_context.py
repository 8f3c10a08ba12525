"""The column beside the two records: warnings, history and related pairs."""

from ....core.clock import time_text
from ....core.model import VERDICT_LABELS
from ....core.review.view import Notice, PairView
from ..theme import theme
from ..widgets import escaped, link


def _notice(notice: Notice) -> str:
    t = theme()
    colour, wash, icon = (t.differ, t.differ_wash, "▲") if notice.serious else (t.close, t.close_wash, "●")
    title = f'<b style="color:{colour}">{icon} {escaped(notice.title)}</b>'
    return (
        f'<table width="100%" cellpadding="7" cellspacing="0" bgcolor="{wash}" '
        f'style="margin-bottom:6px"><tr><td>{title}<br>{escaped(notice.text)}</td></tr></table>'
    )


def _part(title: str, lines: list[str]) -> str:
    body = "".join(f'<p style="margin:2px 0">{line}</p>' for line in lines)
    return f'<p style="margin:10px 0 2px 0; color:{theme().muted}"><b>{title}</b></p>{body}' if lines else ""


def context_html(view: PairView, zone: str, hide_score: bool) -> str:
    history = []
    for past in reversed(view.history):
        how = "adjudicated by" if past.adjudicates else "from a file," if past.imported else "by"
        verdict = VERDICT_LABELS[past.verdict]
        said = f"<s>{verdict}</s> (undone)" if past.undone else f"<b>{verdict}</b>"
        remark = escaped(". ".join(filter(None, (past.reason, past.note))))
        history.append(
            f"{said} {how} {escaped(past.reviewer)}, {time_text(past.at, zone)}"
            + f"<br><i>{remark}</i>" * bool(remark)
        )
    related = [link(other.text, other.pair) for other in view.related] + [
        f"and {view.more_related:,} more"
    ] * bool(view.more_related)
    # A linker's other columns give its score away.
    remarks = {name: value for name, value in view.remarks.items() if not hide_score or name == "Note"}
    about = [escaped(view.about), *[f"Score: {'hidden' if hide_score else view.score}"] * bool(view.score)]
    return (
        "".join(map(_notice, view.notices))
        + _part("This pair", about)
        + _part("History", history)
        + _part("Other pairs with these records", related)
        + _part(
            "Also in the file",
            ["<br>".join(escaped(f"{name}: {value[:300]}") for name, value in remarks.items())]
            * bool(remarks),
        )
    )
