use crate::support::sandbox::Sandbox;

const TEST: &str = "sh -c '[ $(cat n) -lt 4 ]'";

#[test]
fn rows_name_commits_in_any_way_and_strays_are_reported() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    sandbox.sh("git tag -am release v1 HEAD~16");
    for third in [&hashes[3][..], &hashes[3][..8]] {
        sandbox
            .write("../costs.csv", format!("{third},1m\nv1,1m\ndeadbeef,1m\n{},1m\n", hashes[0]));
        let run = sandbox.costsect(&format!(
            "git --good HEAD~19 --cost 1h --costs ../costs.csv --confirm 0 --json -- {TEST}"
        ));
        assert_eq!(run.assert_found(&*hashes[4]).json()["spent"]["cost"], 120);
        run.assert_says(&[&format!(
            "no commit in the range matches 2 rows: deadbeef, {}",
            hashes[0]
        )]);
    }
    sandbox
        .costsect("git --good HEAD~19 --costs ../costs.csv -- true")
        .assert_refused(&["16 commits", "--cost"]);
}

#[test]
fn a_command_is_asked_once_about_every_commit() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    sandbox.script("../cache", r#"tee -a "$HOME/asked" | sed -n '4,5s/$/,1m/p'"#);
    let search = "git --good HEAD~20 --cost 1h --costs-from ../cache --confirm 0 --journal ../j -- sh -c 'exit 255'";
    sandbox.costsect(search).assert_status(1);
    let run = sandbox.costsect(&format!("resume ../j --json -- {TEST}"));
    assert_eq!(run.assert_found(&*hashes[4]).json()["spent"]["cost"], 120);
    assert_eq!(sandbox.read("../asked"), hashes.join("\n") + "\n");
}

#[test]
fn a_cold_cache_is_fine_and_a_broken_one_is_not() {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let search = |command: &str| {
        sandbox.costsect(&format!(
            "git --good HEAD~8 --cost 1h --costs-from '{command}' --confirm 0 --json -- {TEST}"
        ))
    };
    assert_eq!(search("true").assert_found(&*hashes[4]).json()["spent"]["cost"], 3 * 3600);
    search("echo no cache >&2; exit 4").assert_status(1).assert_says(&[
        "no cache",
        "--costs-from",
        "failed",
    ]);
    search("echo HEAD,1m; echo HEAD~1,soon").assert_refused(&["--costs-from", "soon"]);
}

#[test]
fn x_counts_the_commits_from_just_after_good() {
    let (sandbox, hashes) = Sandbox::with_history(20);
    let run = sandbox.costsect("git --good HEAD~18 --cost 'if(x==7, 1m, 1h)' --dry-run --json");
    assert_eq!(run.json()["first_probe"], hashes[9]);
    assert!(!sandbox.path("../.local").exists());
}
