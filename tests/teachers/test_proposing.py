import json

import pytest

from aspectra.advice.discovery import as_aspects, propose
from aspectra.base.aspects import read_aspects
from aspectra.base.options import FitOptions, InputOptions
from aspectra.inputs.reviews import Reviews

pytestmark = pytest.mark.usefixtures("own_answers")


def test_discover_keeps_those_of_a_teachers_seeds_that_the_text_has(stand_in, demo_texts):
    proposed = [
        {"name": "Sleep", "description": "Beds and quiet", "seeds": ["hammock", "bed"]},
        {"name": "Golf", "description": "The course", "seeds": ["caddie"]},
    ]
    server = stand_in(lambda request: json.dumps({"aspects": proposed}))
    profile = Reviews.open(demo_texts[:60], InputOptions()).profile(sample_rows=100)
    found = propose(profile, FitOptions(teacher=server.url, teacher_budget=7))
    assert as_aspects(found) == read_aspects({"Sleep": {"seeds": ["bed"], "description": "Beds and quiet"}})
    assert [len(request["material"]["texts"]) for request in server.requests] == [7]
