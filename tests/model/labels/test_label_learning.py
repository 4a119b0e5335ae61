from dataclasses import replace

import numpy as np
import pytest

import aspectra
from aspectra.base import notes
from aspectra.base.reasons import ReasonList, read_reasons
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.reasons.component import Reasons
from aspectra.components.sentiment.component import Sentiment
from aspectra.errors import AspectraError
from aspectra.model.labels.files import write_labels
from aspectra.model.labels.label import Label, Labels, Quote
from aspectra.model.labels.learning import learn_from_labels
from aspectra.model.labels.reason_learning import learn_reasons
from aspectra.model.labels.scoring import evaluate
from aspectra.model.storage import load_model
from aspectra.text.segments import segment_texts

# The seeds get each of these wrong: by a seed in another sense, by a miss, or in sentiment.
CORRECTIONS = [
    Label("There is room for improvement.", ()),
    Label("The lift took an age to come.", ("location",), "negative"),
    Label("The breakfast was awful.", ("breakfast",), "positive"),
    Label("We came by train. The wifi was superb. Our dog slept.", ()).feeling(
        [("wifi", "neutral"), ("noise", "mixed")]
    ),
]


@pytest.fixture(scope="module")
def sample(demo_texts):
    return segment_texts(demo_texts)


@pytest.fixture(scope="module")
def as_read(pipeline, sample):
    """Labels that say of each distinct segment what the model does."""
    prediction, names = predict(pipeline, sample), pipeline.seeds.names
    said = {text: {} for text in sample.texts}
    mentions = prediction.mentions
    for segment, aspect, sign in zip(
        mentions.segment, mentions.aspect, prediction[Sentiment].of_mentions.sign, strict=True
    ):
        said[sample.texts[segment]][names[aspect]] = ("neutral", "positive", "negative")[sign]
    reviews = {text: sample.source.original[start:end] for text, start, end in cells_of(sample)}
    return [Label(text, (), review=reviews[text]).feeling(own.items()) for text, own in said.items()]


def cells_of(sample):
    starts = np.append(sample.source.cell_starts, len(sample.source.original))
    return zip(sample.texts, starts[sample.cell], starts[sample.cell + 1], strict=True)


def predict(pipeline, segments, heading=0):
    return pipeline.predict(segments, np.full(len(segments), heading))


def mentions(pipeline, segments):
    return predict(pipeline, segments).scores > 0.5


def test_corrected_texts_come_out_as_labelled_and_little_else_changes(pipeline, sample):
    taught = learn_from_labels(pipeline, sample, Labels(CORRECTIONS))
    before, after = (evaluate(one, Labels(CORRECTIONS), ()) for one in (pipeline, taught))
    assert len(before.mistakes) >= 3
    assert (after.mistakes, after.verdicts.value) == ({}, 1)
    old, new = mentions(pipeline, sample), mentions(taught, sample)
    assert 2 * (old & new).sum() / (old.sum() + new.sum()) > 0.95


def test_one_label_against_a_seed_leaves_its_other_mentions(pipeline, sample):
    taught = learn_from_labels(pipeline, sample, Labels(CORRECTIONS[:1]))
    before, after = (mentions(one, sample).sum(axis=0) for one in (pipeline, taught))
    assert after == pytest.approx(before, rel=0.08)


def test_a_label_on_a_long_text_gives_its_aspect_to_one_segment(pipeline, sample):
    label = Label("We came by train. The lift rattled all night. Our son is six.", ("noise",))
    found = mentions(learn_from_labels(pipeline, sample, Labels([label])), segment_texts([label.text]))
    assert found[:, pipeline.seeds.names.index("noise")].tolist() == [False, True, False]
    assert found.sum() == 1


@pytest.mark.parametrize(
    "form", ["{}\n\nKind regards,\nJohn Smithers", "Pros: the view\nCons: {}", "• {}\n• It rained"]
)
def test_a_label_holds_for_a_cell_with_words_that_are_no_segment(pipeline, sample, form):
    label = Label(form.format("The wifi was slow."), ("noise",))
    found = mentions(learn_from_labels(pipeline, sample, Labels([label])), segment_texts([label.text]))
    assert np.flatnonzero(found.any(axis=0)).tolist() == [pipeline.seeds.names.index("noise")]


def test_a_sentiment_holds_under_its_own_heading_only(pipeline, sample):
    taught = learn_from_labels(pipeline, sample, Labels([Label("The bed", ("room",), "neutral", heading="cons")]))
    text = segment_texts(["the BED."])
    assert [predict(taught, text, heading)[Sentiment].of_mentions.sign.tolist() for heading in (-1, 1)] == [[0], [1]]


