import itertools
import random

import numpy as np
import pytest

from costsect import SKIP, EndError, Graph, bisect, solve


def test_every_answer_is_found():
    for count in range(1, 10):
        versions = [f"v{n}" for n in range(count)]
        for at, culprit in enumerate(versions):
            result = bisect(versions, culprit.__le__, check_ends=at > 0)
            assert (result.status, result.first_bad, result.confidence) == ("found", culprit, None)
            assert result.last_good == (versions[at - 1] if at else None)
            assert all((it.verdict == "bad") == (it.candidate >= culprit) for it in result.probes)


def test_a_first_item_that_fails_is_no_answer():
    result = bisect(["a", "b", "c"], lambda name: True)
    assert (result.status, result.reason, result.first_bad) == ("undecided", "first_fails", None)


def test_a_test_that_is_flaky_unannounced_is_found_out():
    def search(seed):
        rng = random.Random(seed)
        return bisect(range(200), lambda x: x >= 61 and rng.random() < 0.7, costs=1)

    results = [search(seed) for seed in range(20)]
    assert sum(it.first_bad == 61 and it.checked for it in results) >= 18


def test_125_is_a_skip():
    result = bisect(range(100), lambda x: 125 if 40 < x < 60 else int(x >= 70))
    assert result.first_bad == 70


class Squares:
    def __len__(self):
        return 10**15

    def __getitem__(self, index):
        return index * index


@pytest.mark.parametrize(
    ("candidates", "test", "answer"),
    [
        (range(10**18), lambda x: x >= 10**17 + 1, 10**17 + 1),
        (range(10**30, 10**30 + 10**12, 7), lambda x: x > 10**30 + 70, 10**30 + 77),
        (range(5, -(10**9), -1), lambda x: x < -5, -6),
        (Squares(), lambda x: x > 10**20, (10**10 + 1) ** 2),
        (np.linspace(0, 1, 5), lambda x: x > 0.3, 0.5),
        ([[], [], [1], [1]], len, [1]),
    ],
)
def test_any_sequence_is_searched(candidates, test, answer):
    result = bisect(candidates, test, costs=1)
    assert result.first_bad == answer
    assert sum(probe.purpose == "search" for probe in result.probes) <= 62


@pytest.mark.parametrize("divisor", [1, 4])
def test_costs_give_the_solvers_optimum(divisor):
    rng = random.Random(1)
    costs = [rng.randint(1, 50) / divisor for _ in range(12)]
    weights = [rng.randint(1, 9) for _ in costs]
    options = {"costs": costs, "weights": weights}
    trusting = {"check_ends": False, "confirm": 0}
    results = [bisect(range(12), at.__le__, **trusting, **options) for at in range(12)]
    for result in results:
        assert result.spent.cost == sum(costs[probe.candidate] for probe in result.probes)
    average = np.average([result.spent.cost for result in results], weights=weights)
    assert average == pytest.approx(
        solve(feedback="pass-fail", objective="expected", **options).cost
    )


def test_a_cost_function_over_a_range_that_is_too_long_to_list():
    result = bisect(range(10**6), lambda x: x >= 777, costs=lambda x: x**0.5)
    assert result.first_bad == 777
    assert result.spent.cost == pytest.approx(sum(it.candidate**0.5 for it in result.probes))


def test_skips():
    assert bisect(range(100), lambda x: SKIP if 40 < x < 60 else x >= 70).first_bad == 70
    result = bisect(range(100), lambda x: SKIP if 40 < x < 44 else x >= 42)
    assert (result.status, result.first_bad) == ("ambiguous", None)
    assert list(result.remaining) == [41, 42, 43, 44]
    result = bisect(range(10**12), lambda x: x >= 500, skip=range(100, 10**9))
    assert result.remaining == range(100, 10**9 + 1)
    result = bisect(list("abcdef"), "c".__le__, skip=["c", "b"])
    assert result.remaining == ["b", "c", "d"]
    assert (result.remaining[-1], result.remaining[1:]) == ("d", ["c", "d"])


@pytest.mark.parametrize("options", [{"flaky": True}, {"failure_rates": (0, 0.5)}])
def test_a_flaky_test(options):
    rng = random.Random(2)
    result = bisect(range(100), lambda x: x >= 61 and rng.random() < 0.5, costs=1, **options)
    assert result.first_bad == result.suspects[0].candidate == 61
    assert result.confidence >= 0.99
    assert result.rates.before < 0.15 < 0.25 < result.rates.after


