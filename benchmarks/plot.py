"""Draws the first table of docs/benchmarks.md: `python -m benchmarks.plot`. It needs the extra `graphiti`."""

from pathlib import Path

from matplotlib.figure import Figure

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"
OURS, THEIRS = "#1f6feb", "#8c959f"


def first_table() -> list[list[str]]:
    table = next(each for each in PAGE.read_text(encoding="utf-8").split("\n\n") if each.startswith("|"))
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    return [header, *rows]


def draw() -> None:
    (_, *measures), *rows = first_table()
    names, figure = [row[0].replace("`", "") for row in rows], Figure(figsize=(11, 2.2), layout="constrained")
    for column, (measure, axes) in enumerate(
        zip(measures, figure.subplots(1, len(measures), sharey=True), strict=True)
    ):
        cells = [row[column + 1] for row in rows]
        colours = [OURS if name.startswith("graphmem") else THEIRS for name in names]
        axes.bar_label(axes.barh(names, [float(x.replace(",", "")) for x in cells], color=colours), cells, padding=3)
        axes.set(title=measure, xticks=[], xmargin=0.2, frame_on=False, ylim=(len(rows) - 0.5, -0.5))
    figure.savefig(PAGE.parent / "images" / "benchmarks.png", dpi=90)


if __name__ == "__main__":
    draw()
