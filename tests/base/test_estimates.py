"""The truths are planted: each review tells the statement with the probability that the model gives it."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

from aspectra.base.answers import Answers
from aspectra.base.chance import Figure
from aspectra.base.estimates import ALLOWANCE, MODEL, PERSON, Population, Sample, as_read, corrected, with_chance


def of_random_checks(found, said, population):
    ones = np.ones(len(found))
    return corrected(population, Sample(np.array(found, bool), np.array(said, bool), ones, ones), population.total)


def planted(size, seed, missed=0.0):
    """Probabilities, the reading and the truth. `missed` is the share that tell it in words that the model misses."""
    random = np.random.default_rng(seed)
    probabilities = expit(random.normal(-4, 2.5, size))
    return probabilities, probabilities > 0.35, random.random(size) < np.maximum(probabilities, missed)


def after_answers(probabilities, found, truth, count, seed, selected=None):
    selected = np.ones(len(found), bool) if selected is None else selected
    answers = Answers.drawn("The parcel came late", np.arange(len(found)), probabilities, seed=seed)
    answers.given[PERSON].update((row, truth[row]) for row in answers.rows[selected[answers.rows]][:count].tolist())
    sample = answers.sample(found[answers.rows], selected[answers.rows].astype(float))
    size = selected.sum()
    population = Population(size, (found & selected).sum(), (~found & selected).sum())
    return corrected(population, sample, size).times(size), sample


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    ("share", "recall", "precision"), [(0.012, 0.3, 0.3), (0.02, 0.9, 0.9), (0.1, 0.6, 0.6), (0.4, 0.5, 0.9)]
)
def test_ranges_of_random_checks_hold_and_are_narrower_than_the_labels_give(share, recall, precision, is_weighted):
    random, size, checks = np.random.default_rng(0), 100_000, 200
    is_so = random.random(size) < share
    found = random.random(size) < np.where(is_so, recall, share * recall * (1 / precision - 1) / (1 - share))
    weights = random.lognormal(0.4 * is_so, 0.5) if is_weighted else np.ones(size)
    population, truth = Population(weights.sum(), weights @ found, weights @ ~found), weights @ is_so / weights.sum()
    draws = [random.choice(size, checks, replace=False) for _ in range(400)]
    figures = [
        corrected(population, Sample(found[one], is_so[one], weights[one], np.ones(checks)), size) for one in draws
    ]
    figures = [figure for figure in figures if figure]
    assert np.mean([figure.low <= truth <= figure.high for figure in figures]) >= 0.9
    assert np.mean([figure.value for figure in figures]) == pytest.approx(truth, rel=0.15)
    if not is_weighted:
        alone = [binomtest(int(is_so[one].sum()), checks).proportion_ci(method="wilson") for one in draws[:100]]
        assert np.mean([one.high - one.low for one in figures]) < np.mean([one.high - one.low for one in alone])


def test_many_checks_give_the_regression_estimate():
    """20% are counted. Three quarters of those are right, and one in twenty of the others was missed."""
    found, said = [1] * 2000 + [0] * 8000, [1] * 1500 + [0] * 500 + [1] * 400 + [0] * 7600
    assert of_random_checks(found, said, Population(1e7, 2e6, 8e6)).value == pytest.approx(0.15 + 0.04, abs=2e-4)


def test_one_label_among_thirty_cannot_take_a_share_to_nothing():
    right, wrong = (of_random_checks([1] + [0] * 29, [one] + [0] * 29, Population(2000, 130, 1870)) for one in (1, 0))
    assert 0.03 < wrong.value < right.value < 0.065 < wrong.high


def test_nothing_is_corrected_by_too_few_checks_or_by_checks_that_do_not_bear_on_it():
    population = Population(2000, 130, 1870)
    assert of_random_checks([1] * 19, [1] * 19, population) is None
    assert of_random_checks([0] * 60, [0] * 60, population) is None
    assert of_random_checks([0] * 60, [1] + [0] * 59, population).answers == 60


def test_weighted_by_their_chances_the_answers_give_the_true_count_on_average():
    probabilities, found, truth = planted(2000, 0, missed=0.02)
    samples = [after_answers(probabilities, found, truth, 80, seed)[1] for seed in range(600)]
    assert np.mean([(one.odds + 1) @ one.said for one in samples]) == pytest.approx(truth.sum(), rel=0.04)


@pytest.mark.parametrize("missed", [0, 0.04])
@pytest.mark.parametrize("every", [1, 4])
def test_after_eighty_answers_the_range_holds_in_all_reviews_and_in_a_slice(missed, every):
    probabilities, found, truth = planted(2000, 1, missed)
    selected = np.arange(2000) % every == 0
    figures = [after_answers(probabilities, found, truth, 80, seed, selected)[0] for seed in range(200)]
    assert np.mean([one.low <= truth[selected].sum() <= one.high for one in figures]) >= 0.9
    assert np.mean([one.value for one in figures]) == pytest.approx(truth[selected].sum(), rel=0.1)


def test_many_reviews_that_complain_of_nothing_hardly_widen_a_checked_range():
    reading = planted(1000, 4)
    widths = [
        np.mean([np.ptp([one.low, one.high]) for seed in range(20) for one in after_answers(*own, 80, seed)[:1]])
        for own in (reading, [np.pad(one, (0, 4000)) for one in reading])
    ]
    assert widths[1] < 1.5 * widths[0]


def test_answers_for_all_of_a_sampled_index_stand_for_the_other_reviews_too():
    probabilities, found, truth = planted(20_000, 3, missed=0.05)
    answers, ones = Answers.drawn("Cold food", np.arange(2000), probabilities[:2000], part=0.1), np.ones(2000)
    answers.given[PERSON].update(enumerate(truth[:2000]))
    figure = corrected(Population(20_000, found.sum(), (~found).sum()), answers.sample(found[answers.rows], ones), 1)
    assert figure.low < truth.mean() < figure.high < 1.3 * figure.low


@pytest.mark.parametrize("size", [5, 300])
def test_with_every_review_answered_the_count_is_exact(size):
    probabilities, found, truth = planted(size, 2, missed=0.1)
    figure, _ = after_answers(probabilities, found, truth, size, 0)
    assert (figure.low, figure.value, figure.high) == pytest.approx([truth.sum()] * 3)


def test_answers_count_up_to_the_first_gap_and_a_person_overrules_a_model():
    answers, ones = Answers.drawn("Cold food", np.arange(50), np.full(50, 0.2)), np.ones(50)
    first, second, third, _, fifth = answers.rows[:5].tolist()
    answers.given[MODEL].update({first: True, second: None, third: True, fifth: True})
    answers.given[PERSON][first] = False
    sample = answers.sample(ones > 0, ones)
    assert (sample.said.tolist(), sample.by) == ([False, True], MODEL)
    answers.given[PERSON][third] = True
    assert answers.sample(ones > 0, ones).by == PERSON


@pytest.mark.parametrize("share", [0, 0.003, 0.057, 0.5, 1])
def test_an_unchecked_range_does_not_vanish_among_a_million_reviews(share):
    figure, chance = with_chance(as_read(share, 10**6, ALLOWANCE["aspect"]), 10**6), Figure.share(share * 1e6, 1e6)
    assert 0 <= figure.low <= share <= figure.high <= 1
    assert figure.high - figure.low > max(10 * (chance.high - chance.low), 0.4 * min(share, 1 - share))
