"""Proposes entries for the complaints that no entry of the model explains."""

from aspectra.jobs.reporting import Parts, Report
from aspectra.model.storage import Fitted


def with_new(report: Report, fitted: Fitted, parts: Parts) -> Report:
    return report
