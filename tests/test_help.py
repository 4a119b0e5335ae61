import re

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from aspectra.cli import app


def lines_of(command, *names):
    yield " ".join(names)
    for name, own in getattr(command, "commands", {}).items():
        yield from lines_of(own, *names, name)


def help_of(line):
    result = CliRunner().invoke(app, [*line.split(), "--help"], prog_name="aspectra")
    assert result.exit_code == 0
    return " ".join(re.sub(r"\x1b\[[\d;]*m", "", result.output).split())


@pytest.mark.parametrize("line", list(lines_of(get_command(app))))
def test_the_help_names_no_type_of_python(line):
    assert not re.search(r"<\w|[{}]|\[\[|\.\.\.\.", help_of(line))


def test_the_help_says_what_each_argument_is():
    assert "Usage: aspectra apply MODEL REVIEWS... [OPTIONS]" in help_of("apply")
    assert "REVIEWS: CSV, TSV, xlsx" in help_of("apply")
    assert "Usage: aspectra workbench [REVIEWS] [OPTIONS]" in help_of("workbench")


@pytest.mark.parametrize("command", ["analyze", "fit"])
def test_the_flags_for_research_are_left_out_of_the_help(command):
    assert not re.search("--(student|encoder|tagger)", help_of(command))
