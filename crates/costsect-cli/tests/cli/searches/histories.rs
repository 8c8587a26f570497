use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::Run;
use crate::support::repository::{self, Parents, failures};
use crate::support::sandbox::Sandbox;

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
fn an_imported_history_that_never_passes_is_blamed_on_its_merge() {
    let graph = Graph::new(vec![vec![], vec![0], vec![], vec![2], vec![1, 3]]);
    graph.search(&[0], "", 2, &[]).assert_found(&*graph.hashes[4]);
}

#[test]
fn a_good_commit_on_another_branch_has_its_merge_base_tested() {
    let graph = branchy();
    let bad = format!("--bad {} --confirm 0", graph.hashes[6]);
    let run = graph.search(&[2], &bad, 4, &[]);
    assert_eq!(run.assert_found(&*graph.hashes[4]).probed_for("end")[0], graph.hashes[1]);
    let run = graph.search(&[2], &bad, 1, &[]);
    assert!(run.assert_status(1).assert_says(&["merge base", "is bad"]).probed().is_empty());
    let run = graph.search(&[2], &bad, 4, &[false, true]);
    run.assert_found(&*graph.hashes[4]).assert_says(&["merge base", "was skipped"]);
}

#[test]
fn of_several_good_commits_the_one_that_matters_is_checked() {
    let graph = branchy();
    let run = graph.search(&[2, 9, 6], "--confirm 0", 10, &[]);
    let ends = run.assert_found(&*graph.hashes[10]).probed_for("end");
    assert!(ends.contains(&json!(graph.hashes[9])));
    // Commits pass on the other branch, and yet the second good end is wrong.
    graph
        .search(&[2, 9], "", 9, &[])
        .assert_status(1)
        .assert_says(&["the good end", &graph.hashes[9][..12]]);
}

#[test]
fn a_good_commit_may_be_newer_than_the_bad_one() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    let search = |flags: &str| sandbox.costsect(&format!("git --good HEAD --bad HEAD~6 {flags}"));
    for fix in [1, 4, 6] {
        let run = search(&format!("--json -- sh -c '[ $(cat n) -ge {fix} ]'"));
        assert_eq!(run.assert_found(&*hashes[fix - 1]).json()["fix"], hashes[fix]);
    }
    assert!(search("-- sh -c '[ $(cat n) -ge 3 ]'").text().starts_with(&hashes[3]));
    // Ends that were swapped by mistake are found out.
    search("-- sh -c '[ $(cat n) -lt 3 ]'").assert_status(1);
}

impl Graph {
    /// The fix that is named, if `fault` brought the fault in and `fix` took it out.
    fn search_for_fix(&self, fault: usize, fix: usize, flags: &str) -> usize {
        let [broken, fixed] = [fault, fix].map(|commit| failures(&self.history, commit));
        let statuses = broken.iter().zip(fixed).map(|(&broken, fixed)| u8::from(broken && !fixed));
        let statuses = String::from_iter(statuses.map(|status| format!("{status}\n")));
        self.sandbox.write("../statuses", statuses);
        let search = format!("git --good main --bad {} {flags} --json", self.hashes[fault]);
        let result = self.sandbox.costsect(&format!("{search} -- ../test")).json();
        self.hashes.iter().position(|hash| result["fix"] == *hash).expect("a fix")
    }
}

#[test]
fn every_fix_among_merges_is_found() {
    let graph = branchy();
    for fix in 1..12 {
        assert_eq!(graph.search_for_fix(0, fix, "--confirm 0"), fix);
    }
    for flags in ["", "--jobs 3", "--path n --cost x%3+1", "--failure-rates 0,1"] {
        assert_eq!(graph.search_for_fix(0, 5, flags), 5, "{flags}");
    }
    assert_eq!(graph.search_for_fix(0, 5, "--first-parent"), 7);
}

#[test]
fn a_branch_that_never_had_the_fault_is_not_taken_for_its_fix() {
    // Commits 9 and 10 pass with no fix. With the fault in 3, so do 0 to 2.
    let graph = branchy();
    for (fault, fix) in [(1, 11), (1, 8), (3, 7), (3, 5), (3, 11)] {
        assert_eq!(graph.search_for_fix(fault, fix, ""), fix);
    }
}

#[test]
fn taking_back_the_verdict_that_led_into_a_branch_leads_out_of_it() {
    // 0 - 1 - 2 - 3 - 6, and 1 - 4 - 5 - 6.
    let graph = Graph::new(vec![vec![], vec![0], vec![1], vec![2], vec![1], vec![4], vec![3, 5]]);
    let step = |verb: &str, commit: usize| {
        graph.sandbox.costsect(&format!("{verb} {} --json", graph.hashes[commit])).json()
    };
    step("start --good main --bad", 0);
    step("good", 6);
    assert_eq!(step("bad", 3)["status"], "open");
    graph.sandbox.sh("costsect undo");
    for commit in [3, 2] {
        step("good", commit);
    }
    assert_eq!(step("bad", 1)["fix"], graph.hashes[2]);
}

