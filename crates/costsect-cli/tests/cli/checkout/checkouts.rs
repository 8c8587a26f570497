use std::fs;

use rustix::process::Signal;

use crate::support::outcome::WAIT;
use crate::support::sandbox::Sandbox;

/// Everything about the user's checkout that a search could disturb.
const STATE: &str = "cksum .git/index; cat .git/HEAD .git/config n; git for-each-ref; \
                     git worktree list; GIT_OPTIONAL_LOCKS=0 git status --porcelain --ignored";
const CLEAN_STATE: &str = "cat .git/HEAD n; git status --porcelain --ignored; git worktree list; ls .git | grep -c costsect || true";

/// Nine commits, and a test that edits a tracked file, fails from 6 on, and can wait at 6.
fn project() -> (Sandbox, Vec<String>) {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let wait = format!(r#"if [ $n = 6 ] && rm "$HOME/once"; then {WAIT}; fi"#);
    sandbox.script("../test", &format!("n=$(cat n); {wait}; echo edited > n; [ $n -lt 6 ]"));
    (sandbox, hashes)
}

#[test]
fn the_users_checkout_is_untouched_and_the_worktree_goes() {
    let (sandbox, hashes) = project();
    sandbox.sh("echo staged > n; git add n; echo edited > n; echo new > untracked");
    let before = sandbox.sh(STATE);
    sandbox.costsect("git --confirm 0 --good HEAD~8 --json -- ../test").assert_found(&*hashes[6]);
    // As in a hook or an alias, which must not lead a probe's git to the user's index.
    let script = "GIT_DIR=$PWD/.git GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$PWD/.git/index \
                  costsect git --confirm 0 --good HEAD~8 --json -- sh -c 'git add -A; git reset -q --hard; $HOME/test'";
    sandbox.shell(script).assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh(STATE), before);
    assert_eq!(sandbox.sh("find .. -name '*.worktree'"), "");
}

