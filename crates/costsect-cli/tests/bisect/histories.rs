use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::repository::{self, Parents, failures};
use crate::sandbox::Sandbox;
use crate::support::Run;

/// A repository whose test looks up the commit that is checked out in a table of statuses.
struct Graph {
    sandbox: Sandbox,
    history: Parents,
    hashes: Vec<String>,
}

impl Graph {
    fn new(history: Parents) -> Graph {
        let sandbox = Sandbox::new();
        let hashes = repository::build(&sandbox, &history);
        sandbox.script("../test", r#"n=$(cat n); exit $(sed -n "$((n + 1))p" "$HOME/statuses")"#);
        Graph { sandbox, history, hashes }
    }

    fn search(&self, good: &[usize], flags: &str, culprit: usize, skips: &[bool]) -> Run {
        let status = |(commit, fails): (usize, bool)| {
            if skips.get(commit) == Some(&true) { 125 } else { u8::from(fails) }
        };
        let statuses = failures(&self.history, culprit).into_iter().enumerate().map(status);
        self.sandbox
            .write("../statuses", statuses.map(|status| format!("{status}\n")).collect::<String>());
        let good: String =
            good.iter().map(|&commit| format!(" --good {}", self.hashes[commit])).collect();
        self.sandbox.costsect(&format!("git{good} {flags} --json -- ../test"))
    }
}

/// ```text
/// 0 - 1 - 2 ------- 7 - 8 ----- 11
///  \   \           /           /
///   \   3 - 4 --- 6      9 - 10
///    \       \   /      /
///     \        5       /
///      `--------------'
/// ```
fn branchy() -> Graph {
    let parents: [&[usize]; 12] =
        [&[], &[0], &[1], &[1], &[3], &[4], &[4, 5], &[2, 6], &[7], &[0], &[9], &[8, 10]];
    Graph::new(parents.map(Vec::from).into())
}

#[test]
fn every_culprit_on_a_straight_line_is_found() {
    let (sandbox, hashes) = Sandbox::with_history(9);
    for (culprit, hash) in hashes.iter().enumerate().skip(1) {
        let test = format!(
            "sh -c '[ {{}} = $(git rev-parse HEAD) ] || exit 255; [ $(cat n) -lt {culprit} ]'"
        );
        let run = sandbox.costsect(&format!("git --good HEAD~9 -- {test}"));
        assert!(
            run.text().starts_with(&format!("{hash} is the first bad commit\n    {culprit}\n")),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn every_culprit_among_merges_is_found() {
    let graph = branchy();
    for culprit in 1..12 {
        graph.search(&[0], "", culprit, &[]).assert_found(&*graph.hashes[culprit]);
    }
}

#[test]
fn first_parent_stops_at_the_merge() {
    let graph = branchy();
    for (culprit, merge) in [(2, 2), (5, 7), (9, 11)] {
        graph.search(&[0], "--first-parent", culprit, &[]).assert_found(&*graph.hashes[merge]);
    }
}

#[test]
fn a_probe_may_be_on_a_merged_branch() {
    // Commits 1 to 7 are on the first-parent line, and the last brings in 30 more.
    let mut history = repository::straight(37);
    history[8] = vec![0];
    history.push(vec![7, 37]);
    let graph = Graph::new(history);
    let probed = graph.search(&[0], "", 20, &[]).assert_found(&*graph.hashes[20]).probed();
    assert!(probed.len() <= 6 && graph.hashes[8..38].iter().any(|hash| probed[0] == *hash));
}

#[test]
fn the_root_of_an_imported_history_is_not_blamed_in_silence() {
    let graph = Graph::new(vec![vec![], vec![0], vec![], vec![2], vec![1, 3]]);
    let run = graph.search(&[0], "", 2, &[]);
    run.assert_found(&*graph.hashes[2]).assert_says(&["has no parent", "--first-parent"]);
    assert_eq!(run.json()["warnings"].as_array().unwrap().len(), 1);
}

#[test]
fn a_good_commit_on_another_branch_has_its_merge_base_tested() {
    let graph = branchy();
    let bad = format!("--bad {}", graph.hashes[6]);
    let run = graph.search(&[2], &bad, 4, &[]);
    assert_eq!(run.assert_found(&*graph.hashes[4]).probed()[0], graph.hashes[1]);
    let run = graph.search(&[2], &bad, 1, &[]);
    assert_eq!(run.assert_status(1).assert_says(&["merge base", "is bad"]).probed().len(), 1);
    let run = graph.search(&[2], &bad, 4, &[false, true]);
    run.assert_found(&*graph.hashes[4]).assert_says(&["merge base", "was skipped"]);
}

#[test]
fn of_several_good_commits_the_one_that_matters_is_checked() {
    let graph = branchy();
    let run = graph.search(&[2, 9, 6], "", 10, &[]);
    assert!(run.assert_found(&*graph.hashes[10]).probed().contains(&json!(graph.hashes[9])));
    // Commits pass on the other branch, and yet the second good end is wrong.
    graph
        .search(&[2, 9], "", 9, &[])
        .assert_status(1)
        .assert_says(&["the good end", &graph.hashes[9][..12]]);
}

#[test]
fn a_good_commit_may_be_newer_than_the_bad_one() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    for fix in 1..=6 {
        let run = sandbox
            .costsect(&format!("git --good HEAD --bad HEAD~6 -- sh -c '[ $(cat n) -ge {fix} ]'"));
        assert!(run.text().starts_with(&hashes[fix - 1]), "{}", run.stdout);
        assert!(
            run.text().contains(&format!("The fix came with {}", hashes[fix])),
            "{}",
            run.stdout
        );
    }
    // Ends that were swapped by mistake are found out.
    sandbox.costsect("git --good HEAD --bad HEAD~6 -- sh -c '[ $(cat n) -lt 3 ]'").assert_status(1);
}

#[test]
fn a_search_back_in_time_leaves_out_commits_that_never_had_the_fault() {
    // Commit 1 is merged by 8, so 2 to 7 pass with no fix.
    let mut history = repository::straight(11);
    (history[2], history[8]) = (vec![0], vec![7, 1]);
    let sandbox = Sandbox::new();
    let hashes = repository::build(&sandbox, &history);
    let test = "sh -c 'case $(cat n) in 1|8|9) exit 1;; esac'";
    let run = sandbox.costsect(&format!("git --good HEAD --bad {} --json -- {test}", hashes[1]));
    run.assert_found(&*hashes[9]);
}

#[test]
fn paths_limit_the_suspects() {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q; mkdir src; for n in $(seq 0 10); do echo $n > n; echo $((n / 3)) > src/third; git add .; git commit -qm $n; done");
    let touching = sandbox.sh("git rev-list HEAD -- src");
    let run = sandbox.shell(
        "cd src; costsect git --good HEAD~10 --path third --json -- sh -c '[ $(cat third) -lt 2 ]'",
    );
    run.assert_found(sandbox.sh("git rev-parse HEAD~4"));
    assert!(run.probed().iter().all(|hash| touching.contains(hash.as_str().unwrap())));

    let run = sandbox.costsect("git --good HEAD~10 --path src -- sh -c '[ $(cat n) -lt 10 ]'");
    run.assert_status(1).assert_says(&["may lie elsewhere"]);
    sandbox.costsect("git --good HEAD~10 --path docs -- true").assert_refused(&["touches docs"]);
}

#[test]
fn a_shallow_clone_says_where_it_cuts_the_range() {
    let (sandbox, hashes) = Sandbox::with_history(9);
    sandbox.sh("git tag old HEAD~9; git clone -q --depth 4 --no-tags file://$PWD ../clone");
    let search = |culprit| {
        sandbox.shell(&format!("cd ../clone; costsect git --good old --journal ../j{culprit} --json -- sh -c '[ $(cat n) -lt {culprit} ]'"))
    };
    search(8).assert_refused(&["shallow", "--unshallow"]);

    sandbox.sh("git -C ../clone fetch -q --depth 1 origin tag old");
    search(8)
        .assert_found(&*hashes[8])
        .assert_says(&["warning: this is a shallow clone", &hashes[6][..12]]);
    search(3).assert_status(1).assert_says(&["lacks the commits before it"]);
    sandbox.sh("git -C ../clone fetch -q --unshallow");
    sandbox.costsect("resume ../j3 --json").assert_found(&*hashes[3]);
}

#[test]
fn ends_that_make_no_range_are_refused() {
    Sandbox::new().costsect("git --good v1 -- true").assert_refused(&["not a git repository"]);
    let (sandbox, _) = Sandbox::with_history(3);
    for (flags, cause) in [
        ("--good v1", "`v1` names no commit"),
        ("--good HEAD~1 --bad HEAD:n", "--bad"),
        ("--good=--all", "names no commit"),
        ("--good HEAD", "the same"),
        ("--bad HEAD", "--good"),
        ("", "git bisect"),
    ] {
        sandbox.costsect(&format!("git {flags} -- true")).assert_refused(&[cause]);
    }
}

/// Commits with up to three parents each, and a last one that merges all the loose ends.
fn random_history() -> impl Strategy<Value = Parents> {
    prop::collection::vec(prop::collection::vec(any::<Index>(), 1..=3), 2..24).prop_map(|choices| {
        let mut history: Parents = vec![vec![]];
        for (commit, choices) in (1usize..).zip(choices) {
            let mut parents = Vec::new();
            for parent in choices.iter().map(|choice| commit - 1 - choice.index(commit.min(5))) {
                parents.extend((!parents.contains(&parent)).then_some(parent));
            }
            history.push(parents);
        }
        let is_loose = |commit: &usize| !history.iter().any(|parents| parents.contains(commit));
        history.push((0..history.len()).filter(is_loose).collect());
        history
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        max_shrink_iters: 50,
        rng_seed: RngSeed::Fixed(375),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_search_of_any_graph_leaves_only_what_the_skips_hide(
        history in random_history(),
        culprit: Index,
        skips in prop::collection::vec(prop::bool::weighted(0.25), 0..24),
        prices in prop::sample::select(vec!["", "--cost x%4", "--pass-cost 1 --fail-cost 5 --weight x%3"]),
    ) {
        let (tip, culprit) = (history.len() - 1, 1 + culprit.index(history.len() - 1));
        let skips = Vec::from_iter((0..tip).zip(skips).map(|(commit, skip)| commit > 0 && skip));
        let graph = Graph::new(history);
        let run = graph.search(&[0], prices, culprit, &skips);
        let number = |hash: &serde_json::Value| graph.hashes.iter().position(|known| hash == known).unwrap();
        let is_skipped = |commit: usize| skips.get(commit) == Some(&true);

        let told: Vec<usize> = run.probed().iter().map(number).filter(|&probe| !is_skipped(probe)).collect();
        let verdicts = |suspect| Vec::from_iter(told.iter().map(|&probe| failures(&graph.history, suspect)[probe]));
        let expected: Vec<usize> = (1..=tip).filter(|&suspect| verdicts(suspect) == verdicts(culprit)).collect();
        prop_assert!(expected[..expected.len() - 1].iter().all(|&suspect| is_skipped(suspect)), "{}", run.stderr);
        if expected.len() == 1 {
            run.assert_found(&*graph.hashes[culprit]);
        } else {
            let mut listed: Vec<usize> = run.assert_status(3).result()["candidates"].as_array().unwrap().iter().map(number).collect();
            listed.sort_unstable();
            prop_assert_eq!(listed, expected);
        }
    }
}
