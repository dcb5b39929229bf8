"""`python -m tests.engine.picture` redraws docs/band.svg from the real engine's screen."""

import tempfile
from html import escape
from itertools import groupby

from tests.engine.model import bash
from tests.engine.screen import on_screen
from tests.wheel import ROOT
from tests.workspace import Workspace

COLUMNS = 72
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 20, 12
NAMED_COLORS = {"default": "#e6e6e6", "brown": "#d7af5f"}


def svg(cells, rows):
    """Some rows of a pyte screen, with each run of one style placed at its own column."""
    width, height = cells.columns * CELL_WIDTH + 2 * MARGIN, len(rows) * CELL_HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}"'
        ' font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">',
        '<rect width="100%" height="100%" rx="6" fill="#1c1c1c"/>',
    ]
    for number, row in enumerate(rows):
        line, column = [cells.buffer[row][at] for at in range(cells.columns)], 0
        for (color, is_bold), run in groupby(line, lambda cell: (cell.fg, cell.bold)):
            text = "".join(cell.data for cell in run)
            if words := text.strip():
                left = MARGIN + (column + text.index(words)) * CELL_WIDTH
                is_hex = all(digit in "0123456789abcdef" for digit in color)
                fill = f"#{color}" if is_hex else NAMED_COLORS.get(color, color)
                parts.append(
                    f'<text x="{left:.1f}" y="{MARGIN + number * CELL_HEIGHT + 15}" fill="{fill}"'
                    f' font-weight="{"bold" if is_bold else "normal"}" xml:space="preserve"'
                    f' textLength="{len(words) * CELL_WIDTH:.1f}">{escape(words)}</text>'
                )
            column += len(text)
    return "\n".join([*parts, "</svg>\n"])


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Workspace(folder)
        work.write("band.py", (ROOT / "docs/examples/decision_band.py").read_text("utf-8"))
        work.hooktypes("build", "band.py", "--out", "band")
        steps = [bash("git push --force origin main")]
        with on_screen(work, "--plugin-dir", "band", steps=steps, columns=COLUMNS) as screen:
            screen.submit("Push my work")
            screen.wait_for("[ Hide ]")
            screen.wait_for("? for shortcuts")
            lines = screen.text.split("\n")
            band = next(row for row, line in enumerate(lines) if "[ Hide ]" in line)
            picture = svg(screen.cells, range(band, band + 5))
    (ROOT / "docs/band.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