def test_a_measurement_with_a_setup():
    rng, built = random.Random(3), []

    def measure(x):
        assert built[-1] == x
        return rng.gauss(10 if x < 23 else 8, 1)

    options = {"measured": True, "confidence": 0.999, "setup_costs": 20.5}
    result = bisect(range(50), measure, setup=built.append, **options)
    assert result.first_bad == 23
    assert result.confidence >= 0.999
    assert result.change == pytest.approx((10, 8), abs=0.7)
    assert built == [x for x, _ in itertools.groupby(it.candidate for it in result.probes)]
    assert result.spent.setups == len(built) < len(result.probes)
    assert result.spent.cost == 20.5 * len(built) + len(result.probes)


def test_a_setup_may_skip():
    result = bisect(range(4), lambda x: 1 / (x - 1) > 0, setup=lambda x: SKIP if x == 1 else None)
    assert list(result.remaining) == [1, 2]


def test_confirming():
    result = bisect(range(64), lambda x: x >= 20, confirm=3, costs=1)
    probed = [probe.candidate for probe in result.probes]
    assert (result.first_bad, probed.count(19), probed.count(20)) == (20, 4, 4)


def test_limits():
    result = bisect(range(1000), lambda x: x >= 20, max_probes=3)
    assert (result.status, result.reason, len(result.probes)) == ("undecided", "max_probes", 3)
    assert 20 in result.remaining
    assert bisect(range(1000), lambda x: x >= 20, max_time=1e-9).reason == "max_time"
    result = bisect(range(100), lambda x: x >= 20, max_failures=2)
    assert result.first_bad == 20
    assert sum(probe.verdict == "bad" for probe in result.probes) <= 2


def test_a_last_candidate_that_passes_is_no_answer():
    with pytest.raises(EndError, match="the bad end, 9, passes") as caught:
        bisect(range(10), lambda x: False)
    assert caught.value.result.first_bad is None


def test_random_graphs():
    rng = random.Random(4)
    for _ in range(10):
        parents, ancestors = {}, {0: {0}}
        for commit in range(1, 15):
            parents[commit] = rng.sample(range(commit), min(commit, 2))
            ancestors[commit] = {commit}.union(*(ancestors[it] for it in parents[commit]))
        graph = Graph(dict(reversed(parents.items())), good=0, bad=14)
        for culprit in ancestors[14] - {0}:
            bad = {commit for commit in ancestors if culprit in ancestors[commit]}
            assert bisect(graph, bad.__contains__, costs=lambda x: 1 + x % 3).first_bad == culprit


def test_a_fault_that_was_fixed_on_the_good_branch_is_not_blamed_on_another_commit():
    graph = Graph({"fix": ["base"], "a": ["base"], "b": ["a"]}, good="fix", bad="b")
    with pytest.raises(EndError, match="the merge base, 'base', is bad"):
        bisect(graph, lambda commit: commit != "fix")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bisect(range(9), lambda x: None), TypeError, "gave None for"),
        (lambda: bisect(range(9), lambda x: "good"), TypeError, "give True"),
        (lambda: bisect(range(9), float), TypeError, "measured=True"),
        (lambda: bisect(range(9), bool, measured=True), TypeError, "give a number"),
        (lambda: bisect(range(9), lambda x: np.nan, measured=True), ValueError, "finite"),
        (lambda: bisect(range(9), bool, flaky=True, measured=True), ValueError, "choose one"),
        (lambda: bisect(range(9), bool, failure_rates=0.3), TypeError, "a pair"),
        (lambda: bisect(range(9), bool, failure_rates=(0.5, 0.1)), ValueError, "higher after"),
        (lambda: bisect(range(9), bool, confidence=99), ValueError, "below 1"),
        (lambda: bisect(range(9), bool, skip=[9]), ValueError, "9 is no candidate"),
        (lambda: bisect(["a", "b", "ab"], bool, skip="ab"), TypeError, "as a list"),
        (lambda: bisect([], bool), ValueError, "no candidates"),
        (lambda: bisect(iter([1]), bool), TypeError, "must be a sequence"),
        (lambda: Graph({1: [2], 2: [1]}, bad=1), ValueError, "its own ancestor"),
        (lambda: Graph({"b": "a"}, bad="b"), TypeError, "must be a list"),
        (lambda: Graph({1: []}, bad=2), ValueError, "2 is no commit"),
        (lambda: bisect(Graph({1: [0]}, bad=1), bool, costs=[1, 1]), TypeError, "a mapping"),
    ],
)
def test_bad_input_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()
