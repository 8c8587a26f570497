use crate::support::sandbox::Sandbox;

/// Each commit after the first moves the submodule `lib` on, whose own submodule holds `n`.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.sh("
        git() { command git -c protocol.file.allow=always \"$@\"; }
        git init -q ../inner; git -C ../inner commit -q --allow-empty -m start
        git init -q ../lib; git -C ../lib submodule -q add ../inner; git -C ../lib commit -qm start
        git init -q -b main; git commit -q --allow-empty -m start
        git submodule -q add ../lib; git submodule -q update --init --recursive
        for n in 1 2 3 4; do
            echo $n > lib/inner/n
            for folder in lib/inner lib .; do git -C $folder add -A; git -C $folder commit -qm $n; done
        done");
    sandbox.script("../test", "[ -e .gitmodules ] || exit 0; n=$(cat lib/inner/n) || exit 255; echo 9 > lib/inner/n; [ $n -lt $1 ]");
    sandbox
}

#[test]
fn submodules_follow_each_probe_even_to_commits_that_were_never_pushed() {
    let sandbox = project();
    let state = "git status -sb; git submodule status --recursive; cat .git/config lib/inner/n; git worktree list";
    let before = sandbox.sh(state);
    for (flag, culprit) in [("", 1), ("", 3), ("", 4), ("--in-place", 1), ("--in-place", 2)] {
        let run = sandbox
            .costsect(&format!("git --confirm 0 --good HEAD~4 {flag} --json -- ../test {culprit}"));
        run.assert_found(sandbox.sh(&format!("git rev-parse HEAD~{}", 4 - culprit)));
        assert_eq!(sandbox.sh(state), before);
    }
}

#[test]
fn a_submodule_that_git_would_leave_alone_stays_empty() {
    let sandbox = project();
    let culprit = sandbox.sh("git clone -q $PWD ../clone; rm -rf ../lib; git rev-parse HEAD");
    let test = "sh -c '[ -z \"$(ls -A lib)\" ] || exit 255; [ {} != $0 ]'";
    for setup in [
        "true",
        "git config submodule.active .",
        "git submodule -q init; git config submodule.lib.update none",
    ] {
        for place in ["", "--in-place"] {
            let search = format!(
                "costsect git --confirm 0 --good HEAD~4 {place} --json -- {test} {culprit}"
            );
            sandbox.shell(&format!("cd ../clone; {setup}; {search}")).assert_found(&*culprit);
        }
    }
}

#[test]
fn what_the_user_lacks_is_fetched_as_far_as_git_allows() {
    let sandbox = project();
    sandbox.sh("git -C lib push -q origin HEAD:refs/heads/new; git -C lib/inner push -q origin HEAD:refs/heads/new
                git clone -q --bare $PWD ../bare; git -C ../bare config remote.origin.url $PWD
                git config --global protocol.file.allow user");
    let run = sandbox.shell(
        "cd ../bare; costsect git --confirm 0 --good HEAD~4 --journal ../j --json -- ../test 3",
    );
    assert_eq!(
        run.assert_status(1).assert_says(&["'file' not allowed", "--no-submodules"]).probed().len(),
        0
    );
    sandbox.sh("git config --global protocol.file.allow always");
    sandbox.costsect("resume ../j --json").assert_found(sandbox.sh("git rev-parse HEAD~1"));

    sandbox.sh(
        "git clone -q $PWD ../shallow; cd ../shallow; git config submodule.lib.url file://$HOME/lib
                git submodule -q update --init --recursive --depth 1",
    );
    for place in ["", "--in-place"] {
        let run = sandbox.shell(&format!(
            "cd ../shallow; costsect git --confirm 0 --good HEAD~4 {place} --json -- ../test 2"
        ));
        run.assert_found(sandbox.sh("git rev-parse HEAD~2"));
    }
}

#[test]
fn no_submodules_gets_past_a_commit_that_is_lost() {
    let sandbox = project();
    sandbox.sh(&format!(
        "for n in 1 2 3; do git update-index --cacheinfo 160000,{}$n,lib; git commit -qm lost; done
         git add lib; git commit -qm found",
        "1".repeat(39)
    ));
    let culprit = sandbox.sh("git rev-parse HEAD");
    for place in ["", "--in-place"] {
        let search = |flag| {
            format!("git --confirm 0 --good HEAD~4 {place} {flag} --json -- test {{}} != {culprit}")
        };
        sandbox
            .costsect(&search(""))
            .assert_status(1)
            .assert_says(&["cannot be fetched", "--no-submodules"]);
        sandbox.costsect(&search("--no-submodules")).assert_found(&*culprit);
        assert_eq!(sandbox.sh("git status -sb; cat lib/inner/n"), "## main\n4");
    }
}

#[test]
fn work_in_a_submodule_is_safe_at_any_depth() {
    let sandbox = project();
    sandbox.sh("cd lib/inner; git rm -q n; echo n > .gitignore; cd ../..
                for folder in lib/inner lib .; do git -C $folder add -A; git -C $folder commit -qm 5; done
                echo secret > lib/inner/n");
    let state =
        "git status -sb; git submodule -q foreach --recursive git status -sb; cat lib/inner/n";
    let before = sandbox.sh(state);
    let search = "git --confirm 0 --good HEAD~5 --in-place -- true";
    sandbox.costsect(search).assert_status(1).assert_says(&["lib/inner/n would be overwritten"]);
    assert_eq!(sandbox.sh(state), before);
    sandbox.sh("echo mine >> lib/inner/.gitignore");
    sandbox.costsect(search).assert_refused(&["lib/inner has uncommitted changes (.gitignore)"]);
}

#[test]
fn no_submodules_stops_before_a_commit_that_has_files_in_their_place() {
    let sandbox = super::awkward::project(true);
    let before = super::awkward::snapshot(&sandbox);
    let run =
        sandbox.costsect("git --confirm 0 --good c0 --bad c2 --in-place --no-submodules -- true");
    run.assert_status(1).assert_says(&["lib/n would be overwritten"]);
    assert_eq!(super::awkward::snapshot(&sandbox), before);
}

#[test]
fn a_commit_without_the_submodule_does_not_see_its_files() {
    let sandbox = project();
    let run = sandbox.costsect("git --confirm 0 --good HEAD~4 --json -- test ! -e lib/inner/n");
    run.assert_found(sandbox.sh("git rev-parse HEAD~3"));

    sandbox.sh("git rm -qf lib; git commit -qm gone; git commit -q --allow-empty -m more");
    let run = sandbox.costsect("git --confirm 0 --good HEAD~5 --json -- test -e lib/inner/n");
    run.assert_found(sandbox.sh("git rev-parse HEAD~1"));
}
