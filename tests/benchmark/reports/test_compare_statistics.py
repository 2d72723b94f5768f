"""The paired tests and intervals, against SciPy and statsmodels."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from travelplanner_benchmark.reports.paired import (
    bootstrap_interval,
    holm,
    sign_flip_p_value,
    wald_interval,
    wald_p_value,
)


def pairs(won, lost, tied):
    return [Fraction(1)] * won + [Fraction(-1)] * lost + [Fraction(0)] * tied


@pytest.mark.parametrize(("won", "lost"), [(0, 0), (1, 0), (5, 5), (6, 5), (11, 2), (0, 6), (90, 3), (2600, 2400)])
def test_wins_and_losses_get_mcnemars_exact_test(won, lost):
    expected = mcnemar([[10, won], [lost, 10]], exact=True).pvalue
    assert sign_flip_p_value(pairs(won, lost, 20)) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("scale", [1, 3, -7])
@pytest.mark.parametrize("values", [[3, -1, 2, 8, 0, 1, -2, 5, 4, 1], [2, 2, 4], [1, -3, 1], [6, -6, 2, -2]])
def test_other_differences_get_scipys_exact_permutation_test(values, scale):
    expected = stats.permutation_test([values], np.sum, permutation_type="samples", n_resamples=np.inf).pvalue
    assert sign_flip_p_value([Fraction(value, scale) for value in values]) == pytest.approx(expected)


def test_differences_too_fine_to_count_get_nearly_the_same_p_value():
    values = [Fraction(int(value)) for value in np.random.default_rng(0).integers(-8, 9, 400)]
    nudged = [values[0] + Fraction(1, 10**9), *values[1:]]
    assert 0.001 < sign_flip_p_value(values) < 0.5
    assert sign_flip_p_value(nudged) == pytest.approx(sign_flip_p_value(values), rel=0.05)


@pytest.mark.parametrize(("won", "lost", "tied"), [(11, 2, 167), (0, 0, 180), (1, 7, 13), (9, 0, 0)])
def test_the_interval_of_a_difference_is_bonett_and_prices(won, lost, tied):
    n = won + lost + tied + 2
    up, down = (won + 1) / n, (lost + 1) / n
    low, high = stats.norm.interval(0.95, up - down, math.sqrt((up + down - (up - down) ** 2) / n))
    assert wald_interval(pairs(won, lost, tied), [1] * (n - 2)) == pytest.approx([low, min(high, 1)])


def test_the_wald_test_is_statsmodels_with_a_win_and_a_loss_added():
    gains = [Fraction(int(value), 5) for value in np.random.default_rng(0).integers(-18, 21, 180)]
    shares = np.array([*map(float, gains), 8, -8]) / 8
    fit = OLS(shares, np.ones(182)).fit(cov_type="HC0")
    assert wald_p_value(gains, [8] * 180) == pytest.approx(fit.pvalues[0])
    assert wald_interval(gains, [8] * 180) == pytest.approx(list(fit.conf_int()[0]))


def test_the_interval_of_a_micro_difference_is_scipys_paired_bootstrap():
    generator = np.random.default_rng(0)
    checks = generator.integers(1, 5, 180)
    gains = generator.binomial(checks, 0.5) - generator.binomial(checks, 0.4)
    expected = stats.bootstrap(
        (gains, checks),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        random_state=generator,
    )
    interval = bootstrap_interval(list(map(Fraction, gains.tolist())), checks.tolist())
    assert interval == pytest.approx(list(expected.confidence_interval), abs=0.004)


@pytest.mark.parametrize("p_values", [[0.03], [0.04, 0.01, 0.011], [0.02, 0.02, 0.9, 0.6, 0.001]])
def test_holm_is_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(list(multipletests(p_values, method="holm")[1]))
