"""Filling in the page's template."""

import base64
import functools
import hashlib
import json
import re
import typing
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from verify_claims._reports import app_text, cases, causes, grid
from verify_claims._reports.escapes import printable
from verify_claims._reports.limits import limits, without_repeats
from verify_claims._reports.markdown import is_url
from verify_claims._results import Result, Results, Status, baseline_notes, word_diff
from verify_claims._results.result import Flowchart
from verify_claims._wording import counted, shortened

_FOLDER = Path(__file__).parent
_SCRIPTS = ("elements.js", "traces.js", "measured.js", "details.js", "pair.js", "page.js")


@functools.cache
def template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_make_printable,
    )
    environment.filters.update(
        verdict=grid.verdict, short_summary=grid.short_summary, anchor=_anchor, prose=_prose
    )
    environment.filters.update(shortened=shortened, known=cases.is_known, is_url=is_url, quoted=_quoted)
    return environment.from_string(_asset("page.html.j2"))


def render(results: Results) -> dict[str, Iterator[str]]:
    environment = template().environment
    script = "".join(_asset(name) for name in _SCRIPTS)
    apps, others = _apps(results, environment)
    page = template().generate(
        results=results,
        title=next((table.title for table in grid.grids(results)), "No results"),
        apps=apps,
        overview=_overview(others, environment),
        grids=grid.grids(others),
        grid=grid,
        nothing_checked=cases.nothing_checked(results),
        statuses=typing.get_args(Status),
        groups=list(dict.fromkeys(result.group for result in others.results if result.group)),
        style=Markup(_asset("page.css") + _asset("answers.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        plots=_plots(results, environment),
        graphs=_graphs(results, environment),
        data=_data(results),
    )
    return {"index.html": page}


def _apps(results: Results, environment: jinja2.Environment) -> tuple[Markup, Results]:
    """Return the comparisons of apps as HTML, and the other results."""
    if not any(result.is_about_app or result.failure or result.coverage for result in results.results):
        return Markup(), results
    from verify_claims._reports.page.apps import split

    views, others = split(without_repeats(results))
    drawing = environment.from_string(_asset("graph.html.j2"))
    html = environment.from_string(_asset("apps.html.j2")).render(
        views=views,
        results=results,
        text=app_text,
        limits=limits,
        counted=counted,
        appended=baseline_notes.appended,
        diff=word_diff.pieces,
        draw=lambda layouts: Markup(drawing.render(layouts=layouts)),
    )
    return Markup(html), others


def _overview(results: Results, environment: jinja2.Environment) -> Markup:
    if not (found := causes.overviews(results)):
        return Markup()
    page = environment.from_string(_asset("overview.html.j2"))
    return Markup(page.render(overviews=found, results=results, causes=causes, grid=grid))


def _plots(results: Results, environment: jinja2.Environment) -> Markup:
    if not any(result.measured and "run" in result.measured.quantities for result in results.results):
        return Markup()
    from verify_claims._reports.page.plots import plots
    from verify_claims._reports.timings import METHOD

    return Markup(
        environment.from_string(_asset("plots.html.j2")).render(plots=plots(results), method=METHOD)
    )


def _graphs(results: Results, environment: jinja2.Environment) -> Iterator[tuple[list[str], Markup]]:
    """Yield the SVG of each distinct flowchart, after the anchors of the results that show it."""
    charts: dict[str, tuple[Flowchart, list[str]]] = {}
    for result in results.results:
        if chart := result.flowchart:
            charts.setdefault(repr(chart), (chart, []))[1].append(_anchor(result))
    if not charts:
        return
    from verify_claims._reports.page.graph import lay_out

    template = environment.from_string(_asset("graph.html.j2"))
    for chart, anchors in charts.values():
        if layouts := lay_out(chart):
            yield anchors, Markup(template.render(layouts=layouts))


def _data(results: Results) -> Iterator[Markup]:
    """Yield the members of one JSON object, a result at a time."""
    for index, result in enumerate(results.results):
        member = json.dumps(
            {
                _anchor(result): result.model_dump(
                    exclude_defaults=True, exclude={"flowchart", "coverage", "search"}
                )
            },
            separators=(",", ":"),
        )
        yield Markup("," * bool(index) + member[1:-1].replace("<", "\\u003c"))


def _asset(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _anchor(result: Result) -> str:
    return "/".join(map(_quoted, (result.pack, result.claim, result.target)))


def _quoted(part: str) -> str:
    return quote(part, safe="@", errors="backslashreplace")


def _make_printable(value: object) -> object:
    return printable(value) if type(value) is str else value


def _prose(text: str) -> Markup:
    """Return the text as HTML, with its `code spans` set as code."""
    escaped = str(escape(printable(text)))  # Markup would escape the tags that are added below
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped))