def test_what_labels_teach_carries_over_to_other_texts(pipeline, sample, as_read):
    parking = [label for label in as_read if "parking" in label.text.lower() or "car park" in label.text.lower()]
    labels = [label for label in as_read if label not in parking][:100]
    labels += [label.feeling([("wifi", None)]) for label in parking[::2]]
    taught = learn_from_labels(pipeline, sample, Labels(labels))
    unseen = np.isin(sample.texts, [label.text for label in parking[1::2]]), pipeline.seeds.names.index("wifi")
    assert mentions(pipeline, sample)[unseen].mean() < 0.1
    assert mentions(taught, sample)[unseen].mean() > 0.6


def test_sentiment_is_learned_for_its_aspect(pipeline, sample, as_read):
    """To this user, a remark on the location that judges nothing is a complaint."""
    names, own = pipeline.seeds.names, [f"The hotel is {n} minutes from the station." for n in range(5, 35)]
    labels = Labels([*as_read[:100], *(Label(text, ("location",), "negative") for text in own)])
    unseen = segment_texts(["The hotel is 4 minutes from the station.", "The staff were lovely."])
    asked = np.arange(2), np.array([names.index("location"), names.index("staff")])
    before, after = (
        predict(one, unseen)[Sentiment].of_aspects(*asked).sign
        for one in (pipeline, learn_from_labels(pipeline, sample, labels))
    )
    assert (before[0] >= 0, after.tolist()) == (True, [-1, 1])


def test_labels_that_are_older_than_an_aspect_say_nothing_of_it(pipeline, sample, as_read):
    names = pipeline.seeds.names
    among = tuple(name for name in names[:-1] if name != "wifi")
    labels = Labels(replace(label.renamed({"wifi": None}), among=among) for label in as_read[:300])
    before, after = (
        mentions(one, sample).sum(axis=0) for one in (pipeline, learn_from_labels(pipeline, sample, labels))
    )
    assert after[names.index("wifi")] == pytest.approx(before[names.index("wifi")], rel=0.1)
    assert evaluate(pipeline, labels, ()).aspects.filter(aspect="wifi")["found"].item() == 0


def test_a_correction_that_does_harm_on_held_out_texts_is_not_kept(pipeline, sample, as_read, caplog):
    """The model is right about every label, and so whatever else it learns can only be worse."""
    with caplog.at_level("INFO", "aspectra"):
        taught = learn_from_labels(pipeline, sample, Labels(as_read[:350]))
    assert taught[Aspects].corrections == ()
    assert "so that part is not learned" in caplog.text


def test_the_users_labels_show_up_a_teacher_that_misleads(pipeline, sample, as_read):
    swapped = Labels(label.renamed({"room": "staff", "staff": "room"}) for label in as_read[100:400])
    misled = learn_from_labels(pipeline, sample, Labels(), swapped)
    with notes.collect_warnings() as warnings:
        saved = learn_from_labels(pipeline, sample, Labels(as_read[:100]), swapped)
    learned = [one.with_component(replace(one[Aspects], overrides=None)) for one in (misled, saved)]
    agreements = [(mentions(one, sample) == mentions(pipeline, sample)).all(axis=1).mean() for one in learned]
    assert agreements[0] < 0.9 < agreements[1]
    assert "By your own labels" in warnings[0]


def test_a_coded_review_keeps_the_teachers_answers_where_they_are_quoted(pipeline, sample):
    """No model would read it so. The user's label of its last sentence overrules the teacher's."""
    review = "The wifi was superb. We came by train. The room was dirty. Our dog slept."
    quotes = (Quote("by train", "wifi", "negative"), Quote("dog slept", "noise", "negative"))
    answers = [
        Label(review, ("noise", "wifi"), "negative", quotes=quotes, leaving=True, whole_only=True),
        Label("We came by train.", ("price",), "positive", leaving=False, whole_only=True),
        Label("We will never come back.", (), "negative", leaving=False, whole_only=True),
    ]
    taught = learn_from_labels(
        pipeline, sample, Labels([Label("Our dog slept.", ("room",), "positive")]), Labels(answers)
    )
    prediction = predict(taught, segment_texts([review, "We will never come back."]))
    names, sentiment = [taught.seeds.names[aspect] for aspect in prediction.mentions.aspect], prediction[Sentiment]
    assert names == ["general", "wifi", "general", "room", "general"]
    assert sentiment.of_mentions.sign[[1, 3]].tolist() == [-1, 1]
    is_leaving = sentiment.intents == INTENTS.index("leaving")
    assert (is_leaving[:4].sum(), is_leaving[4]) == (1, False)


