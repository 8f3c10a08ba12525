"""Each metric's name, formula and meaning, for every label, tooltip and appendix."""

from typing import NamedTuple


class Metric(NamedTuple):
    name: str
    formula: str
    meaning: str
    better: str = ""  # "lower" or "higher"


KPIS = {
    "EDAR": Metric(
        "EMPI database activity rate",
        "TEM / EDS",
        "Pairs that the EMPI listed, for every 100 records it holds.",
    ),
    "EDDR": Metric(
        "EMPI database duplicate rate",
        "EDD / EDS",
        "The share of records that may be surplus copies, before review.",
        "lower",
    ),
    "DCR": Metric(
        "Duplicate creation rate",
        "(TEM / 2) / TRP",
        "Possible new duplicates for every 100 registrations.",
        "lower",
    ),
    "TMR": Metric(
        "True match rate", "TMP / (TEM + FNMP)", "The share of pairs that proved to be one patient.", "higher"
    ),
    "FPMR": Metric(
        "False positive match rate",
        "FPMP / TEM",
        "The share of the EMPI's pairs that proved to be two people.",
        "lower",
    ),
    "FNR": Metric(
        "False negative (non-match) rate",
        "FNMP / TEM",
        "Known duplicates that the EMPI missed, for every 100 pairs it listed. The real rate is higher.",
        "lower",
    ),
    "IMR": Metric(
        "Indeterminate match rate",
        "IMP / TEM",
        "The share of the EMPI's pairs that review could not settle.",
        "lower",
    ),
    "MAR": Metric(
        "Matching accuracy rate",
        "(TP + TNMP) / (TEM + FNMP + TNMP)",
        "The share of pairs about which the EMPI was right.",
        "higher",
    ),
    "MER": Metric(
        "Matching error rate",
        "(FPMP + FNMP) / TEM",
        "False matches and known misses, for every 100 pairs listed.",
        "lower",
    ),
}
COMPANIONS = {
    "DUPLICATE_RECORD_RATE": Metric(
        "Duplicate record rate",
        "records in standing pairs / EDS",
        "Counts both records of each possible pair, as AHIMA's 1% goal does.",
        "lower",
    ),
    "CONFIRMED_DCR": Metric(
        "Confirmed creation rate",
        "CDR / TRP",
        "Confirmed new duplicate records for every 100 registrations.",
        "lower",
    ),
    "TMR_AS_PRINTED": Metric(
        "TMR as HIMSS prints it",
        "TMP / TEM",
        "Can pass 100% when duplicates are found outside the EMPI.",
        "higher",
    ),
    "FNR_OF_REPORTED": Metric(
        "FNR of reported pairs",
        "true reported pairs / TENM",
        "The share of pairs raised by people that were real duplicates.",
    ),
    "MAR_AS_PRINTED": Metric(
        "MAR as HIMSS prints it", "(TMP + TNMP) / TEM", "Rises with each miss, and can pass 100%."
    ),
}
QUALIFIES = dict(zip(COMPANIONS, ("EDDR", "DCR", "TMR", "FNR", "MAR"), strict=True))
CLASSIFICATION = {
    "precision": Metric(
        "Precision", "tp / (tp + fp)", "Of the pairs called a match, the share that are one."
    ),
    "recall": Metric("Recall", "tp / (tp + fn)", "Of the real matches, the share that were found."),
    "f1": Metric("F1", "2tp / (2tp + fp + fn)", "Precision and recall in one number."),
    "accuracy": Metric(
        "Accuracy", "(tp + tn) / (tp + fp + fn + tn)", "The chance that a pair is classed correctly."
    ),
    "specificity": Metric(
        "Specificity", "tn / (tn + fp)", "Of the real non-matches, the share that were left apart."
    ),
    "false_positive_rate": Metric(
        "False positive rate",
        "fp / (fp + tn)",
        "Of the real non-matches, the share called a match. This is not FPMR.",
    ),
    "miss_rate": Metric(
        "Miss rate", "fn / (fn + tp)", "Of the real matches, the share that were missed. This is not FNR."
    ),
}
SCORES = {
    "auc": Metric(
        "Area under the ROC curve",
        "by ranks, ties counting half",
        "The chance that a true pair outscores a false one.",
    ),
    "average_precision": Metric(
        "Average precision",
        "mean precision at each true pair",
        "How clean the top of the ranking is; 1 is best.",
    ),
    "log_loss": Metric(
        "Log loss", "mean of -ln(probability given to the truth)", "Punishes confident mistakes; 0 is best."
    ),
    "mae": Metric(
        "Mean absolute error",
        "mean of |truth - probability|",
        "How far a score is from the truth on average.",
    ),
    "mse": Metric(
        "Mean squared error", "mean of (truth - probability)²", "The same, with large errors weighing more."
    ),
}
OTHERS = {
    "reduction_ratio": Metric(
        "Reduction ratio",
        "1 - comparisons / possible pairs",
        "The share of all comparisons that blocking saves.",
    ),
    "FALSE_LINK_RATE": Metric(
        "False-link rate",
        "false linked pairs / LINKED",
        "The share of the EMPI's automatic links that join two people.",
        "lower",
    ),
}
CATALOG = KPIS | COMPANIONS | CLASSIFICATION | SCORES | OTHERS

COUNTS = {
    "TEM": "Pairs listed by the EMPI",
    "TP": "True matches among them",
    "FPMP": "False matches among them",
    "IMP": "Indeterminate among them",
    "PENDING": "Still to be reviewed",
    "CLOSED": "Closed without a verdict",
    "LINKED": "Pairs that the EMPI linked by itself",
    "TENM": "Pairs reported by people",
    "FNMP": "Duplicates that the EMPI missed",
    "TNMP": "Reported pairs that were two people",
    "TMP": "All true matches",
    "EDD": "Possible surplus records",
    "CDR": "Newly confirmed duplicate records",
    "EDS": "Records in the database",
    "EPP": "Distinct people",
    "TRP": "Registrations",
}
FACTS = {
    "EDS": "Every record in the database on the month's last day, test and abandoned ones too.",
    "EPP": (
        "Distinct people on the month's last day. Optional: "
        "without it, duplicates are counted from the pairs."
    ),
    "TRP": "Every registration event during the month, scheduling and pre-registration too.",
}
ENTERED_COUNTS = ("TEM", "TP", "FPMP", "IMP", "FNMP", "TNMP")

READINGS = (
    "A pair counts once, in the period in which it was first seen, whenever it is reviewed. "
    "The opening backlog is kept apart, and pairs that the EMPI linked by itself are in no KPI.",
    "TMR and MAR add pairs found outside the EMPI to the denominator, as HIMSS's definition "
    "of TMR does. Its printed formulas divide by TEM alone and are shown as companions.",
    "MAR leaves missed duplicates out of its numerator, because MER counts each as an error.",
    "HIMSS does not define TNMP. Here it is the pairs that people reported and that proved false.",
    "FNR divides by TEM, as HIMSS's formula does; its denominator column names TENM, "
    "which is shown as a companion. Both see only the misses that someone noticed.",
    "DCR halves TEM without rounding and ignores verdicts, as HIMSS prints it.",
    "EDD is EDS less EPP. Without EPP it is the surplus records in the pairs that "
    "stood in the period's last month: three records of one person are a surplus of two.",
)
