use crate::sandbox::Sandbox;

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
        let run =
            sandbox.costsect(&format!("git --good HEAD~4 {flag} --json -- ../test {culprit}"));
        run.assert_found(sandbox.sh(&format!("git rev-parse HEAD~{}", 4 - culprit)));
        assert_eq!(sandbox.sh(state), before);
    }
}

#[test]
fn a_submodule_that_the_user_lacks_is_fetched_or_stops_the_search() {
    let sandbox = project();
    sandbox.sh("git -C lib push -q origin HEAD:refs/heads/new; git -C lib/inner push -q origin HEAD:refs/heads/new");
    sandbox.sh("git clone -q $PWD ../clone");
    let run =
        sandbox.shell("cd ../clone; costsect git --good HEAD~4 --journal ../j --json -- ../test 3");
    assert_eq!(run.assert_status(1).assert_says(&["git submodule failed"]).probed().len(), 0);
    sandbox.sh("git config --global protocol.file.allow always");
    sandbox.costsect("resume ../j --json").assert_found(sandbox.sh("git rev-parse HEAD~1"));
}

#[test]
fn a_commit_without_the_submodule_does_not_see_its_files() {
    let sandbox = project();
    let run = sandbox.costsect("git --good HEAD~4 --json -- test ! -e lib/inner/n");
    run.assert_found(sandbox.sh("git rev-parse HEAD~3"));

    sandbox.sh("git rm -qf lib; git commit -qm gone; git commit -q --allow-empty -m more");
    let run = sandbox.costsect("git --good HEAD~5 --json -- test -e lib/inner/n");
    run.assert_found(sandbox.sh("git rev-parse HEAD~1"));
}
