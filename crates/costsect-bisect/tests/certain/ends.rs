//! What is claimed of the ends, and when it is checked.

use costsect_bisect::Reading::{Fail, Pass, Skip};
use costsect_bisect::{
    Candidates, Finding, Graph, Observation, Purpose, Role, Session, Spec, Warning,
};

use crate::support::{ONE, at, graph, play, range, tell, verdict};

fn wrong_end(finding: Option<&Finding>) -> (u64, Role) {
    let Some(Finding::WrongEnd(end)) = finding else { panic!("{finding:?}") };
    (end.candidate().get(), end.role())
}

#[test]
fn an_end_is_checked_only_if_no_probe_bears_it_out() {
    for culprit in 1..=8 {
        let probes = play(range(0, 8), |x| verdict(x >= culprit)).probes;
        assert_eq!((probes.contains(&0), probes.contains(&8)), (culprit == 1, culprit == 8));
    }
    assert_eq!(play(range(4, 5), |x| verdict(x >= 5)).probes, [4, 5]);
    assert_eq!(play(range(0, 8).check_ends(false), |_| Pass).probes, [4, 6, 7]);
}

#[test]
fn a_wrong_end_is_reported_rather_than_a_contradiction() {
    for (end, reading, role) in [(0, Fail, Role::Good), (9, Pass, Role::Bad)] {
        let mut session = Session::new(range(0, 9)).unwrap();
        for (number, reading) in [(3, Pass), (6, Fail), (end, reading), (4, Pass)] {
            assert!(tell(&mut session, number, reading));
        }
        assert_eq!(wrong_end(session.advise(&ONE).unwrap().finding()), (end, role));
        assert_eq!(session.forecast(1).unwrap(), None);
    }
}

#[test]
fn an_answer_does_not_rest_on_an_end_that_was_skipped() {
    for (at_end, otherwise, culprit) in [(0, Fail, 1), (1, Pass, 4)] {
        let end = range(0, 4).candidates().ends()[at_end];
        let mut played =
            play(range(0, 4), |x| if at(x) == end.candidate() { Skip } else { otherwise });
        assert_eq!(played.finding, Finding::UncheckedEnd(at(culprit), end));
        assert_eq!(played.session.report().unwrap().warnings(), [Warning::SkippedEnd(end)]);
    }
}

#[test]
fn a_doubtful_first_failure_has_the_good_end_checked_at_once() {
    let mut session = Session::new(range(0, 100).check_ends(false)).unwrap();
    session.apply(Observation::new(at(50), Fail).doubtful(true)).unwrap();
    let probe = session.advise(&ONE).unwrap().start()[0];
    assert_eq!((probe.candidate().get(), probe.purpose()), (0, Purpose::End));
    tell(&mut session, 0, Pass);
    assert_eq!(session.advise(&ONE).unwrap().start()[0].candidate(), at(25));
}

#[test]
fn a_merge_base_is_checked_first_unless_it_is_skipped() {
    let ends = [(0, Role::MergeBase), (1, Role::Good), (4, Role::Bad)];
    let spec = graph(&[&[], &[0], &[0], &[2], &[3]], &ends);
    let played = play(spec.clone(), |_| Fail);
    assert_eq!((wrong_end(Some(&played.finding)), played.probes), ((0, Role::MergeBase), vec![0]));
    assert_eq!(play(spec.clone(), |x| verdict(x >= 2)).probes, [0, 3, 2]);
    // The good end then has to speak for it.
    let played = play(spec, |x| if x == 0 { Skip } else { verdict(x >= 2) });
    assert_eq!((played.finding, played.probes), (Finding::Found(at(2)), vec![0, 3, 2, 1]));
}

#[test]
fn a_pass_on_another_branch_does_not_bear_out_a_good_end() {
    // Commit 3 branches from before the good end, and 2 from the good end itself.
    let spec = graph(&[&[], &[0], &[1], &[0], &[2, 3]], &[(1, Role::Good), (4, Role::Bad)]);
    let mut session = Session::new(spec).unwrap();
    tell(&mut session, 3, Pass);
    tell(&mut session, 2, Fail);
    assert_eq!(session.advise(&ONE).unwrap().start()[0].candidate(), at(1));
    tell(&mut session, 1, Fail);
    assert_eq!(wrong_end(session.advise(&ONE).unwrap().finding()), (1, Role::Good));
}

#[test]
fn a_first_row_that_fails_is_an_answer_only_on_the_callers_word() {
    let list = Spec::new(Candidates::List { len: 5 });
    assert_eq!(play(list.clone(), |_| Fail).finding, Finding::Found(at(1)));
    let list = list.confirm(0);
    assert_eq!(play(list.clone(), |_| Fail).finding, Finding::FirstFails(at(1)));
    assert_eq!(play(list.check_ends(false), |_| Fail).finding, Finding::Found(at(1)));
}

#[test]
fn the_root_of_an_imported_history_leads_to_the_merge_that_brought_it_in() {
    // Commits 2 and 3 are imported by 4, and the test cannot run on them.
    let parents: [&[u64]; 7] = [&[], &[0], &[], &[2], &[1, 3], &[4], &[5]];
    let spec = graph(&parents, &[(0, Role::Good), (6, Role::Bad)]);
    for culprit in 4..=6 {
        let played = play(spec.clone(), |x| verdict(x == 2 || x == 3 || x >= culprit));
        assert_eq!(played.finding, Finding::Found(at(culprit)));
    }
    // Here the bad end shares no history with the good one.
    let spec = graph(&[&[], &[], &[1]], &[(0, Role::Good), (2, Role::Bad)]);
    assert_eq!(play(spec, |x| verdict(x > 0)).finding, Finding::FirstFails(at(1)));
}

#[test]
fn merge_bases_are_the_latest_commits_that_both_ends_contain() {
    // The good 4 and the bad 5 both merge 1 and 2. The good 3 is an ancestor of 5.
    let mut graph = Graph::new();
    for parents in [&[][..], &[0], &[0], &[0], &[1, 2], &[1, 2, 3]] {
        graph.add(&Vec::from_iter(parents.iter().copied().map(at))).unwrap();
    }
    for (commit, role) in [(3, Role::Good), (4, Role::Good), (5, Role::Bad)] {
        graph.mark(at(commit), role).unwrap();
    }
    graph.mark_merge_bases();
    let ends = Candidates::Graph(graph).ends();
    let bases = ends.iter().filter(|end| end.role() == Role::MergeBase);
    assert_eq!(Vec::from_iter(bases.map(|end| end.candidate().get())), [1, 2]);
}
