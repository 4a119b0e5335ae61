"""Exports become batches of strings; their profile then says what the columns are for."""

from aspectra.inputs.profile import InputProfile, profile_input
from aspectra.inputs.source import Batch, Source, open_reviews

__all__ = ["Batch", "InputProfile", "Source", "open_reviews", "profile_input"]
