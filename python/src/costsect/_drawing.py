"""A tree of boxes, as a picture for a notebook."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

_MARGIN, _GAP, _BOX_HEIGHT, _LEVEL_HEIGHT, _TOP = 16, 8, 38, 80, 44
_CHARACTER_WIDTH = 7.3
_MOST_CHARACTERS = 24
# A notebook puts every picture in one page, where a style sheet would reach the others.
_INK, _FAINT, _MARKED = "#20242c", "#5a6270", "#c2410c"
_PAPER = "#fdfcf9"
_FILLS = {"probe": "#ffffff", "answer": "#e3efea", "folded": _PAPER}


@dataclass
class Box:
    """A node, with the verdict that leads to it. A marked one lies on the costliest path."""

    kind: Literal["probe", "answer", "folded"]
    verdict: str
    name: str
    note: str
    is_marked: bool
    children: list[Box] = field(default_factory=list)

    @property
    def width(self) -> float:
        return _GAP + max(_width(_shorten(text)) for text in (self.verdict, self.name, self.note))

    @property
    def tree_width(self) -> float:
        return max(self.width + _GAP, sum(child.tree_width for child in self.children))

    @property
    def levels(self) -> int:
        return 1 + max((child.levels for child in self.children), default=0)


def figure(number: float) -> str:
    """Write a number for a person: whole if it is short, and otherwise to six digits."""
    return f"{number:,.0f}" if 1e5 <= number < 1e12 else f"{number:,.6g}"


def draw(root: Box, title: str) -> str:
    """Draw the tree as SVG."""
    legend = "The thick line is the costliest path." if root.is_marked else ""
    width = round(max(root.tree_width, _width(title), _width(legend))) + 2 * _MARGIN
    height = _TOP + root.levels * _LEVEL_HEIGHT
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" font-size="12" text-anchor="middle" '
            'font-family="ui-monospace, Menlo, Consolas, monospace">',
            f"<title>{_escape(title)}</title>",
            f'<rect width="100%" height="100%" rx="10" fill="{_PAPER}"/>',
            _text(width / 2, 26, title, _INK),
            *_tree(root, width / 2, _TOP),
            _text(width / 2, height - _MARGIN, legend, _FAINT),
            "</svg>",
        ]
    )


def _tree(box: Box, x: float, y: float) -> Iterator[str]:
    left = x - sum(child.tree_width for child in box.children) / 2
    for child in box.children:
        child_x, child_y = left + child.tree_width / 2, y + _LEVEL_HEIGHT
        left += child.tree_width
        yield (
            f'<path d="M{x:.1f} {y + _BOX_HEIGHT}v10H{child_x:.1f}v12" fill="none" '
            f"{_stroke(child)}/>"
        )
        yield _text(child_x, child_y - 6, child.verdict, _MARKED if child.is_marked else _FAINT)
        yield from _tree(child, child_x, child_y)
    dashes = ' stroke-dasharray="4 3"' if box.kind == "folded" else ""
    yield (
        f'<g><title>{_escape(box.name)}</title><rect x="{x - box.width / 2:.1f}" y="{y}" '
        f'width="{box.width:.1f}" height="{_BOX_HEIGHT}" rx="6" fill="{_FILLS[box.kind]}" '
        f"{_stroke(box)}{dashes}/>"
    )
    yield _text(x, y + (16 if box.note else 23), _shorten(box.name), _INK)
    yield _text(x, y + 31, _shorten(box.note), _FAINT) + "</g>"


def _stroke(box: Box) -> str:
    return f'stroke="{_MARKED}" stroke-width="2.5"' if box.is_marked else f'stroke="{_FAINT}"'


def _text(x: float, y: float, text: str, colour: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" fill="{colour}">{_escape(text)}</text>' if text else ""


def _escape(text: str) -> str:
    # XML has no way to write most control characters.
    return html.escape("".join(each if each.isprintable() else " " for each in text))


def _shorten(text: str) -> str:
    half = _MOST_CHARACTERS // 2
    return text if len(text) <= _MOST_CHARACTERS else f"{text[: half - 1]}…{text[-half:]}"


def _width(text: str) -> float:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return (len(text) + wide) * _CHARACTER_WIDTH
