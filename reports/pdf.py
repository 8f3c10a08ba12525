"""A document as a PDF."""

import io
from typing import Any

from reportlab.lib.pagesizes import A4, letter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, CondPageBreak, Frame, Image, PageTemplate, Paragraph, Table
from reportlab.platypus.flowables import TopPadder

from ..core.progress import Progress, silent
from .document import Block, Document, Grid, Text, Tiles
from .fonts import REGULAR, draw, register_fonts, width_of
from .typesetting import INK, grid_table, opening_rows, paragraph, sign_off, tile_table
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
    while width_of(text, REGULAR, 7) > room:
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
        left = _fitted(document.organization[:200], width - 2 * MARGIN - 20 - width_of(right, REGULAR, 7))
        canvas.saveState()
        draw(canvas, MARGIN, height - 34, left, REGULAR, 7)
        canvas.restoreState()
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
        blocks = [_flowable(block, width) for block in section.blocks]
        if all(isinstance(block, Text) and block.style == "note" for block in section.blocks):
            words = " ".join(block.text for block in section.blocks if isinstance(block, Text))
            story.append(paragraph(f"{section.title}: nothing to show. {words}", "note"))
        elif section.key == "summary":
            story[0].bookmark, story[0].height = section.title, 60
            story += [*blocks, *remarks, TopPadder(sign_off(width))]
            # The first page stands alone, unless long comments have already run over.
            story.append(_PageBreakOnFirstPage())
            remarks = []
        else:
            if section.title:
                blocks.insert(0, _flowable(Text(section.title, "section"), width))
                blocks[0].bookmark = section.title
            story += _kept_with_next(blocks, width)
    return story + remarks


class _PageBreakOnFirstPage(CondPageBreak):
    def __init__(self) -> None:
        super().__init__(0)

    def wrap(self, aW: float, aH: float) -> Any:
        self.height = 10_000 if self.canv.getPageNumber() == 1 else 0
        return super().wrap(aW, aH)


def _kept_with_next(flowables: list[Any], width: float) -> list[Any]:
    """No heading is left at the foot of a page without the start of what it heads."""
    story = []
    for place, flowable in enumerate(flowables):
        if getattr(flowable, "heads", False):
            story.append(CondPageBreak(_opening_height(flowables[place:], width)))
        story.append(flowable)
    return story


def _opening_height(flowables: list[Any], width: float) -> float:
    """Down to the first table's first rows, the first chart or the first finding."""
    height = 0.0
    for flowable in flowables:
        whole = flowable.wrap(width, 10_000)[1]
        height += flowable.getSpaceBefore()
        if isinstance(flowable, Table):
            rows = vars(flowable)["_rowHeights"]
            return height + sum(rows[: opening_rows(len(rows))])
        height += whole + flowable.getSpaceAfter()
        if not isinstance(flowable, Paragraph) or flowable.bulletText:
            break
    return height


def _flowable(block: Block, width: float) -> Any:
    if isinstance(block, Text):
        made: Any = paragraph(block.text, block.style)
        made.heads = block.style in ("heading", "section")
        return made
    if isinstance(block, Grid):
        return grid_table(block, width)
    return tile_table(block, width) if isinstance(block, Tiles) else ChartFlowable(block, width)
