//! `--patch`, for a stretch of commits that does not build.

use crate::support::sandbox::Sandbox;

/// Commits c2 to c6 do not build, and the fault comes in c4. Before c1, `build` is another script.
fn project() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q -b main
        for n in 0 1 2 3 4 5 6 7 8; do
            case $n in 0) echo true ;; [2-6]) echo exit 1 ;; *) echo exit 0 ;; esac > build
            git add .; [ $n != 7 ] || { git commit -qm fix; git tag fix; }
            echo $n > n; git add .; git commit -qm $n; git tag c$n
        done
        git format-patch -1 --stdout fix > ../fix.diff");
    let is_probed = r#"[ $(git rev-parse HEAD) = $COSTSECT_PROBE ] || exit 255"#;
    sandbox.script("../test", &format!("{is_probed}; sh build || exit 125; [ $(cat n) -lt 4 ]"));
    let culprit = sandbox.sh("git rev-parse c4");
    (sandbox, culprit)
}

#[test]
fn a_commit_or_a_diff_is_applied_where_it_is_lacking() {
    let (sandbox, culprit) = project();
    for flags in [
        "--patch fix",
        "--patch ../fix.diff --in-place",
        "--patch fix --patch ../fix.diff --jobs 2",
    ] {
        sandbox
            .costsect(&format!("git --good c1 {flags} --json -- ../test"))
            .assert_found(&*culprit);
        assert_eq!(sandbox.sh("git status -sb; cat build n"), "## main\nexit 0\n8");
    }
}

#[test]
fn resuming_with_a_patch_probes_the_skipped_commits_again() {
    let (sandbox, culprit) = project();
    sandbox.costsect("git --good c1 --journal ../j -- ../test").assert_status(3);
    let run = sandbox.costsect("resume ../j --patch ../fix.diff --max-probes 99 --json");
    assert_eq!(run.json()["first_bad"], culprit);
}

#[test]
fn the_journal_keeps_the_patch_through_a_crash() {
    let (sandbox, culprit) = project();
    let search = "git --good c1 --bad c6 --in-place --patch ../fix.diff --journal ../j";
    sandbox.shell(&format!("export SEARCH=$$; exec costsect {search} -- sh -c 'kill -9 $SEARCH'"));
    sandbox.sh("rm ../fix.diff");
    let run = sandbox.costsect("resume ../j --json -- ../test");
    assert!(!run.assert_found(culprit).stderr.contains("cut short"), "{}", run.stderr);
    assert_eq!(sandbox.sh("git status -sb; cat build n"), "## main\nexit 0\n8");
}

#[test]
fn a_commit_on_which_it_conflicts_is_skipped() {
    let (sandbox, _) = project();
    sandbox.sh(
        "git checkout -qb side c3; echo three > n; git commit -qam other; git checkout -q main",
    );
    let run = sandbox.costsect("git --good c3 --bad c6 --patch side --json -- false");
    let probes = run.assert_says(&["conflicts"]).result()["probes"].clone();
    assert_eq!(probes[0]["verdict"], "skip");
    assert_ne!(run.status, Some(0));
}

#[test]
fn steps_are_patched_and_their_verdicts_are_on_the_commits_themselves() {
    let (sandbox, culprit) = project();
    let mut run = sandbox.costsect("start --good c1 --patch fix --json");
    while run.json()["status"] == "open" {
        let verdict = sandbox.sh("sh build; [ $(cat n) -lt 4 ] && echo good || echo bad");
        run = sandbox.costsect(&format!("{verdict} --json"));
    }
    run.assert_found(culprit);
    sandbox.costsect("reset").assert_status(0);
    assert_eq!(sandbox.sh("git status -sb"), "## main");
}

#[test]
fn a_step_passes_over_a_commit_on_which_it_conflicts() {
    let (sandbox, _) = project();
    sandbox.sh(
        "git checkout -qb side c3; echo three > n; git commit -qam other; git checkout -q main",
    );
    let run = sandbox.costsect("start --good c2 --bad c6 --patch side --json");
    assert_eq!(run.assert_says(&["conflicts"]).json()["next"][0], sandbox.sh("git rev-parse c3"));
    assert_eq!(sandbox.sh("cat n"), "three");
}

#[test]
fn what_is_no_patch_is_refused() {
    let (sandbox, _) = project();
    for (flags, cause) in [
        ("--patch nothing", "neither a file nor a commit"),
        ("--patch n", "holds no patch"),
        ("--patch fix --no-checkout", "nothing can be patched"),
    ] {
        sandbox
            .costsect(&format!("git --good c1 {flags} -- true"))
            .assert_refused(&["--patch", cause]);
    }
}
