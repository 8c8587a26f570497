//! Crashes in the middle of a call of git or of a probe, and what the user does afterwards.

use rustix::process::Signal;

use super::awkward;
use crate::support::outcome::WAIT;
use crate::support::sandbox::Sandbox;

const STATE: &str = "git status -sb; cat n; ls .git | grep -E 'costsect|lock' || true";

/// A search in place that was killed while it probed commit 2 of 4.
fn killed_in_a_probe() -> (Sandbox, Vec<String>) {
    let (sandbox, hashes) = Sandbox::with_history(4);
    let wait = format!(r#"if [ $n = 2 ] && rm "$HOME/once"; then {WAIT}; fi"#);
    sandbox.script("../test", &format!("n=$(cat n); {wait}; [ $n -lt 3 ]"));
    sandbox.write("../once", "");
    let search = sandbox
        .start_until_waiting("git --confirm 0 --good HEAD~4 --in-place --journal ../j -- ../test");
    search.end_with(Signal::KILL);
    sandbox.sh("rm ../waiting");
    (sandbox, hashes)
}

#[test]
fn a_checkout_that_is_cut_off_halfway_is_undone() {
    for (signal, place) in [("INT", "--in-place"), ("KILL", "--in-place"), ("KILL", "")] {
        let sandbox = Sandbox::new();
        sandbox.sh("git init -q -b main; echo 'z* filter=cut' > .gitattributes; touch a-old z-old
                    for n in 0 1 2 3 4; do echo $n > n; [ $n != 3 ] || rm *-old; git add -A; git commit -qm $n; done");
        // The filter's parent is the git that is checking out.
        let cut = format!(r#"if rm "$HOME/once"; then kill -{signal} $SEARCH $PPID; fi; cat"#);
        sandbox.sh(&format!("git config filter.cut.smudge '{cut}'; touch ../once"));
        let run = sandbox.shell(&format!(
            "export SEARCH=$$; exec costsect git --confirm 0 --good HEAD~4 {place} --journal ../j -- sh -c '[ $(cat n) -lt 3 ]'"
        ));
        assert_eq!(run.status, (signal == "INT").then_some(130), "{}", run.stderr);
        if signal == "INT" {
            assert_eq!(sandbox.sh(STATE), "## main\n4");
        }
        sandbox.costsect("resume ../j --json").assert_found(sandbox.sh("git rev-parse main~1"));
        assert_eq!(sandbox.sh(STATE), "## main\n4");
    }
}

#[test]
fn edits_made_after_a_crash_can_be_had_back() {
    let (sandbox, hashes) = killed_in_a_probe();
    sandbox.sh("echo mine > new; git add new; echo edited >> new");
    let run = sandbox.costsect("resume ../j --json");
    run.assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh(STATE), "## main\n4");
    let advice = run.stderr.lines().find_map(|line| line.split_once("an edit, run ")).unwrap().1;
    assert_eq!(sandbox.sh(&format!("{}; cat new", advice.replace("FILE", "new"))), "mine\nedited");
}

#[test]
fn an_edit_that_was_hidden_from_git_after_a_crash_is_saved_too() {
    let (sandbox, _) = killed_in_a_probe();
    sandbox.sh("git update-index --skip-worktree n; echo mine > n");
    let run = sandbox.costsect("reset --journal ../j");
    assert_eq!(sandbox.sh(STATE), "## main\n4");
    let advice = run.stderr.lines().find_map(|line| line.split_once("an edit, run ")).unwrap().1;
    assert_eq!(sandbox.sh(&format!("{}; cat n", advice.replace("FILE", "n"))), "mine");
}

#[test]
fn a_checkout_that_the_user_took_back_is_theirs_again() {
    let (sandbox, hashes) = killed_in_a_probe();
    sandbox.sh("git checkout -qb other main~1; echo mine > n");
    sandbox
        .costsect("resume ../j")
        .assert_status(2)
        .assert_says(&["has been moved to other", "uncommitted changes"]);
    assert_eq!(sandbox.sh("cat n; git checkout -q n"), "mine");
    sandbox.costsect("resume ../j --json").assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh(STATE), "## other\n3");
}

#[test]
fn a_new_search_says_how_to_get_the_checkout_back() {
    let (sandbox, hashes) = killed_in_a_probe();
    let search = "git --confirm 0 --good main~4 --in-place --json -- ../test";
    sandbox
        .costsect(search)
        .assert_status(2)
        .assert_says(&["was cut short", "git checkout --force main"]);
    sandbox.sh("git checkout -q --force main");
    sandbox.costsect(search).assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh(STATE), "## main\n4");
}

#[test]
fn a_checkout_that_version_0_1_borrowed_is_given_back() {
    let (sandbox, hashes) = killed_in_a_probe();
    let copy = sandbox.path("copy");
    let loan = serde_json::json!({"home": "refs/heads/main", "away": hashes[2], "copies": [copy]});
    sandbox.write(".git/costsect-loan", loan.to_string());
    sandbox.sh("rm .git/costsect-checkout; touch copy");
    sandbox.costsect("resume ../j --json").assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh(STATE), "## main\n4");
}

