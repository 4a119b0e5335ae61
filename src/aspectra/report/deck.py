"""Slides with text, tables and charts that PowerPoint can edit. Nothing here knows about reviews."""

import io
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.enum.dml import MSO_LINE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt

# The page's colours.
INK, SOFT, RULE, WASH, LINK = "1D2530", "59636F", "E2E5E9", "F5F6F8", "1A5A9E"
NEGATIVE, POSITIVE, PLAIN, NEUTRAL = "C4501B", "5B9BD5", "9FADBC", "D3D7DC"
_WIDTH, _HEIGHT, _MARGIN = 13.333, 7.5, 0.7  # inches
_INNER = _WIDTH - 2 * _MARGIN
_TOP, _BOTTOM = 1.5, 7.05  # of a slide's body and its note
_GAP = 0.12
_LETTER, _LEADING = 0.52 / 72, 1.2 / 72  # the room for a letter and for a line, in inches for each point of size
_BOLD = 1.2  # times as wide
_TITLE_ONLY = 5  # among the layouts of python-pptx's template
_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
_WIDE = re.compile("[\u2e80-\ud7a3]")
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# A chart's data is a workbook, and XlsxWriter makes a formula or a link of a text that starts like one.
_RUNS_IN_A_CELL = re.compile(r"[={]|(?:ftps?|https?|file|mailto|internal|external):")
Series = Mapping[str, Sequence[float | None]]


@dataclass(frozen=True)
class Cell:
    """Some text, and a smaller note that follows it."""

    text: str
    note: str = ""
    colour: str = INK
    is_bold: bool = False
    is_inner: bool = False  # it is indented


