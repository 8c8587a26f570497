//! A search step by step moves the checkout as `git checkout` would, and drops nothing.

use super::awkward;
use crate::support::Run;
use crate::support::sandbox::Sandbox;

/// Commits 0 to 8, with their number in `n`, and a file `notes` that never changes.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q -b main; echo notes > notes
                for n in 0 1 2 3 4 5 6 7 8; do echo $n > n; git add .; git commit -qm $n; git tag c$n; done");
    sandbox.script("../test", "[ $(cat n) -lt 3 ]");
    sandbox
}

/// Runs `start`, and gives the verdicts of the shell line `test` until the search ends.
fn by_hand(sandbox: &Sandbox, start: &str, test: &str) -> Run {
    let mut run = sandbox.costsect(&format!("start {start} --json"));
    while run.json()["status"] == "open" {
        let tested = sandbox.shell(test);
        assert!(
            matches!(tested.status, Some(0 | 1)),
            "{}{}",
            tested.stderr,
            sandbox.read("../wrong")
        );
        run = sandbox.costsect(if tested.status == Some(0) { "good --json" } else { "bad --json" });
    }
    run
}

#[test]
fn edits_are_carried_there_and_back_at_any_depth() {
    let sandbox = awkward::project(true);
    sandbox.sh("echo staged > tracked.mine; git add tracked.mine; echo edited >> tracked.mine
                cd lib/inner; touch new.mine; git add new.mine");
    let before = awkward::snapshot(&sandbox);
    for culprit in [1, 5] {
        let run = by_hand(&sandbox, "--good c0", &format!("./test.sh {culprit} --by-hand"));
        run.assert_found(awkward::hash(&sandbox, culprit));
        sandbox.costsect("reset").assert_status(0);
        assert_eq!(awkward::snapshot(&sandbox), before);
    }
}

#[test]
fn a_step_stops_at_an_edit_and_changes_nothing() {
    for edit in [
        "echo mine > n",
        "echo mine > n; git add n",
        "git update-index --assume-unchanged n; echo mine > n",
    ] {
        let sandbox = project();
        sandbox.costsect("start --good c0").assert_status(0);
        sandbox.sh(edit);
        for step in ["bad", "bad", "reset"] {
            sandbox.costsect(step).assert_status(1).assert_says(&["n would be overwritten"]);
            assert_eq!(sandbox.sh("cat n; git describe --tags"), "mine\nc4");
        }
        sandbox.sh("git update-index --no-assume-unchanged n; git checkout -q HEAD n");
        assert_eq!(sandbox.costsect("bad --json").json()["probes"].as_array().unwrap().len(), 1);
        sandbox.costsect("reset").assert_status(0);
        assert_eq!(sandbox.sh("git status -sb; cat n"), "## main\n8");
    }
}

#[test]
fn a_first_step_that_stops_leaves_the_branch_and_misplaces_no_verdict() {
    let sandbox = project();
    sandbox.sh("git rm -q n; echo n > .git/info/exclude; git commit -qm 9; echo secret > n");
    sandbox.costsect("start --good c0").assert_status(1).assert_says(&["n would be overwritten"]);
    assert_eq!(sandbox.sh("git status -sb; cat n; rm n"), "## main\nsecret");
    assert_eq!(sandbox.costsect("bad --json").json()["remaining"], 9);
}

#[test]
fn a_step_that_is_cut_off_halfway_keeps_edits_and_takes_no_verdict() {
    let sandbox = project();
    sandbox.sh(r#"echo 'n filter=cut' > .git/info/attributes; echo mine > notes
                  git config filter.cut.smudge 'if rm "$HOME/once"; then kill -9 $STEP $PPID; fi; cat'"#);
    sandbox.costsect("start --good c0").assert_status(0);
    assert_eq!(sandbox.shell("touch ../once; export STEP=$$; exec costsect bad").status, None);
    sandbox.costsect("bad").assert_status(1).assert_says(&["stopped halfway", "costsect resume"]);
    sandbox.costsect("resume").assert_status(0);
    assert_eq!(sandbox.sh("git status -s; cat n notes"), "M notes\n2\nmine");
}

#[test]
fn the_user_may_move_and_commit_between_steps() {
    let sandbox = project();
    sandbox.costsect("start --good c0").assert_status(0);
    sandbox.sh("git checkout -q c5");
    assert_eq!(sandbox.costsect("bad --json").json()["remaining"], 5);
    let commit = sandbox.sh("git commit -q --allow-empty -m mine; git rev-parse --short=12 HEAD");
    sandbox.costsect("reset").assert_status(0).assert_says(&["leaving behind", &commit]);
    assert_eq!(sandbox.sh("git status -sb; cat n"), "## main\n8");
}

#[test]
fn a_command_takes_over_and_ends_where_start_began() {
    for place in ["", "--worktree ../tree"] {
        let sandbox = project();
        let top = if place.is_empty() { "." } else { "../tree" };
        sandbox.costsect(&format!("start --good c0 {place}")).assert_status(0);
        sandbox.costsect("bad").assert_status(0);
        sandbox.sh(&format!("echo mine > {top}/notes"));
        let refused = sandbox.costsect("resume -- ../test");
        assert!(!refused.assert_says(&["notes"]).stderr.contains("--skip"));
        assert_eq!(sandbox.sh(&format!("cd {top}; cat n notes; git checkout -q notes")), "2\nmine");
        sandbox.costsect("resume --json -- ../test").assert_found(sandbox.sh("git rev-parse c3"));
        assert_eq!(sandbox.sh("git status -sb; cat n; git worktree list | wc -l"), "## main\n8\n1");
    }
}

#[test]
fn a_command_takes_over_while_a_submodule_is_set_aside() {
    let sandbox = awkward::project(true);
    let before = awkward::snapshot(&sandbox);
    sandbox.costsect("start --good c0").assert_status(0);
    sandbox.costsect("skip c1..c5").assert_status(0);
    assert_eq!(sandbox.sh("cat n lib/n old/n"), "1\nvendored\n1");
    let run = sandbox.costsect("resume --undo --json -- ./test.sh 4");
    run.assert_found(awkward::hash(&sandbox, 4));
    assert_eq!(awkward::snapshot(&sandbox), before);
}

#[test]
fn another_search_cannot_borrow_the_checkout_meanwhile() {
    let sandbox = project();
    sandbox.costsect("start --good c0").assert_status(0);
    sandbox.costsect("git --good c0 --in-place -- ../test").assert_refused(&["costsect reset"]);
}

#[test]
fn a_worktree_goes_on_reset_unless_it_has_work_in_it() {
    let sandbox = project();
    sandbox.write("input", "mine");
    let run = by_hand(
        &sandbox,
        "--good c0 --worktree ../tree --copy input",
        "cd ../tree; grep mine input || exit 2; ../test",
    );
    run.assert_found(sandbox.sh("git rev-parse c3"));
    sandbox.sh("echo edited >> ../tree/input");
    sandbox.costsect("reset").assert_status(1).assert_says(&["has changes of yours (?? input)"]);
    sandbox.sh("cd ../tree; git add input; git commit -qm mine");
    sandbox.costsect("reset").assert_status(1).assert_says(&["has a commit of yours"]);
    sandbox.sh("git -C ../tree branch kept");
    sandbox.costsect("reset").assert_status(0);
    assert_eq!(sandbox.sh("git worktree list | wc -l; git status -sb"), "1\n## main\n?? input");
}

#[test]
fn no_checkout_moves_only_bisect_head() {
    let sandbox = project();
    let run = by_hand(
        &sandbox,
        "--good c0 --no-checkout",
        "[ $(cat n) = 8 ] || exit 2; [ $(git show BISECT_HEAD:n) -lt 3 ]",
    );
    run.assert_found(sandbox.sh("git rev-parse c3"));
    sandbox.costsect("reset").assert_status(0);
    assert_eq!(sandbox.sh("ls .git | grep -cE 'costsect|BISECT' || true"), "0");
}

#[test]
fn a_search_moves_to_another_clone_and_its_subfolder() {
    for place in ["", "--in-place", "--worktree ../../tree"] {
        let sandbox = project();
        sandbox.sh("git clone -q . ../clone; mkdir sub ../clone/sub; git init -q ../other");
        let test = r#"sh -c 'git config remote.origin.url || exit 255; cd ..; "$HOME/test"'"#;
        sandbox
            .shell(&format!("cd sub; costsect git --good c0 {place} --journal ../../j -- {test}"))
            .assert_status(1);
        sandbox.costsect("resume ../j --repo ../other").assert_refused(&["names no commit"]);
        sandbox
            .costsect("resume ../j --repo ../clone --json")
            .assert_found(sandbox.sh("git rev-parse c3"));
        assert_eq!(
            sandbox.sh("cd ../clone; git branch --show-current; git worktree list | wc -l"),
            "main\n1"
        );
    }
}

#[test]
fn a_step_can_come_between_two_runs_of_a_command() {
    for place in ["", "--in-place"] {
        let sandbox = project();
        let test = r#"sh -c 'touch junk; echo built >> notes; [ $(cat n) != 4 ] || exit 255; "$HOME/test"'"#;
        sandbox
            .costsect(&format!("git --good c0 {place} --journal ../j -- {test}"))
            .assert_status(1);
        sandbox.costsect("skip c4 --journal ../j").assert_status(0);
        sandbox.costsect("resume ../j --json").assert_found(sandbox.sh("git rev-parse c3"));
        assert_eq!(sandbox.sh("git status -sb -uno; git worktree list | wc -l"), "## main\n1");
    }
}

/// A step has 100 ms, and starting git takes most of what a checkout costs.
#[test]
fn a_step_calls_git_a_dozen_times_at_most() {
    let (sandbox, _) = Sandbox::with_history(300);
    sandbox.sh("costsect start --good HEAD~300; GIT_TRACE=$HOME/trace costsect good");
    let trace = sandbox.read("../trace");
    assert!((1..=12).contains(&trace.matches("built-in: git").count()), "{trace}");
}
