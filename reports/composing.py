"""Which sections make up each kind of report."""

from ..core.evaluation.blocking import Blocking
from ..core.evaluation.matching import Evaluation
from ..core.summary.algorithm import DEFAULT_RATE
from ..core.summary.summary import Summary
from .document import SECTIONS, Document, Options, Section
from .sections import algorithm, blocking, indicators, methods, operations, quality


def period_report(summary: Summary, options: Options) -> Document:
    blocks = {
        "summary": indicators.first_page(summary),
        "himss": indicators.himss_table(summary),
        "trends": indicators.trend_charts(summary),
        "sources": operations.sources(summary, options.staff_names),
        "causes": operations.causes(summary),
        "workload": operations.workload(summary),
        "quality": quality.quality(summary, options.staff_names),
        "algorithm": algorithm.algorithm(
            summary.kpis, summary.curve, summary.accepted_rate, summary.blocking
        ),
        "methods": methods.methods(summary),
    }
    footer = (
        f"{'Issued' if options.issued else 'Prepared'} "
        f"{summary.made} with MatchDesk · Audit code {summary.head}"
    )
    return Document(
        "Patient matching report",
        summary.organization,
        summary.period.label,
        "Provisional" if summary.kpis.provisional else "Final",
        footer + " · Synthetic data" * summary.synthetic,
        [Section(key, title, blocks[key]) for key, title in SECTIONS.items() if key not in options.without],
        summary.logo,
        options,
    )


def analysis_report(found: Evaluation | Blocking) -> Document:
    if isinstance(found, Evaluation):
        section = Section("algorithm", "", algorithm.evaluation(found, DEFAULT_RATE))
        return Document(
            "Matching evaluation",
            "",
            f"Scored pairs against the truth, at a threshold of {found.threshold:g}",
            "",
            "Prepared with MatchDesk",
            [section],
        )
    section = Section("algorithm", "", blocking.blocking(found))
    return Document(
        "Blocking evaluation", "", "What blocking kept and saved", "", "Prepared with MatchDesk", [section]
    )
