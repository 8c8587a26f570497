import random

import pytest

from costsect import ContradictionError, Graph, Session


def test_asking_changes_nothing_and_any_candidate_may_be_told():
    session = Session(range(100))
    assert session.ask() == session.ask()
    session.tell(10, False)
    session.tell(12, True)
    assert (session.result().status, session.result().remaining) == ("open", range(11, 13))
    session.tell(session.ask(), True)
    assert session.done
    assert session.result().first_bad == 11
    with pytest.raises(RuntimeError, match="over"):
        session.ask()


def test_a_contradiction_is_refused_and_verdicts_can_be_taken_back():
    session = Session(list("abcdef"))
    session.tell("d", False)
    with pytest.raises(ContradictionError) as caught:
        session.tell("b", True)
    assert (caught.value.passed, caught.value.failed) == ("d", "b")
    session.withdraw("d")
    session.tell("b", True)
    assert session.result().remaining == ["a", "b"]
    session.undo()
    assert session.result().probes == []
    with pytest.raises(ValueError, match="no verdict"):
        session.undo()


def test_a_duplicate_can_be_told_only_when_it_was_asked_for():
    session = Session([0, 0, 0, 1, 1])
    with pytest.raises(ValueError, match="several"):
        session.tell(0, False)
    while not session.done:
        value = session.ask()
        session.tell(value, value == 1)
    assert (session.result().last_good, session.result().first_bad) == (0, 1)


CHAIN = Graph({n: [n - 1] for n in range(1, 200)}, good=0, bad=199)


@pytest.mark.parametrize("candidates", [range(200), CHAIN])
@pytest.mark.parametrize("options", [{}, {"failure_rates": (0, 0.9)}])
def test_workers_that_finish_in_any_order(candidates, options):
    rng = random.Random(5)
    session, running = Session(candidates, **options), []
    while not session.done:
        running += session.start(4)
        assert len({probe.worker for probe in running}) == len(running) <= 4
        probe = running.pop(rng.randrange(len(running)))
        session.tell(probe, probe.candidate >= 77)
        for probe in session.obsolete():
            running.remove(probe)
            session.cancel(probe)
    assert (session.result().first_bad, running) == (77, [])


def test_a_probe_is_told_once():
    session = Session(range(100))
    first, *others = session.start(3)
    assert (len(others), session.start(3)) == (2, [])
    session.tell(first, False)
    with pytest.raises(ValueError, match="not running"):
        session.tell(first, False)


def test_a_forecast_is_in_the_users_unit():
    forecast = Session(range(8), costs=0.5).forecast()
    assert (forecast.unit, forecast.expected, forecast.worst) == ("price", 1.5, 1.5)
    assert Session(range(8)).forecast().unit == "probes"
