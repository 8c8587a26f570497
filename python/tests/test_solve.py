import functools
import math
import random
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

from costsect import game_value, solve


def naive(passes, fails, weights, feedback, objective):
    """The least cost, straight from the definition, in fractions."""

    @functools.cache
    def best(low, high):
        if low > high or (low == high and feedback != "pay-hit"):
            return 0
        return min(cost(low, high, x) for x in range(low, high + (feedback != "pass-fail")))

    def cost(low, high, x):
        if feedback == "pass-fail":
            sides = [
                (low, x, fails[x] + best(low, x)),
                (x + 1, high, passes[x] + best(x + 1, high)),
            ]
        else:
            sides = [(a, b, fails[x] + best(a, b)) for a, b in [(low, x - 1), (x + 1, high)]]
            sides.append((x, x, fails[x] if feedback == "pay-hit" else 0))
        sides = [(sum(weights[a : b + 1]), total) for a, b, total in sides if a <= b]
        if objective == "worst":
            return max(total for _, total in sides)
        return sum(weight * total for weight, total in sides) / sum(weights[low : high + 1])

    return best(0, len(fails) - 1)


def test_the_game():
    assert [game_value(n) for n in (1, 2, 10, np.int64(100))] == [0, 1, 16, 400]
    assert game_value(10**18) == 53960757718747709498
    for plan in solve(range(1, 11)), solve(10), solve(costs=list(range(1, 11))):
        assert (plan.cost, plan.first_probe, plan.optimal, plan.lower_bound) == (16, 7, True, 16)
        assert type(plan.cost) is int
    assert solve(1).first_probe is None


@pytest.mark.parametrize("feedback", ["higher-lower", "pay-hit", "pass-fail"])
@pytest.mark.parametrize("objective", ["worst", "expected"])
@pytest.mark.parametrize("unit", [Fraction(1), Fraction(1, 1000), Fraction(10**25 + 1)])
def test_random_problems_cost_what_the_definition_says(feedback, objective, unit):
    rng = random.Random(375)
    given = int if unit.denominator == 1 else float
    for count in range(1, 12):
        passes, fails = ([rng.randrange(5000) * unit for _ in range(count)] for _ in range(2))
        weights = [Fraction(rng.randint(1, 99), 100) for _ in range(count)]
        by_pass = {"pass_costs": list(map(given, passes))} if feedback == "pass-fail" else {}
        plan = solve(
            costs=list(map(given, fails)),
            weights=list(map(float, weights)),
            feedback=feedback,
            objective=objective,
            **by_pass,
        )
        expected = naive(passes, fails, weights, feedback, objective)
        assert (plan.exact_cost, plan.optimal, plan.rounded_to) == (expected, True, None)
        assert plan.cost in (expected, float(expected))


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        np.array,
        lambda costs: np.array(costs, dtype=np.uint8),
        lambda costs: np.array(costs, dtype=">f4"),
        lambda costs: np.repeat(costs, 2)[::2],
        lambda costs: list(np.array(costs)),
        lambda costs: list(map(Decimal, costs)),
        lambda costs: dict(zip("abcdef", costs)),
        lambda costs: lambda name: costs["abcdef".index(name)],
    ],
)
def test_every_form_of_costs_gives_the_same_plan(form):
    costs = [40, 3, 55, 41, 7, 20]
    plan = solve(list("abcdef"), costs=form(costs))
    assert plan.cost == naive(costs, costs, [1] * 6, "higher-lower", "worst")
    assert plan.first_probe == "abcdef"[solve(costs=costs).first_probe - 1]


def test_ranges_and_constants_are_solved_without_listing_them():
    n = 10**18
    assert solve(range(n), costs=range(3, 3 * n + 1, 3)).cost == 3 * game_value(n)
    assert solve(range(n, 0, -1)).cost == game_value(n)
    assert solve(range(-n, 0), costs=0.5, feedback="pass-fail").cost == 30.0
    assert solve(range(10, 101, 10)).first_probe == 70


@pytest.mark.parametrize("size", [1e-300, 1e-9, 1, 1e20, 1e300])
def test_floats_of_any_size_keep_their_digits(size):
    costs = [math.sqrt(x) * size for x in range(2, 14)]
    plan = solve(costs=costs)
    expected = naive(costs, costs, [1] * 12, "higher-lower", "worst")
    assert abs(plan.cost - expected) <= 6 * plan.rounded_to <= 1e-8 * expected