/// Commits 0 to 25, with their numbers in `n`. Every fourth touches `src`.
fn every_fourth_touches_src() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    let hashes = sandbox.sh("git init -q; mkdir src; for n in $(seq 0 25); do
        echo $n > n; echo $((n / 4)) > src/code; git add .; git commit -qm $n; done
        git rev-list --reverse HEAD");
    (sandbox, hashes.lines().map(String::from).collect())
}

#[test]
fn a_path_is_searched_first_and_a_fault_outside_it_is_still_found() {
    let (sandbox, hashes) = every_fourth_touches_src();
    for culprit in [1, 4, 13, 15, 16, 24, 25] {
        let run = sandbox.shell(&format!(
            "cd src; costsect git --good HEAD~25 --path code --confirm 0 --json \
             -- sh -c '[ $(cat ../n) -lt {culprit} ]'"
        ));
        let probed = run.assert_found(&*hashes[culprit]).probed();
        let is_parent = |hash: &serde_json::Value| *hash == hashes[culprit - 1];
        assert!(probed.iter().chain(&run.probed_for("end")).any(is_parent), "{}", run.stderr);
        assert!(culprit % 4 > 0 || probed.len() <= 5, "{}", run.stderr);
    }
    sandbox.costsect("git --good HEAD~10 --path docs -- true").assert_refused(&["touches docs"]);
    sandbox
        .costsect("git --good HEAD~10 --path ../x -- true")
        .assert_refused(&["--path", "outside"]);
}

#[test]
fn a_table_need_price_only_the_commits_on_the_path() {
    let (sandbox, hashes) = every_fourth_touches_src();
    let rows = hashes.iter().step_by(4).map(|hash| format!("{hash},1m\n"));
    sandbox.write("../costs.csv", String::from_iter(rows));
    let search = "git --good HEAD~25 --path src --costs ../costs.csv --json";
    sandbox
        .costsect(&format!("{search} -- sh -c '[ $(cat n) -lt 13 ]'"))
        .assert_found(&*hashes[13]);
}

#[test]
fn a_stretch_that_an_old_journal_skips_on_a_path_stays_skipped() {
    // Git lists these branches in one order with the path, and in another without.
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q -b main; c() { echo $2 > $1; git add .; git commit -qm $2; git tag $2; }
        c n base; git branch a; git branch b; c n m1
        git checkout -q a; c src-a a1; c src-a a2; git checkout -q b; c src-b b1; c src-b b2
        git merge -q --no-edit a; git checkout -q a; c x a3; git merge -q --no-edit main
        git checkout -q main; git merge -q --no-ff --no-edit a; git merge -q --no-edit b; c src-c tip");
    let listed = sandbox.sh("git rev-list --parents --topo-order --reverse base..tip -- 'src*'");
    let old_order: Vec<&str> = listed.lines().filter_map(|row| row.split(' ').next()).collect();
    let header = json!({
        "format": "costsect-journal", "version": 2, "id": "old", "objective": "expected",
        "directory": sandbox.path(""), "prices": { "cumulative": false },
        "candidates": {
            "kind": "git", "git_dir": sandbox.path(".git"), "top": sandbox.path(""),
            "good": [sandbox.sh("git rev-parse base")], "bad": sandbox.sh("git rev-parse tip"),
            "skipped": [], "first_parent": false, "paths": ["src*"],
            "checkout": { "kind": "none" }, "labels": [], "amounts": {},
        },
    });
    let skip = json!({ "event": "skip", "ranges": [[old_order[1], old_order[2]]] });
    sandbox.write("../j", format!("{header}\n{skip}\n"));
    let log = sandbox.sh("costsect log --journal ../j --export-log ../log >&2; grep skip ../log");
    let skipped = Vec::from_iter(old_order.iter().copied().filter(|hash| log.contains(hash)));
    assert_eq!(skipped, old_order[1..=2]);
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
        ("--good HEAD~1 --bad HEAD:n", "the bad end"),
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
        max_shrink_iters: 4,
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
        let run = graph.search(&[0], &format!("{prices} --confirm 0"), culprit, &skips);
        let number = |hash: &serde_json::Value| graph.hashes.iter().position(|known| hash == known).unwrap();
        let is_skipped = |commit: usize| skips.get(commit) == Some(&true);

        let told: Vec<usize> = run.probed().iter().map(number).filter(|&probe| !is_skipped(probe)).collect();
        let verdicts = |suspect| Vec::from_iter(told.iter().map(|&probe| failures(&graph.history, suspect)[probe]));
        let expected: Vec<usize> = (1..=tip).filter(|&suspect| verdicts(suspect) == verdicts(culprit)).collect();
        prop_assert!(expected[..expected.len() - 1].iter().all(|&suspect| is_skipped(suspect)), "{}", run.stderr);
        // An answer must be seen to fail, so one that is skipped is only listed.
        if expected.len() == 1 && !is_skipped(culprit) {
            run.assert_found(&*graph.hashes[culprit]);
        } else {
            let mut listed: Vec<usize> = run.assert_status(3).result()["candidates"].as_array().unwrap().iter().map(number).collect();
            listed.sort_unstable();
            if expected.len() == 1 {
                prop_assert!(listed.contains(&culprit), "{}", run.stderr);
            } else {
                prop_assert_eq!(listed, expected);
            }
        }
    }
}