def test_labels_without_a_sentiment_leave_it_alone(pipeline, sample):
    assert learn_from_labels(pipeline, sample, Labels(CORRECTIONS[:1]))[Sentiment] is pipeline[Sentiment]


def test_the_order_of_the_labels_changes_nothing(pipeline, sample):
    one, other = (learn_from_labels(pipeline, sample, Labels(CORRECTIONS[::step])) for step in (1, -1))
    assert np.array_equal(
        predict(one, sample)[Sentiment].of_mentions.score, predict(other, sample)[Sentiment].of_mentions.score
    )


@pytest.mark.parametrize("engine", ["encoder", "fast"])
def test_a_saved_model_keeps_its_corrections_but_not_their_text(demo_texts, demo_aspects, tmp_path, engine):
    write_labels(tmp_path / "labels.xlsx", Labels(CORRECTIONS))
    options = {"labels": tmp_path / "labels.xlsx", "reader": "small", "sentiment_model": "none", "engine": engine}
    aspectra.fit(demo_texts[:60], demo_aspects, **options).save(tmp_path / "model")
    texts = [f"Hello again! {label.text.upper()}" for label in CORRECTIONS]
    reviews = aspectra.load(tmp_path / "model").analyze(texts).reviews
    for row, label in zip(reviews.iter_rows(named=True), CORRECTIONS, strict=True):
        said = {name[10:]: value for name, value in row.items() if name.startswith("sentiment_") and value}
        assert said == {aspect: label.sentiment_of(aspect) for aspect in label.aspects}
    assert not any(b"our dog" in file.read_bytes().lower() for file in (tmp_path / "model").rglob("*.*"))
    fitted = load_model(tmp_path / "model")
    assert fitted.pipeline[Aspects].corrections
    with pytest.raises(AspectraError, match="taught every one"):
        evaluate(fitted.pipeline, Labels(CORRECTIONS), fitted.record["taught"])


def test_labels_in_another_encoding_are_not_sent_to_the_reviews_flag(demo_aspects, tmp_path):
    (tmp_path / "labels.csv").write_bytes("text,aspects\nA fine café,breakfast\n".encode("cp1252"))
    with pytest.raises(AspectraError, match="Save it as CSV UTF-8"):
        aspectra.fit(["Fine"], demo_aspects, labels=tmp_path / "labels.csv")


def test_labelled_reasons_hold_for_their_texts_and_hers_overrule_the_teachers(pipeline):
    slow, dirty = "The wifi is slow", "The room is dirty"
    listed = ReasonList(read_reasons([slow, dirty]), "list")
    counting = pipeline.with_component(pipeline[Reasons].with_list(listed, pipeline.seeds))
    texts = ["The wifi was very slow.", "We waited an hour. The lift was broken.", "It rained. The room was dirty."]
    quotes = (Quote("lift", "general", "negative", slow), Quote("waited", "general", "negative", dirty))
    labels = [
        Label(texts[0], (), among=(), reasons=()),
        Label(texts[1], (), among=(), reasons=(slow, dirty), quotes=quotes),
        Label(texts[2], (), among=(), reasons=(dirty,), whole_only=True),
        Label("The room was dirty.", (), among=(), reasons=(slow,)),
    ]
    prediction = predict(counting.with_component(learn_reasons(counting, Labels(labels))), segment_texts(texts))
    told = zip(prediction.mentions.segment.tolist(), prediction[Reasons].statements, strict=True)
    assert [pair for pair in told if pair[1]] == [(1, dirty), (2, slow), (4, slow)]


@pytest.mark.parametrize(("whole_only", "kept"), [(False, True), (True, False)])
def test_her_labels_say_nothing_of_a_reason_that_is_newer_than_they_are(pipeline, whole_only, kept):
    """A teacher has seen the whole list, so its silence is an answer."""
    slow, dirty = "The wifi is slow", "The room is dirty"
    listed = ReasonList(read_reasons([slow, dirty]), "list")
    counting = pipeline.with_component(pipeline[Reasons].with_list(listed, pipeline.seeds))
    texts = [f"The room was {word}dirty." for word in ("", "very ", "so ", "really ", "quite ", "rather ", "a bit ")]
    labels = [Label(text, (), among=(), reasons=(), whole_only=whole_only) for text in texts]
    labels += [Label("The wifi crawled.", (), among=(), reasons=(slow,))]
    with notes.collect_warnings() as warnings:
        taught = learn_reasons(counting, Labels([*labels, Label("Cold eggs.", (), reasons=("Breakfast is cold",))]))
    told = predict(counting.with_component(taught), segment_texts(texts))[Reasons].statements
    assert (told == dirty).sum() == kept * len(texts)
    assert "such as 'Breakfast is cold'" in warnings[0]