def test_wide_weights_stay_exact():
    weights, ones = [2**80 + 1, 1, 2**70, 3], [1] * 4
    plan = solve(costs=ones, weights=weights, objective="expected")
    assert plan.exact_cost == naive(
        ones, ones, [*map(Fraction, weights)], "higher-lower", "expected"
    )


def test_a_function_over_a_huge_range_has_a_bound_if_it_is_monotone():
    plan = solve(10**12, costs=math.sqrt, monotone=True)
    assert not plan.optimal
    assert 30e6 < plan.lower_bound <= plan.cost < 1.05 * plan.lower_bound


def test_a_fraction_that_the_samples_missed_is_refused_rather_than_dropped():
    sampled = set(range(1, 10**9 + 1, 10**9 // 64)) | {10**9}
    with pytest.raises(ValueError, match="floats everywhere"):
        solve(10**9, costs=lambda x: 1 if x in sampled else 1.5)


def test_the_last_candidate_of_pass_fail_needs_no_cost():
    assert solve(3, costs=lambda x: 1 / (3 - x), feedback="pass-fail").cost == 1.5


def test_methods():
    halving = solve(10, method="midpoint")
    assert (halving.cost, halving.optimal, halving.method) == (22, False, "midpoint")
    assert halving.evaluate() == (22, 10.1, False)
    with pytest.raises(MemoryError):
        solve(1000, method="tiles", memory_limit=1000)


def test_following_a_capped_plan_finds_every_answer_within_its_cost_and_cap():
    plan = solve(101, costs=1, feedback="pass-fail", max_failures=2)
    totals = []
    for secret in range(1, 102):
        step, verdicts = plan.root, []
        while step.probe is not None:
            verdicts.append("fail" if step.probe >= secret else "pass")
            step = step.after(verdicts[-1])
        assert list(step.candidates) == [secret]
        assert verdicts.count("fail") <= 2
        totals.append(len(verdicts))
    assert plan.cost == max(totals) == 14


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_a_plan_draws_itself():
    drawn = texts(solve(10)._repr_svg_())
    assert "costs 16 at worst" in drawn[0]
    assert sorted(int(text) for text in drawn if text.isdigit()) == list(range(1, 11))
    assert len(texts(solve(10**18).svg())) < 100
    assert "1" in texts(solve(1).svg())


def test_names_stay_text_in_a_drawing():
    drawn = texts(solve(["<script>", "a&b\x00", '"'], costs=1).svg())
    assert {"<script>", "a&b ", '"'} <= set(drawn)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "give the candidates"),
        ({"candidates": 0}, ValueError, "no candidates"),
        ({"candidates": 10**30}, ValueError, r"more than 10\*\*18"),
        ({"candidates": {1, 2}}, TypeError, "must be a sequence"),
        ({"candidates": ["a", "b"]}, TypeError, "give costs="),
        ({"candidates": range(-3, 3)}, ValueError, "costs for -3 is -3, but must be zero or more"),
        ({"candidates": 3, "costs": [1, 2]}, ValueError, "2 values for 3 candidates"),
        ({"candidates": 3, "costs": {1: 1}}, ValueError, "nothing for 2"),
        ({"costs": [1, math.nan]}, ValueError, "costs for 2 is nan, but must be finite"),
        ({"costs": [1, "2"]}, TypeError, "must be a number"),
        ({"costs": np.ones((2, 2))}, TypeError, "must be a number"),
        ({"costs": [1, 2**125]}, ValueError, "2.120"),
        ({"costs": [1, 2**130]}, ValueError, r"2\*\*120"),
        ({"costs": [1, 10**400]}, ValueError, r"2\*\*120"),
        ({"candidates": 2, "weights": [0, 0]}, ValueError, "every weight is zero"),
        ({"candidates": 2, "feedback": "passfail"}, ValueError, "one of .*pass-fail"),
        ({"candidates": 2, "objective": None}, ValueError, "objective must be one of"),
        ({"candidates": 2, "method": "fast"}, ValueError, "one of auto"),
        ({"candidates": 2, "max_failures": 1}, ValueError, "pass-fail"),
        ({"candidates": 2, "max_failures": -1}, ValueError, "max_failures must be"),
    ],
)
def test_bad_input_is_explained(arguments, error, message):
    with pytest.raises(error, match=message):
        solve(**arguments)
