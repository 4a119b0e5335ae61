"""The output folder: writing it in resumable parts, and reading it back."""

from aspectra.outputs.finished import Output, read_output
from aspectra.outputs.formats import FORMATS, check_fits
from aspectra.outputs.run import Description, Run, open_run

__all__ = ["FORMATS", "Description", "Output", "Run", "check_fits", "open_run", "read_output"]
