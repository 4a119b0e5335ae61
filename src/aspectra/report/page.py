"""The report as one HTML file that loads nothing from outside."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader

from aspectra.insights.summary import Summary


def render_report(summary: Summary, *, title: str, warnings: Sequence[str]) -> str:
    """The whole of report.html."""
    template = Environment(loader=PackageLoader("aspectra.report"), autoescape=True).get_template("report.html")
    return template.render(title=title, warnings=warnings, aspects=summary.overview.to_dicts())
