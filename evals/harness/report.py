"""One HTML page, needing no other file, for all the results in a folder."""

import io
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from importlib.util import find_spec
from pathlib import Path

from pydantic import ValidationError

from najimi.evals.harness.results import Plot, Result, Table

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Najimi evaluations</title>
<meta name="viewport" content="width=device-width"><style>
body {{ font: 16px/1.5 system-ui; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }}
table {{ border-collapse: collapse; margin: 1rem 0 }} caption {{ text-align: left }}
td, th {{ border-bottom: 1px solid #ddd; padding: .2rem .7rem; text-align: left }}
td {{ vertical-align: top }}
svg {{ max-width: 100%; height: auto }} .missed {{ color: #b00020 }}
</style><h1>Najimi evaluations</h1>{body}</html>"""


def save(result: Result, folder: Path) -> Path:
    """Write the result's JSON and plots, and the page again."""
    (folder / f"{result.name}.json").write_text(result.model_dump_json(indent=1), encoding="utf-8")
    body: list[str] = []
    for path in sorted(folder.glob("*.json")):
        with suppress(ValidationError):  # Somebody else's file.
            body += _section(Result.model_validate_json(path.read_bytes()), path)
    (page := folder / "report.html").write_text(PAGE.format(body="\n".join(body)), encoding="utf-8")
    return page


def _section(result: Result, path: Path) -> Iterator[str]:
    yield f"<h2>{escape(result.name)}</h2><p>{escape(result.method)} ({escape(result.machine)})</p>"
    yield from (f'<p class="missed">{escape(failure)}</p>' for failure in result.failures)
    if result.plots and find_spec("matplotlib"):
        path.with_suffix(".svg").write_text(drawing := _draw(result.plots), encoding="utf-8")
        yield drawing
    elif result.plots:
        yield "<p>Plots need Najimi's <code>eval</code> extra.</p>"
    yield from map(_table, [*result.tables, *(it for it in result.listings if it.rows)])


def _table(table: Table) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in table.headings)
    rows = (
        "".join(f"<td>{escape('' if cell is None else str(cell))}</td>" for cell in row)
        for row in table.rows
    )
    return (
        f"<table><caption>{escape(table.title)}</caption><tr>{'<tr>'.join([head, *rows])}</table>"
    )


def _draw(plots: list[Plot]) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    svg = io.StringIO()
    with rc_context({"svg.fonttype": "none", "text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(min(5 * len(plots) + 1, 11), 3.6), layout="constrained")
        for axes, plot in zip(figure.subplots(1, len(plots), squeeze=False)[0], plots, strict=True):
            axes.set(title=plot.title, xlabel=plot.x_label)
            width = 0.8 / len(plot.series)
            for number, (name, values) in enumerate(plot.series.items()):
                if plot.kind == "lines":
                    axes.plot(plot.x, values, label=name)
                else:
                    places = [at - 0.4 + width * (number + 0.5) for at in range(len(values))]
                    axes.barh(places, values, width, label=name)
                    axes.set_yticks(range(len(values)), plot.x)
                    axes.yaxis.set_inverted(True)
            if len(plot.series) > 1:
                axes.legend()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator")))
    return "<svg" + svg.getvalue().partition("<svg")[2]