#[test]
fn a_warm_build_is_kept_between_probes_and_for_resuming() {
    let (sandbox, hashes) = project();
    sandbox.write(".git/info/exclude", "built\n");
    sandbox.write("../once", "");
    sandbox
        .script("../build", r#"echo $(cat n) >> built; cp built "$HOME/seen"; exec "$HOME/test""#);
    let search = sandbox
        .start_until_waiting("git --confirm 0 --good HEAD~8 --cost 1 --journal ../j -- ../build");
    assert_eq!(search.end_with(Signal::KILL), None);

    let run = sandbox.costsect("resume ../j --abort-status 1");
    let kept = run
        .assert_status(1)
        .stderr
        .lines()
        .find_map(|line| line.strip_prefix("note: The worktree is kept for resuming: "));
    assert!(fs::exists(kept.unwrap()).unwrap());
    sandbox.sh("git checkout -q --detach HEAD~7; git branch -qf main");
    sandbox.costsect("resume ../j --bad-status 1 --json").assert_found(&*hashes[6]);
    assert_eq!(sandbox.read("../seen"), "4\n6\n6\n6\n5\n");
    assert!(!fs::exists(kept.unwrap()).unwrap());
}

#[test]
fn a_worktree_that_was_deleted_is_made_again() {
    let (sandbox, hashes) = project();
    sandbox
        .costsect("git --confirm 0 --good HEAD~8 --worktree ../tree --journal ../j --abort-status 1 -- ../test")
        .assert_status(1);
    sandbox
        .costsect("git --confirm 0 --good HEAD~8 --worktree ../tree -- true")
        .assert_refused(&["unfinished search"]);
    sandbox.sh("rm -r ../tree");
    sandbox.costsect("resume ../j --bad-status 1 --json").assert_found(&*hashes[6]);
    assert!(!sandbox.path("../tree").exists());
}

#[test]
fn searches_have_the_same_worktree_unless_another_holds_it() {
    let (sandbox, hashes) = project();
    sandbox.script("../where", r#"pwd > "$HOME/place"; exec "$HOME/test""#);
    let place = |line: &str, status| {
        sandbox.costsect(line).assert_status(status);
        sandbox.read("../place")
    };
    let (search, stop) = ("git --confirm 0 --good HEAD~8", "--abort-status 1 -- ../where");
    let usual = place(&format!("{search} -- ../where"), 0);
    assert_eq!(place(&format!("{search} --journal ../first {stop}"), 1), usual);
    let other = place(&format!("{search} --journal ../second {stop}"), 1);
    assert_ne!(other, usual);
    assert_eq!(place("resume ../first --bad-status 1", 0), usual);
    assert_eq!(place("resume ../second --bad-status 1", 0), other);

    // A search that comes back leaves alone the one that has its path by now.
    assert_eq!(place(&format!("{search} --journal ../third {stop}"), 1), usual);
    assert_eq!(place(&format!("resume ../first --withdraw {}", hashes[6]), 0), other);
    assert_eq!(sandbox.sh("git worktree list").lines().count(), 2);
}

/// One call is for the subject. Each of the others is a pass over the index, or over all files.
#[test]
fn a_probe_calls_git_four_times_at_most() {
    let (sandbox, _) = Sandbox::with_history(256);
    let calls = |good: &str| {
        let search = format!("costsect git --good {good} --confirm 0 --weight 1 --json");
        let run = sandbox.shell(&format!(
            ": > ../trace; GIT_TRACE=$HOME/trace {search} -- sh -c '[ $(cat n) -lt 254 ]'"
        ));
        (sandbox.read("../trace").matches("built-in: git").count(), run.probed().len())
    };
    let ((few, few_probes), (many, many_probes)) = (calls("HEAD~4"), calls("HEAD~256"));
    assert!(many > few && many - few <= 4 * (many_probes - few_probes), "{few}, {many}");
}

#[test]
fn in_place_runs_no_hook_and_keeps_the_previous_branch() {
    let (sandbox, hashes) = project();
    sandbox.sh("git checkout -qb before; git checkout -q main");
    sandbox.script(".git/hooks/post-checkout", r#"touch "$HOME/hooked""#);
    sandbox
        .costsect("git --confirm 0 --good HEAD~8 --in-place --json -- ../test")
        .assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh("[ ! -e ../hooked ]; git rev-parse --abbrev-ref @{-1}"), "before");
}

#[test]
fn a_failed_check_of_an_end_mentions_ignored_files() {
    let (sandbox, _) = project();
    sandbox.sh("echo .env > .git/info/exclude; touch .env");
    let run = sandbox.costsect("git --confirm 0 --good HEAD~8 -- test -e .env");
    run.assert_status(1).assert_says(&["the good end", "lacks your .env", "--copy"]);
}

#[test]
fn a_worktree_of_the_users_is_borrowed_and_any_other_folder_refused() {
    let (sandbox, hashes) = project();
    sandbox.sh("git worktree add -q -b side ../side HEAD~1; touch ../side/.env; mkdir ../other; touch ../other/file");
    let run = sandbox.costsect(
        "git --confirm 0 --good HEAD~8 --worktree ../side --json -- sh -c '[ -e .env ] && $HOME/test'",
    );
    run.assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh("cd ../side; git status -sb; cat n"), "## side\n?? .env\n7");
    sandbox
        .costsect("git --confirm 0 --good HEAD~8 --worktree ../other -- true")
        .assert_refused(&["neither empty"]);
}

#[test]
fn in_place_restores_head_however_the_search_ends() {
    let (sandbox, hashes) = project();
    for setup in ["echo mine > untracked", "git checkout -q --detach"] {
        sandbox.sh(setup);
        let before = sandbox.sh(CLEAN_STATE);
        sandbox
            .costsect("git --confirm 0 --good HEAD~8 --in-place --json -- ../test")
            .assert_found(&*hashes[6]);
        assert_eq!(sandbox.sh(CLEAN_STATE), before);
        sandbox
            .costsect("git --confirm 0 --good HEAD~8 --in-place --abort-status 1 -- ../test")
            .assert_status(1);
        assert_eq!(sandbox.sh(CLEAN_STATE), before);

        sandbox.sh("touch ../once; rm -f ../waiting");
        let search =
            sandbox.start_until_waiting("git --confirm 0 --good HEAD~8 --in-place -- ../test");
        sandbox
            .costsect(&format!("git --confirm 0 --good {} --in-place -- true", hashes[0]))
            .assert_refused(&["another search"]);
        assert_eq!(search.end_with(Signal::INT), Some(130));
        assert_eq!(sandbox.sh(CLEAN_STATE), before);
    }
}

#[test]
fn in_place_is_undone_by_resuming_after_a_kill() {
    let (sandbox, hashes) = project();
    sandbox.sh("cp ../test test; git add test; git commit -qm test; touch ../once");
    let before = sandbox.sh(CLEAN_STATE);
    let search = sandbox.start_until_waiting(
        "git --confirm 0 --good HEAD~9 --bad HEAD~1 --in-place --journal ../j -- ./test",
    );
    search.end_with(Signal::KILL);
    sandbox.costsect("resume ../j --json").assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh(CLEAN_STATE), before);
}

#[test]
fn in_place_restores_a_file_that_old_commits_generate() {
    let (sandbox, hashes) = project();
    sandbox.sh("echo committed > made; git add made; git commit -qm made");
    let run = sandbox.costsect(
        "git --confirm 0 --good HEAD~9 --in-place --json -- sh -c 'echo built > made; ../test'",
    );
    run.assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh("git status -sb; cat made"), "## main\ncommitted");
}

