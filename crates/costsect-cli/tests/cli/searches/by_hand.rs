use crate::support::sandbox::Sandbox;

#[test]
fn with_no_command_the_user_gives_the_verdicts() {
    let run = Sandbox::new()
        .costsect_with_input("run --good 0 --bad 8 --json", "good\nwhat?\n\ng\nundo\n B \nbad\n");
    assert_eq!(run.assert_found(5).assert_says(&["Withdrew the verdict on 6"]).probed(), [4, 6, 5]);
}

#[test]
fn a_search_that_the_user_leaves_can_be_resumed() {
    let sandbox = Sandbox::new();
    sandbox.costsect_with_input("run --good 0 --bad 8 --journal j", "bad\nquit\n").assert_status(1);
    sandbox
        .costsect_with_input("resume j", "good\n")
        .assert_status(1)
        .assert_says(&["input ended"]);
    let run = sandbox.costsect_with_input("resume j --json", "skip\n");
    assert_eq!(run.assert_status(3).probed(), [4, 2, 3]);
}

#[test]
fn the_user_is_told_where_each_commit_is_checked_out() {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let run = sandbox
        .costsect_with_input("git --good HEAD~8 --worktree ../tree --journal ../j", "good\n");
    run.assert_status(1).assert_says(&["Worktree: ", "tree\n", &hashes[6][..12]]);
    assert_eq!(sandbox.read("../tree/n"), "6");
    sandbox.costsect_with_input("resume ../j --json", "bad\ngood\n").assert_found(&*hashes[6]);
}