class Deck:
    """Each thing takes its room from what is left of the slide, and its text is as large as fits there."""

    def __init__(self, title: str) -> None:
        self._title, self._file = _plain(title), Presentation()
        self._file.slide_width, self._file.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
        properties = self._file.core_properties
        properties.title, properties.last_modified_by, properties.comments = self._title[:255], "", ""
        self._layout: Any = self._file.slide_layouts[_TITLE_ONLY]
        for layout in [one for one in self._file.slide_layouts if one != self._layout]:
            self._file.slide_layouts.remove(layout)  # they are drawn for a narrower slide
        heading = self._layout.placeholders[0]
        heading.left, heading.top, heading.width, heading.height = map(Inches, (_MARGIN, 0.55, _INNER, 0.9))

    def slide(self, title: str, note: str = "", above: str = "") -> None:
        """Start a slide. What is added next goes on it."""
        self._shapes: Any = self._file.slides.add_slide(self._layout).shapes
        heading, frame = [Cell(title, is_bold=True)], self._shapes.title.text_frame
        _write(frame, heading, _fitting(heading, 24, _INNER / _BOLD, 0.9))
        frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        self._top, self._bottom, self._width = _TOP, _BOTTOM, _INNER
        self._box([Cell(above, colour=SOFT)], 13, _MARGIN, 0.28, _INNER, 0.3)
        self._box(
            [Cell(f"{self._title} · {len(self._file.slides)}", colour=SOFT)], 9, _MARGIN, _BOTTOM + 0.12, _INNER, 0.2
        )
        self._at_bottom([Cell(note, colour=SOFT)], 11)

    def text(self, text: str) -> None:
        height = min(_height([Cell(text)], 15, _INNER), 1.0)
        self._box([Cell(text)], 15, _MARGIN, self._top, _INNER, height)
        self._top += height + _GAP * bool(text)

    def quote(self, text: str, source: str) -> None:
        self._at_bottom([Cell(text, source, LINK)], 16)

    def points(self, points: Sequence[tuple[str, str]], *, beside: bool = False) -> None:
        """Bold lines, each with plain ones below it. `beside` leaves the left of the slide for a chart."""
        lines = [
            cell
            for first, rest in points
            for cell in (Cell(first, is_bold=True), *(Cell(line, colour=SOFT) for line in [*rest.split("\n"), ""]))
        ]
        left = 0.48 * _INNER if beside else 0
        self._box(lines[:-1], 16 if beside else 20, _MARGIN + left, self._top, _INNER - left, self._bottom - self._top)
        self._width = left - 3 * _GAP if left and points else _INNER

    def table(self, heading: Sequence[tuple[str, float]], rows: Sequence[Sequence[Cell]]) -> None:
        """The heading has each column's name and its part of the width. A row may end early."""
        widths = [_INNER * part / sum(part for _, part in heading) for _, part in heading]
        rows, room = [[Cell(name, colour=SOFT) for name, _ in heading], *rows], self._bottom - self._top
        for size in range(17, 5, -1):
            heights = [
                max(_height([one], size, own - 0.4) for one, own in zip(row, widths, strict=False)) for row in rows
            ]
            if sum(heights) + 0.003 * size * len(rows) <= room:
                break
        padding = min(max(room - sum(heights), 0) / len(rows), 0.25)
        table = self._shapes.add_table(len(rows), len(widths), *map(Inches, (_MARGIN, self._top, _INNER, room))).table
        table._tbl.tblPr[0].text = _PLAIN_TABLE
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Inches(width)
        has_groups = any(row[0].is_bold for row in rows)
        for place, (line, row, height) in enumerate(zip(table.rows, rows, heights, strict=True)):
            line.height = Inches(height + padding)
            for cell, own in zip(line.cells, [*row, *[Cell("")] * len(widths)], strict=False):
                _write(cell.text_frame, [own], size if place else min(size, 12))
                cell.vertical_anchor, cell.margin_top, cell.margin_bottom = MSO_ANCHOR.MIDDLE, 0, 0
                cell.margin_left = Inches(0.3 if own.is_inner else 0.1)
                if row[0].is_bold if has_groups else place % 2:
                    cell.fill.solid()
                    cell.fill.fore_color.rgb = _rgb(WASH)

    def bars(
        self, names: Sequence[str], series: Series, colours: Sequence[str], form: str, pale: Sequence[int] = ()
    ) -> None:
        """`form` is a spreadsheet's number format. The bars at the places `pale` are grey."""
        chart = self._chart(XL_CHART_TYPE.BAR_CLUSTERED, names, series, form, 1 + 0.75 * len(names))
        chart.category_axis.reverse_order = True
        chart.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
        chart.value_axis.visible = chart.value_axis.has_major_gridlines = False
        if min(value or 0 for values in series.values() for value in values) >= 0:
            chart.value_axis.minimum_scale = 0
        plot = chart.plots[0]
        plot.gap_width, plot.vary_by_categories, plot.has_data_labels = 55, False, True
        plot.data_labels.show_value, plot.data_labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        plot.data_labels.number_format, plot.data_labels.number_format_is_linked = form, False
        for bars, colour in zip(plot.series, colours, strict=True):
            bars.invert_if_negative = False
            for part, own in ((bars, colour), *((bars.points[place], NEUTRAL) for place in pale)):
                part.format.fill.solid()
                part.format.fill.fore_color.rgb = _rgb(own)

    def lines(self, periods: Sequence[str], series: Series, form: str, ends: tuple[float, float] | None) -> None:
        """A line, and a dashed one to compare it with. Without `ends`, the axis starts at zero."""
        chart = self._chart(XL_CHART_TYPE.LINE, periods, series, form, _HEIGHT)
        axis, chart.font.size = chart.value_axis, Pt(11)
        axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = form, False
        axis.minimum_scale, axis.maximum_scale = ends or (0, None)
        axis.format.line.fill.background()
        axis.major_gridlines.format.line.color.rgb = _rgb(RULE)
        for line, colour, dashes in zip(chart.plots[0].series, (NEGATIVE, INK), (None, MSO_LINE.DASH), strict=True):
            stroke, line.smooth = line.format.line, False
            stroke.width, stroke.color.rgb, stroke.dash_style = Pt(2), _rgb(colour), dashes

    def to_bytes(self) -> bytes:
        self._file.save(stream := io.BytesIO())
        return stream.getvalue()

    def _chart(self, kind: XL_CHART_TYPE, names: Sequence[str], series: Series, form: str, height: float) -> Any:
        data: Any = CategoryChartData(number_format=form)  # type: ignore[no-untyped-call]
        data.categories = [_for_a_cell(name) for name in names]
        for name, values in series.items():
            data.add_series(_for_a_cell(name), values)
        box = _MARGIN, self._top, self._width, min(height, self._bottom - self._top)
        chart = self._shapes.add_chart(kind, *map(Inches, box), data).chart
        chart.has_title, chart.has_legend = False, len(series) > 1
        chart.font.size, chart.font.color.rgb = Pt(14), _rgb(INK)
        chart.category_axis.major_tick_mark = XL_TICK_MARK.NONE
        chart.category_axis.format.line.color.rgb = _rgb(PLAIN)
        if chart.has_legend:
            chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
        return chart

    def _at_bottom(self, lines: Sequence[Cell], size: int) -> None:
        height = min(_height(lines, size, _INNER), 0.9)
        self._bottom -= height + _GAP
        self._box(lines, size, _MARGIN, self._bottom + _GAP, _INNER, height)

    def _box(self, lines: Sequence[Cell], size: int, *box: float) -> None:
        if any(line.text for line in lines):
            _write(self._shapes.add_textbox(*map(Inches, box)).text_frame, lines, _fitting(lines, size, *box[2:]))


def _fitting(lines: Sequence[Cell], largest: int, width: float, height: float) -> int:
    return next((size for size in range(largest, 6, -1) if _height(lines, size, width) <= height), 6)


def _height(lines: Sequence[Cell], size: int, width: float) -> float:
    """An estimate, since only the program that shows a slide knows its font. A Chinese letter takes two places."""
    texts = (_WIDE.sub("- ", f"{line.text} {line.note[: len(line.note) * 3 // 4]}") for line in lines)
    return _LEADING * size * sum(len(textwrap.wrap(text, int(width / (_LETTER * size)))) or 1 for text in texts)


def _write(frame: Any, lines: Sequence[Cell], size: int) -> None:
    frame.word_wrap, frame.margin_left, frame.margin_top, frame.margin_bottom = True, 0, 0, 0
    for number, line in enumerate(lines):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.alignment, paragraph.font.size = PP_ALIGN.LEFT, Pt(size)
        runs = [(line.text or " ", size, line.is_bold, line.colour), (f"  {line.note}", 0.75 * size, False, SOFT)]
        for text, points, is_bold, colour in runs[: 1 + bool(line.note)]:
            run = paragraph.add_run()
            run.text, run.font.size, run.font.bold, run.font.color.rgb = _plain(text), Pt(points), is_bold, _rgb(colour)


def _rgb(colour: str) -> Any:
    return RGBColor.from_string(colour)  # type: ignore[no-untyped-call]


def _plain(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _for_a_cell(text: str) -> str:
    return " " * bool(_RUNS_IN_A_CELL.match(text)) + _plain(text)
