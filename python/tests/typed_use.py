"""Ordinary calls, for mypy to check. An ignored error that goes away fails the check too."""

from typing import assert_type

import numpy as np

import costsect

versions = ["1.0", "1.1"]
result = costsect.bisect(versions, lambda it: it.endswith("1"), costs=lambda it: len(it))
assert_type(result.first_bad, str | None)
costsect.bisect(range(9), lambda x: costsect.SKIP if x == 2 else x > 4, costs=np.ones(9))
costsect.bisect(np.arange(9), lambda x: x > 4, weights=[0.5] * 9)
costsect.bisect(versions, lambda it: "bad")  # type: ignore[arg-type, return-value]

session = costsect.Session(costsect.Graph({"b": ["a"]}, good="a", bad="b"), costs={"a": 1, "b": 2})
assert_type(session.ask(), str)
assert_type(session.start(2)[0].candidate, str)

assert_type(costsect.solve(versions, costs=1).first_probe, str | None)
assert_type(costsect.solve(range(1, 11), costs=lambda x: x * x).first_probe, int | None)
assert_type(costsect.solve(10).first_probe, int | None)
plan = costsect.solve(costs=np.array([1.5, 2.0]))
assert_type(plan.first_probe, int | None)
costsect.solve(10, feedback="passfail")  # type: ignore[arg-type]