/// The records are those of the release 75ba286, in a probe and between steps.
#[test]
fn a_checkout_that_the_last_release_borrowed_is_given_back() {
    for lent in [r#"{"untracked":["notes"],"hidden":[]}"#, "null"] {
        let (sandbox, hashes) = killed_in_a_probe();
        let ours: serde_json::Value =
            serde_json::from_str(&sandbox.read(".git/costsect-checkout")).unwrap();
        let (search, home, at) = (&ours["search"], &hashes[4], sandbox.sh("git rev-parse HEAD"));
        let entry = format!(
            r#"{{"path":"","home":{{"branch":"refs/heads/main","commit":"{home}"}},"at":"{at}","intent":null,"lent":{lent}}}"#
        );
        let rest = r#""parked":[],"left_empty":[],"additions":[{"path":"copy","modified":null}],"is_midstep":false"#;
        sandbox.write(
            ".git/costsect-checkout",
            format!(r#"{{"search":{search},"entries":[{entry}],{rest}}}"#),
        );
        sandbox.sh("rm .git/costsect-stash .git/costsect-trace; touch copy notes");
        sandbox.costsect("resume ../j --json").assert_found(&*hashes[3]);
        assert_eq!(sandbox.sh(STATE), "## main\n?? notes\n4");
    }
}

#[test]
fn a_commit_that_cannot_be_checked_out_can_be_skipped() {
    for place in ["", "--in-place"] {
        let (sandbox, hashes) = Sandbox::with_history(4);
        sandbox.sh(
            "echo 'n filter=picky' > .git/info/attributes; git config filter.picky.required true
                    git config filter.picky.clean cat; git config filter.picky.smudge 'read n; [ $n != 2 ] && printf $n'",
        );
        let run = sandbox.costsect(&format!(
            "git --confirm 0 --good HEAD~4 {place} --journal ../j -- sh -c '[ $(cat n) -lt 4 ]'"
        ));
        run.assert_status(1).assert_says(&["--skip", &hashes[2][..12]]);
        assert_eq!(sandbox.sh(STATE), "## main\n4");
        sandbox
            .costsect(&format!("resume ../j --skip {} --json", hashes[2]))
            .assert_found(&*hashes[4]);
    }
}

#[test]
fn skipping_is_not_advised_when_no_commit_can_be_checked_out() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.sh(r#"echo 'n filter=key' > .git/info/attributes; git config filter.key.required true; touch .git/key
                  git config filter.key.clean cat; git config filter.key.smudge 'cat "$(git rev-parse --git-dir)/key" -'"#);
    let test = "--json -- sh -c '[ $(cat n) -lt 3 ]'";
    let run = sandbox.costsect(&format!("git --confirm 0 --good HEAD~4 {test}"));
    assert!(!run.assert_status(1).assert_says(&["--in-place"]).stderr.contains("--skip"));
    sandbox
        .costsect(&format!("git --confirm 0 --good HEAD~4 --in-place {test}"))
        .assert_found(&*hashes[3]);
}

#[test]
fn a_commit_that_git_refuses_leaves_the_checkout_as_it_was() {
    let (sandbox, _) = Sandbox::with_history(0);
    sandbox.sh(r#"tree=$(printf '100644 blob %s\t.git\n' $(git rev-parse HEAD:n) | git mktree)
                  git reset -q --soft $(git commit-tree -p HEAD -m odd $tree); git commit -qm usual"#);
    sandbox
        .costsect("git --confirm 0 --good HEAD~2 --in-place -- true")
        .assert_status(1)
        .assert_says(&["invalid path", "--skip"]);
    assert_eq!(sandbox.sh(STATE), "## main\n0");
}

#[test]
fn reset_brings_back_a_submodule_that_was_set_aside() {
    let sandbox = awkward::project(true);
    let before = awkward::snapshot(&sandbox);
    // With an old time, git leaves the file with the line endings of the probed commit.
    let by_hand = "touch -t 200001010000 f.txt; git add f.txt; git checkout -q --force main";
    for meanwhile in ["true", by_hand] {
        let search = "git --confirm 0 --good c0 --bad c2 --in-place --journal ../j -- sh -c 'kill -9 $SEARCH'";
        assert_eq!(
            sandbox.shell(&format!("export SEARCH=$$; exec costsect {search}")).status,
            None
        );
        sandbox.sh(&format!("[ ! -e lib/env.mine ]; {meanwhile}"));
        sandbox.costsect("reset --journal ../j").assert_status(0);
        assert_eq!(awkward::snapshot(&sandbox), before, "{meanwhile}");
        sandbox.sh("rm -r ../j ../j.logs");
    }
}
