//! Nothing that one probe does reaches the next, except ignored build output.

use crate::support::sandbox::Sandbox;

const PLACES: [&str; 2] = ["", "--in-place"];

#[test]
fn an_unfinished_operation_ends_with_its_probe() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.sh("git checkout -qb fix HEAD~4; echo fix > n; git commit -qam fix; git format-patch -q -o .. -1
                echo more > n; git commit -qam more; git checkout -q main");
    let status = "git status | grep -iE 'merg|pick|revert|rebas|am session'; ls $(git rev-parse --git-dir) | grep _MSG";
    for operation in [
        "merge fix",
        "merge --squash fix",
        "cherry-pick fix~1 fix",
        "revert fix",
        "rebase fix",
        "am $HOME/0001-fix.patch",
    ] {
        sandbox.script(
            "../test",
            &format!(
                r#"[ -z "$({status})" ] || exit 255; n=$(cat n); git {operation}; [ $n -lt 3 ]"#
            ),
        );
        for place in PLACES {
            sandbox
                .costsect(&format!("git --confirm 0 --good HEAD~4 {place} --json -- ../test"))
                .assert_found(&*hashes[3]);
            assert_eq!(
                sandbox.sh(&format!("set +e; {status}; git status -sb")),
                "## main",
                "{operation}"
            );
        }
    }
}

#[test]
fn a_probe_that_commits_moves_no_branch_and_takes_no_file_away() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.write("notes", "mine");
    sandbox.script(
        "../test",
        "[ ! -e new ] || exit 255; touch new; git add -A; git commit -qm fix; [ $(cat n) -lt 4 ]",
    );
    for place in PLACES {
        sandbox
            .costsect(&format!("git --confirm 0 --good HEAD~4 {place} --json -- ../test"))
            .assert_found(&*hashes[4]);
        assert_eq!(
            sandbox.sh("git status -s; git rev-parse main"),
            format!("?? notes\n{}", hashes[4])
        );
    }
}

#[test]
fn a_lock_that_a_probe_leaves_is_cleared() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.script("../test", r#"n=$(cat n); cd "$(git rev-parse --git-dir)"; [ $n != 2 ] || touch index.lock HEAD.lock; [ $n -lt 3 ]"#);
    for place in PLACES {
        sandbox
            .costsect(&format!("git --confirm 0 --good HEAD~4 {place} --json -- ../test"))
            .assert_found(&*hashes[3]);
    }
}

#[test]
fn only_ignored_output_stays_in_a_new_worktree() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.write(".git/info/exclude", "warm\n");
    sandbox.script("../test", r#"mkdir left || exit 255; touch left/over; echo >> warm; cp warm "$HOME"; [ $(cat n) -lt 3 ]"#);
    let run = sandbox.costsect("git --confirm 0 --good HEAD~4 --json -- ../test");
    run.assert_found(&*hashes[3]).assert_says(&["such as left/", ".git/info/exclude"]);
    assert_eq!(sandbox.read("../warm").len(), run.probed().len());
}

#[test]
fn a_changed_file_looks_changed_to_make_and_to_python() {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q -b main; printf '*.out\n*.pyc\n' > .git/info/exclude; mkdir sub; echo N=0 > sub/same.py
                for n in 0 1 2 3 4; do echo N=$n > m.py; echo $n > m.c; git add .; git commit -qm $n; done");
    // The rule of `make`, and then Python itself, which also compiles an edit of the same size.
    sandbox.script(
        "../test",
        r#"
        [ -e c.out ] && [ -z "$(find m.c -newer c.out)" ] || cp m.c c.out
        cmp m.c c.out && python3 -Sc "import m, sub.same as s; assert (m.N, s.N) == ($(cat m.c), 0)" || exit 255
        [ -z "$COSTSECT_PROBE" ] || { echo N=1 > sub/same.py; rm -r sub/__pycache__; python3 -Sc 'import sub.same'; }
        touch c.out; [ $(cat m.c) -lt 3 ]"#,
    );
    for place in PLACES {
        let run =
            sandbox.costsect(&format!("git --confirm 0 --good HEAD~4 {place} --json -- ../test"));
        run.assert_found(sandbox.sh("git rev-parse HEAD~1"));
    }
    sandbox.shell("../test").assert_status(1);
    assert_eq!(sandbox.sh("touch ../now; find m.py m.c -newer ../now"), "");
}

#[test]
fn searches_with_no_checkout_never_share_bisect_head() {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let is_named =
        r#"[ $(git rev-parse BISECT_HEAD) = $COSTSECT_PROBE ] && [ $(cat n) = 8 ] || exit 255"#;
    sandbox.script("../test", &format!("{is_named}; [ $(git show BISECT_HEAD:n) -lt 6 ]"));
    sandbox
        .costsect("git --confirm 0 --good HEAD~8 --no-checkout --jobs 3 --json -- ../test")
        .assert_found(&*hashes[6]);
    assert_eq!(
        sandbox.sh("git worktree list | wc -l; ls .git | grep -cE 'costsect|BISECT' || true"),
        "1\n0"
    );

    let second =
        "costsect git --confirm 0 --good HEAD~8 --no-checkout -- true 2> ../second; ../test";
    let run = sandbox.costsect(&format!(
        "git --confirm 0 --good HEAD~8 --no-checkout --json -- sh -c '{second}'"
    ));
    run.assert_found(&*hashes[6]);
    assert!(sandbox.read("../second").contains("another search is using"));
}

#[test]
fn edits_that_git_is_told_to_overlook_end_with_their_probe() {
    let (sandbox, _) = Sandbox::with_history(6);
    sandbox.sh("echo fresh > same; git add same; git commit -qm same
                for n in 7 8 9 10 11; do echo $n > n; git commit -qam $n; done");
    let culprit = sandbox.sh("git rev-parse HEAD~2");
    sandbox.sh("git config core.ignoreStat true");
    sandbox.script(
        "../test",
        "[ $(cat same) = fresh ] || exit 255; n=$(cat n)
         git update-index $1 same n; echo built | tee same > n; [ $n -lt 9 ]",
    );
    for mark in ["--assume-unchanged", "--skip-worktree"] {
        for place in ["", "--in-place"] {
            let search = format!("git --confirm 0 --good HEAD~5 {place} --json -- ../test {mark}");
            sandbox.costsect(&search).assert_found(&*culprit);
            assert_eq!(sandbox.sh("git ls-files -v; cat n same"), "H n\nH same\n11\nfresh");
        }
    }
}

#[test]
fn a_probe_may_remove_or_replace_the_git_file_of_a_new_worktree() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    for harm in ["rm .git", "rm .git; git init -q"] {
        let check = r#"[ "$(git rev-parse HEAD)" = $COSTSECT_PROBE ] || exit 255"#;
        sandbox.script("../test", &format!("{check}; {harm}; [ $(cat n) -lt 3 ]"));
        sandbox
            .costsect("git --confirm 0 --good HEAD~6 --json -- ../test")
            .assert_found(&*hashes[3]);
        assert_eq!(sandbox.sh("git worktree list").lines().count(), 1, "{harm}");
    }
}
