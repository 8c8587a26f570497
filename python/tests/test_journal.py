import random
import sys

import pytest

from costsect import ContradictionError, Graph, JournalError, Session, bisect

VERSIONS = [f"v{n:02}" for n in range(40)]


def stopping(test, after):
    """The test, and what it was called for, until it raises."""
    calls = []

    def stop(candidate):
        if len(calls) == after:
            raise KeyboardInterrupt
        calls.append(candidate)
        return test(candidate)

    return stop, calls


@pytest.mark.parametrize(
    ("candidates", "culprit"),
    [
        (VERSIONS, "v13"),
        (range(10**18), 5**20),
        (range(-(10**9), 0), -77),
        (Graph({n: [n - 1, n // 2] for n in range(2, 99)}, good=1, bad=98), 31),
    ],
)
def test_a_search_goes_on_where_it_stopped(journal, candidates, culprit):
    test, calls = stopping(culprit.__le__, after=3)
    with pytest.raises(KeyboardInterrupt):
        bisect(candidates, test, journal=journal)
    test, later = stopping(culprit.__le__, after=None)
    result = bisect(candidates, test, journal=str(journal))
    assert result.first_bad == culprit
    assert [probe.candidate for probe in result.probes] == calls + later
    searched = [probe.candidate for probe in result.probes if probe.purpose == "search"]
    assert len(set(searched)) == len(searched)

    finished = journal.read_bytes()
    assert bisect(candidates, pytest.fail, journal=journal).first_bad == culprit
    assert journal.read_bytes() == finished


def test_each_verdict_is_written_before_the_next_probe(journal, cli):
    seen = []

    def test(version):
        seen.append(len(cli("status", "--journal", journal)["probes"]))
        return version >= "v13"

    count = len(bisect(VERSIONS, test, journal=journal).probes)
    assert seen == list(range(count))
    assert cli("status", "--journal", journal)["first_bad"] == "v13"


GRAPH = Graph(
    {"a": ["v1"], "b": ["a"], "c": ["v1"], "d": ["c"], "fix": ["v1"], "v2": ["b", "d"]},
    good="fix",
    bad="v2",
)


@pytest.mark.parametrize(
    ("candidates", "bad", "before"),
    [(VERSIONS, VERSIONS[13:], "v12"), (GRAPH, ["d", "v2"], "c"), (GRAPH, ["v2"], None)],
)
def test_the_command_line_takes_over_after_an_exception(
    journal, cli, shell, candidates, bad, before
):
    options = {"costs": lambda name: ord(name[-1]) / 4, "journal": journal}
    test, calls = stopping(bad.__contains__, after=1)
    with pytest.raises(KeyboardInterrupt):
        bisect(candidates, test, **options)
    status = cli("status", "--journal", journal)
    assert status["status"] == "open"
    for told in status, cli("log", "--journal", journal):
        assert [probe["candidate"] for probe in told["probes"]] == calls
    assert calls[0] in shell(f"costsect report --journal {journal.name} -o -")

    script = "import sys; sys.exit(sys.argv[1] in sys.argv[2:])"
    outcome = cli("resume", journal, "--", sys.executable, "-Sc", script, "{}", *bad)
    assert (outcome["first_bad"], outcome.get("last_good")) == (bad[0], before)
    assert bad[0] in shell(f"costsect report --journal {journal.name} -o -")
    result = bisect(candidates, pytest.fail, **options)
    assert (result.first_bad, result.last_good) == (bad[0], before)
    assert result.spent.cost == outcome["spent"]["cost"]


def test_the_command_line_trusts_the_ends_that_the_search_did(journal, cli):
    bisect(VERSIONS, lambda version: False, check_ends=False, journal=journal)
    assert cli("status", "--journal", journal)["first_bad"] == "v39"


@pytest.mark.parametrize(
    ("numbers", "culprit"),
    [
        (range(100), 37),
        (range(100), 1),
        (range(0, 1000, 10), 370),
        (range(70_000), 5**6),
        (range(1, 10**12), 5**12),
        (range(500, 10**12), 5**12),
        (range(-(10**6), 10**6), -37),
        (range(10**6, -1, -1), 37),
    ],
)
@pytest.mark.parametrize("form", ["none", "constant", "line"])
def test_the_command_line_finishes_a_search(journal, cli, numbers, culprit, form):
    costs = {"none": None, "constant": 0.25, "line": range(7, 7 + 2 * len(numbers), 2)}[form]
    is_bad, is_good = (culprit.__le__, "-lt") if numbers.step > 0 else (culprit.__ge__, "-gt")
    with Session(numbers, costs=costs, journal=journal) as session:
        session.tell(session.ask(), is_bad(session.ask()))
        session.skip([numbers[5]])
    outcome = cli("resume", journal, "--confirm", "0", "--", "test", "{}", is_good, culprit)
    assert int(outcome["first_bad"]) == culprit

    result = bisect(numbers, pytest.fail, costs=costs, confirm=0, journal=journal)
    assert result.first_bad == culprit
    assert [it.candidate for it in result.probes] == [
        int(it["candidate"]) for it in outcome["probes"]
    ]
    assert result.spent.cost == (outcome["spent"]["cost"] and float(outcome["spent"]["cost"]))


def test_a_journal_opens_after_the_command_line_has_probed_the_number_before_it(journal, cli):
    numbers, costs = range(500, 10**12), range(7, 2 * 10**12 - 993, 2)
    Session(numbers, costs=costs, journal=journal).close()
    outcome = cli("resume", journal, "--", "test", "{}", "-lt", 5**12)
    assert 499 in [probe["candidate"] for probe in outcome["probes"]]
    assert bisect(numbers, (5**12).__le__, costs=costs, journal=journal).first_bad == 5**12


def test_the_command_line_has_the_costs_of_a_list(journal, cli):
    options = {"costs": lambda name: int(name[1:]) / 8, "setup_costs": 2, "weights": [0.5, 1] * 20}
    bisect(VERSIONS, "v13".__le__, journal=journal, costs=1, max_probes=1)
    result = bisect(VERSIONS, "v13".__le__, journal=journal, **options)
    assert cli("status", "--journal", journal)["spent"]["cost"] == result.spent.cost


def test_a_plain_search_goes_on_as_a_flaky_one_for_both_readers(journal, cli):
    rng = random.Random(6)
    with Session(VERSIONS, journal=journal) as session:
        session.tell("v30", False)
    result = bisect(
        VERSIONS, lambda v: v >= "v13" and rng.random() < 0.7, flaky=True, costs=1, journal=journal
    )
    status = cli("status", "--journal", journal)
    assert status["first_bad"] == result.first_bad
    assert status["confidence"] == pytest.approx(result.confidence)
    with pytest.raises(ContradictionError, match="flaky=True"):
        Session(VERSIONS, journal=journal)


def test_the_command_line_finishes_a_measured_search(journal, cli):
    bisect(range(16), lambda x: 5 + (x >= 6), measured=True, costs=1, max_probes=4, journal=journal)
    script = "import sys; print(5 + (int(sys.argv[1]) >= 6))"
    command = [sys.executable, "-Sc", script, "{}"]
    assert cli("resume", journal, "--metric", "output", "--", *command)["first_bad"] == "6"


def test_a_line_that_a_crash_cut_short_is_all_that_is_lost(journal, cli):
    bisect(VERSIONS, "v13".__le__, journal=journal)
    journal.write_bytes(journal.read_bytes()[:-9])
    test, calls = stopping("v13".__le__, after=None)
    assert (bisect(VERSIONS, test, journal=journal).first_bad, len(calls)) == ("v13", 1)
    assert cli("status", "--journal", journal)["status"] == "found"


def test_a_file_that_is_not_this_searchs_is_left_alone(journal):
    bisect(VERSIONS, "v13".__le__, journal=journal)
    for contents, cause in (journal.read_bytes(), "other candidates"), (b"notes", "does not start"):
        journal.write_bytes(contents)
        with pytest.raises(JournalError, match=cause):
            bisect(VERSIONS[1:], pytest.fail, journal=journal)
        assert journal.read_bytes() == contents


def test_one_search_at_a_time(journal):
    with Session(VERSIONS, journal=journal) as session, pytest.raises(JournalError, match="open"):
        Session(VERSIONS, journal=journal)
    with pytest.raises(ValueError, match="closed"):
        session.tell("v01", False)


def test_a_search_that_is_refused_leaves_no_file(journal):
    for candidates, options, message in [
        (VERSIONS, {"confidence": 2}, "confidence"),
        (["a", "a"], {}, "several are called 'a'"),
        (range(0, 10**12, 7), {}, "cannot list"),
    ]:
        with pytest.raises(ValueError, match=message):
            Session(candidates, journal=journal, **options)
        assert not journal.exists()
    with pytest.raises(FileNotFoundError):
        Session(VERSIONS, journal=journal / "below")
