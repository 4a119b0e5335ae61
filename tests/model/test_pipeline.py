from dataclasses import dataclass

import pytest

from aspectra.components.aspects.component import Aspects
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.terms.component import Terms
from aspectra.model.storage import load_model


@dataclass
class Counting:
    name: str
    calls: int = 0

    def predict(self, batch):
        self.calls += 1
        return self.calls


@pytest.fixture
def prediction(fast_model_folder):
    pipeline = load_model(fast_model_folder).pipeline
    return pipeline.predict(pipeline[Segmenter].segment_texts(["The staff were rude"]))


def test_a_component_runs_once_and_only_if_its_output_is_wanted(prediction):
    terms = Counting(Terms.name)
    prediction = prediction.with_component(terms)
    assert prediction[Sentiment].of_mentions.sign.tolist() == [-1]
    assert terms.calls == 0
    assert [prediction[Terms], prediction[Terms]] == [1, 1]


def test_a_new_component_keeps_the_outputs_before_it_and_drops_those_after(prediction):
    aspects, sentiment = prediction[Aspects], prediction[Sentiment]
    changed = prediction.with_component(Counting(Terms.name))
    assert changed[Aspects] is aspects
    assert changed[Sentiment] is not sentiment
