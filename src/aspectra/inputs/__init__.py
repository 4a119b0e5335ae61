"""Exports become batches of strings; a survey then says what the columns are for."""

from aspectra.inputs.source import Batch, Source, open_reviews
from aspectra.inputs.surveying import Survey, survey

__all__ = ["Batch", "Source", "Survey", "open_reviews", "survey"]
