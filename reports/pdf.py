"""A document as a PDF."""

import io
from typing import Any

from reportlab.lib.pagesizes import A4, letter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Frame, Image, PageTemplate, Table
from reportlab.platypus.flowables import TopPadder

from ..core.progress import Progress, silent
from .document import Chart, Document, Grid, Section, Text, Tiles
from .fonts import REGULAR, register_fonts
from .typesetting import INK, grid_table, paragraph, sign_off, tile_table
from .vectors import ChartFlowable

PAPERS = {"letter": letter, "a4": A4}
MARGIN = 48


def pdf_bytes(document: Document, progress: Progress = silent) -> bytes:
    register_fonts()
    output = io.BytesIO()
    width, height = PAPERS[document.options.paper]
    title = " · ".join(filter(None, (document.title, document.subtitle)))
    template = _Template(
        output,
        pagesize=(width, height),
        title=title,
        author=document.organization,
        creator="MatchDesk",
        lang="en",
        initialFontName=REGULAR,
    )
    frame = Frame(MARGIN, MARGIN + 4, width - 2 * MARGIN, height - 2 * MARGIN - 10, 0, 0, 0, 0)
    template.addPageTemplates(
        PageTemplate("page", [frame], onPage=lambda canvas, _: _furnish(canvas, document, title))
    )
    story = _story(document, width - 2 * MARGIN)
    total = len(story)
    template.setProgressCallBack(
        lambda kind, done: (
            progress("Drawing the report", min(1, done / total)) if kind == "PROGRESS" else None
        )
    )
    template.build(story, canvasmaker=_NumberedCanvas)
    return output.getvalue()


class _Template(BaseDocTemplate):
    def afterFlowable(self, flowable: Any) -> None:
        if bookmark := getattr(flowable, "bookmark", None):
            canvas, frame = vars(self)["canv"], vars(self)["frame"]
            canvas.bookmarkHorizontalAbsolute(bookmark, frame._y + flowable.height + 24)
            canvas.addOutlineEntry(bookmark, bookmark)
            canvas.showOutline()


class _NumberedCanvas(Canvas):
    def save(self) -> None:
        # Every page refers to this form, which can be filled in only now.
        pages = self.getPageNumber() - 1
        self.beginForm("pages")
        self.setFont(REGULAR, 7)
        self.setFillColor(INK.muted)
        self.drawString(0, 4, str(pages))
        self.endForm()
        super().save()


def _fitted(text: str, room: float) -> str:
    while stringWidth(text, REGULAR, 7) > room:
        text = text[:-2] + "…"
    return text


def _furnish(canvas: Any, document: Document, title: str) -> None:
    width, height = PAPERS[document.options.paper]
    canvas.saveState()
    canvas.setFont(REGULAR, 7)
    canvas.setFillColor(INK.muted)
    if canvas.getPageNumber() > 1:
        right = " · ".join(filter(None, (title, document.status)))
        canvas.drawRightString(width - MARGIN, height - 34, right)
        canvas.drawString(
            MARGIN,
            height - 34,
            _fitted(document.organization[:200], width - 2 * MARGIN - 20 - stringWidth(right, REGULAR, 7)),
        )
        canvas.setStrokeColor(INK.rule)
        canvas.setLineWidth(0.5)
        canvas.line(MARGIN, height - 40, width - MARGIN, height - 40)
    canvas.drawString(MARGIN, 30, document.footer)
    canvas.drawRightString(width - MARGIN - 10, 30, f"Page {canvas.getPageNumber()} of ")
    canvas.translate(width - MARGIN - 10, 26)
    canvas.doForm("pages")
    canvas.restoreState()


def _masthead(document: Document, width: float) -> Table:
    line = " · ".join(filter(None, (document.subtitle, document.status)))
    words = [
        paragraph(text, style)
        for text, style in (
            (document.organization, "organization"),
            (document.title, "title"),
            (line, "subtitle"),
        )
        if text
    ]
    logo: Any = ""
    if document.logo:
        across, down = ImageReader(io.BytesIO(document.logo)).getSize()
        scale = min(120 / across, 52 / down)
        logo = Image(io.BytesIO(document.logo), across * scale, down * scale, mask="auto")
    style = [
        ("LINEBELOW", (0, 0), (-1, 0), 1.5, INK.main),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("ALIGN", (1, 0), (1, 0), "RIGHT"),
    ]
    style += [
        (f"{side}PADDING", (0, 0), (-1, -1), 8 * (side == "BOTTOM"))
        for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")
    ]
    room = 130 if document.logo else 1
    return Table(
        [[words, logo]],
        [width - room, room],
        style=[*style, ("FONTNAME", (0, 0), (-1, -1), REGULAR)],
        spaceAfter=10,
    )


def _story(document: Document, width: float) -> list[Any]:
    story: list[Any] = [_masthead(document, width)]
    comments = document.options.comments.strip()
    remarks = [paragraph("Preparer's comments", "heading"), paragraph(comments, "body")] if comments else []
    for section in document.sections:
        if all(isinstance(block, Text) and block.style == "note" for block in section.blocks):
            words = " ".join(block.text for block in section.blocks if isinstance(block, Text))
            story.append(paragraph(f"{section.title}: nothing to show. {words}", "note"))
        elif section.key == "summary":
            story[0].bookmark, story[0].height = section.title, 60
            story += [*_blocks(section, width), *remarks, TopPadder(sign_off(width))]
            # The first page stands alone, unless long comments have already run over.
            story.append(_PageBreakOnFirstPage())
            remarks = []
        else:
            heading: Any = paragraph(section.title, "section")
            heading.bookmark = section.title
            story += [CondPageBreak(46 + _opening_height(section.blocks)), heading, *_blocks(section, width)]
    return story + remarks


class _PageBreakOnFirstPage(CondPageBreak):
    def __init__(self) -> None:
        super().__init__(0)

    def wrap(self, aW: float, aH: float) -> Any:
        self.height = 10_000 if self.canv.getPageNumber() == 1 else 0
        return super().wrap(aW, aH)


def _opening_height(blocks: Any) -> float:
    """The room that a heading needs below it, so that it is not left alone at the foot of a page."""
    height = 0.0
    for block in blocks:
        if isinstance(block, Chart):
            return height + block.height + 8
        if not isinstance(block, Text):
            return height + (
                22 + 15 * len(block.rows) if isinstance(block, Grid) and len(block.rows) <= 4 else 84
            )
        height += 30 if block.style != "finding" else 24
        if block.style == "finding":
            break
    return height


def _blocks(section: Section, width: float) -> list[Any]:
    flowables: list[Any] = []
    for place, block in enumerate(section.blocks):
        if isinstance(block, Text):
            if block.style == "heading" and place and section.key != "summary":
                flowables.append(CondPageBreak(_opening_height(section.blocks[place:])))
            flowables.append(paragraph(block.text, block.style))
        elif isinstance(block, Grid):
            flowables.append(grid_table(block, width))
        elif isinstance(block, Tiles):
            flowables.append(tile_table(block, width))
        else:
            flowables.append(ChartFlowable(block, width))
    return flowables