#[test]
fn in_place_refuses_to_lose_work() {
    for (setup, cause) in [
        ("echo mine > n", "uncommitted changes"),
        ("echo mine > n; git add n", "uncommitted changes"),
        ("git update-index --assume-unchanged n; echo mine > n", "assume-unchanged"),
    ] {
        let (sandbox, _) = project();
        sandbox.sh(setup);
        sandbox
            .costsect("git --confirm 0 --good HEAD~8 --in-place -- ../test")
            .assert_refused(&[cause]);
        assert_eq!(sandbox.read("n"), "mine\n");
    }

    let (sandbox, _) = project();
    sandbox.sh("git rm -q n; git commit -qm gone; echo mine > n");
    sandbox
        .costsect("git --confirm 0 --good HEAD~9 --in-place -- ../test")
        .assert_status(1)
        .assert_says(&["would be overwritten"]);
    assert_eq!(sandbox.sh("git status -sb; cat n"), "## main\n?? n\nmine");
}

#[test]
fn in_place_spares_ignored_files_that_old_commits_track() {
    for (tracked, mine) in [("env", "env"), ("env/file", "env"), ("env", "env/file")] {
        let sandbox = Sandbox::new();
        sandbox.write(tracked, "old");
        sandbox.sh(
            "git init -q -b main; git add .; git commit -qm 0; git commit -q --allow-empty -m 1
                    git rm -qr env; echo env > .gitignore; git add .; git commit -qm 2",
        );
        sandbox.write(mine, "secret");
        let run = sandbox.costsect("git --confirm 0 --good HEAD~2 --in-place -- true");
        run.assert_status(1).assert_says(&["env would be overwritten"]);
        assert_eq!(sandbox.sh(&format!("git status -sb; cat {mine}")), "## main\nsecret");
    }
}

#[test]
fn in_place_spares_untracked_files_that_a_probe_stages() {
    let (sandbox, hashes) = project();
    sandbox.write("notes/today", "mine");
    let run = sandbox
        .costsect("git --confirm 0 --good HEAD~8 --in-place --json -- sh -c 'git add -A; ../test'");
    run.assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh("git status -sb; cat notes/today"), "## main\n?? notes/\nmine");
}

#[test]
fn in_place_overwrites_what_its_own_probes_have_built() {
    let (sandbox, _) = Sandbox::with_history(2);
    sandbox.sh("echo made > .git/info/exclude; echo 3 > n; echo 3 > made; git add -f n made
                git commit -qm 3; git commit -q --allow-empty -m 4");
    let run = sandbox.costsect(
        "git --confirm 0 --good HEAD~4 --in-place --json -- sh -c 'touch made; [ $(cat n) -lt 3 ]'",
    );
    run.assert_found(sandbox.sh("git rev-parse HEAD~1"));
}

#[test]
fn no_checkout_names_the_commit_and_moves_nothing() {
    let (sandbox, hashes) = project();
    let before = sandbox.sh(STATE);
    for commit in ["{}", "$COSTSECT_PROBE", "BISECT_HEAD"] {
        let test = format!("sh -c '[ $(cat n) = 8 ] && [ $(git show {commit}:n) -lt 6 ]'");
        sandbox
            .costsect(&format!("git --confirm 0 --good HEAD~8 --no-checkout --json -- {test}"))
            .assert_found(&*hashes[6]);
    }
    assert_eq!(sandbox.sh(STATE), before);
    assert!(!sandbox.path(".git/BISECT_HEAD").exists());
}

#[test]
fn bare_repositories_and_linked_worktrees_can_be_searched() {
    let (sandbox, hashes) = project();
    sandbox.sh("git clone -q --bare . ../bare; git worktree add -q --detach ../linked");
    for folder in ["bare", "linked"] {
        sandbox
            .shell(&format!(
                "cd ../{folder}; costsect git --confirm 0 --good HEAD~8 --json -- ../test"
            ))
            .assert_found(&*hashes[6]);
    }
}

#[test]
fn jobs_cannot_share_a_checkout_and_all_their_worktrees_go() {
    let (sandbox, hashes) = project();
    let run = sandbox.costsect("git --confirm 0 --good HEAD~8 --in-place --jobs 2 -- ../test");
    run.assert_status(2).assert_says(&["--in-place"]);

    let search = "git --confirm 0 --good HEAD~8 --jobs 3 --worktree ../tree --journal ../j --abort-status 1 -- ../test";
    sandbox.costsect(search).assert_status(1);
    assert_ne!(sandbox.sh("ls -d ../tree*"), "../tree");
    sandbox.costsect("resume ../j --jobs 1 --bad-status 1 --json").assert_found(&*hashes[6]);
    assert_eq!(sandbox.sh("git worktree list | wc -l; find .. -name 'tree*'"), "1");
}

#[test]
fn in_place_keeps_the_folder_that_the_user_is_in() {
    let (sandbox, _) = Sandbox::with_history(2);
    sandbox.sh("touch pkg; git add .; git commit -qm file; git commit -q --allow-empty -m more
                rm pkg; mkdir pkg; touch pkg/file; git add .; git commit -qm folder");
    let run =
        sandbox.shell("cd pkg; costsect git --confirm 0 --good HEAD~2 --in-place -- true; ls");
    assert_eq!(run.assert_says(&["you are in that folder"]).stdout, "file\n");
}
