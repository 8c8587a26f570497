//! The stash is as the user left it, whatever a test does with it.

use crate::support::sandbox::Sandbox;

const LIST: &str = "git stash list --format='%H %gs'";

fn project(clone: &str) -> (Sandbox, String) {
    let (sandbox, mut hashes) = Sandbox::with_history(6);
    sandbox.sh(&format!(
        "{clone}
         for name in one two; do touch $name; git add $name; git stash push -qm $name; done"
    ));
    (sandbox, hashes.swap_remove(3))
}

#[test]
fn what_a_test_pops_pushes_or_clears_is_undone() {
    // Before git 2.45 there are only files.
    for clone in ["", "git refs migrate --ref-format=reftable || true"] {
        let (sandbox, culprit) = project(&format!("rm -rf .git/logs; {clone}"));
        let before = sandbox.sh(LIST);
        for (place, harm) in [
            ("", "git stash; git stash pop"),
            ("--in-place", "git stash; git stash pop"),
            ("--jobs 2", "git stash; git stash pop"),
            ("", "git stash drop stash@{1}; echo edit > n; git stash"),
            ("", "git stash clear"),
        ] {
            sandbox.script("../test", &format!("n=$(cat n); {harm}; [ $n -lt 3 ]"));
            let run = sandbox
                .costsect(&format!("git --confirm 0 --good HEAD~6 {place} --json -- ../test"));
            run.assert_found(&*culprit);
            assert_eq!(sandbox.sh(LIST), before, "{place} {harm}: {}", run.stderr);
            assert_eq!(sandbox.sh("git status -s; ls .git | grep costsect || true"), "");
        }
    }
}

#[test]
fn what_the_user_does_meanwhile_stands() {
    let (sandbox, culprit) = project("");
    sandbox.script(
        "../user",
        r#"cd "$HOME/work"; unset GIT_TRACE2; git stash pop; git stash push -m three"#,
    );
    sandbox.script("../test", r#"mkdir "$HOME/once" && "$HOME/user"; [ $(cat n) -lt 3 ]"#);
    let run = sandbox.costsect("git --confirm 0 --good HEAD~6 --json -- ../test");
    run.assert_found(culprit);
    assert_eq!(sandbox.sh("git stash list --format=%gs"), "On main: three\nOn main: one");
}

#[test]
fn an_entry_that_a_killed_search_took_comes_back() {
    for (place, next) in [("", "reset --journal ../j"), ("--in-place", "resume ../j -- false")] {
        let (sandbox, _) = project("");
        let before = sandbox.sh(LIST);
        let test = "sh -c 'git stash pop; kill -9 $SEARCH'";
        sandbox.shell(&format!(
            "export SEARCH=$$; exec costsect git --confirm 0 --good HEAD~6 {place} --journal ../j -- {test}"
        ));
        assert_ne!(sandbox.sh(LIST), before);
        sandbox.costsect(next).assert_says(&["was put back"]);
        assert_eq!(sandbox.sh(LIST), before);
    }
}
