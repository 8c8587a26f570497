//! What is particular to ssh.

use crate::outcome::eventually;
use crate::site::{HOLD, Site, on};

on!(hosts, the_search_goes_on_while_any_host_is_left);
fn the_search_goes_on_while_any_host_is_left(site: Site) {
    let run = site.search("run --good 0 --bad 20 --ssh 2/down --ssh : ENGINE -- test {} -lt 7");
    run.assert_found(7);
    site.assert_nothing_is_left();
}

on!(hosts, with_no_host_left_the_search_stops_and_can_be_resumed);
fn with_no_host_left_the_search_stops_and_can_be_resumed(site: Site) {
    let flags = format!("--ssh down {} --journal ../j --json", site.ssh_command());
    let run = site.search(&format!("run --good 0 --bad 8 {flags} -- test {{}} -lt 7"));
    assert!(run.assert_status(1).assert_says(&["down", "Connection refused"]).probes().is_empty());
    site.search("resume ../j --json --ssh one").assert_found(7);
    site.assert_nothing_is_left();
}

on!(hosts, a_job_outlives_a_dropped_connection);
fn a_job_outlives_a_dropped_connection(site: Site) {
    site.script(
        "test",
        &format!("echo run >> $SANDBOX/runs; echo before; {HOLD}; echo after; exit 1"),
    );
    let search = site.start_until_held("run --good 0 --bad 2 --no-check-ends ENGINE -- ./test");
    let client = || site.sh(&format!("pgrep -P {} || :", search.pid()));
    let dropped = client();
    site.sh(&format!("kill -KILL {dropped}"));
    eventually(|| ![dropped.as_str(), ""].contains(&client().as_str()));
    site.release();
    search.finish().assert_found(1);
    assert_eq!(site.read("../runs"), "run\n");
    assert!(site.read("../j.logs/001.log").ends_with("before\nafter\n"));
    site.assert_nothing_is_left();
}

on!(hosts, files_that_are_named_are_sent);
fn files_that_are_named_are_sent(site: Site) {
    site.write("data/limit", "3");
    site.write("the extra", "");
    site.write("unnamed", "");
    let test = r#"case $0 in $XDG_CACHE_HOME/*) ;; *) exit 200;; esac
        [ -e 'the extra' ] && [ ! -e unnamed ] || exit 201; [ $1 -lt $(cat $2) ]"#;
    site.script("../outside", test);
    site.search("run --good 0 --bad 4 --copy 'the extra' ENGINE -- ../outside {} data/limit")
        .assert_found(3);
}

on!(hosts, a_host_sees_what_a_fresh_checkout_would_hold);
fn a_host_sees_what_a_fresh_checkout_would_hold(site: Site) {
    let hashes = site.history(9);
    site.sh(&format!(
        "git tag -am v1 v1 {}; printf 'env\\nwarm\\n' > .git/info/exclude; touch env",
        hashes[0]
    ));
    site.script(
        "test",
        r#"[ "$(git describe --abbrev=0)" = v1 ] && [ -e env ] || exit 200
        [ "$(git status --porcelain)" = '?? test' ] && [ ! -e .git/MERGE_HEAD ] || exit 201
        echo >> warm; wc -l < warm > $SANDBOX/warmth
        n=$(cat n); echo edit > n; touch stray .git/index.lock; git rev-parse HEAD > .git/MERGE_HEAD
        [ $n -lt 6 ]"#,
    );
    let run = site.search("git --good v1 --copy env ENGINE -- ./test");
    assert_eq!(site.sh("cat ../warmth"), run.assert_found(&*hashes[6]).probes().len().to_string());
    site.assert_nothing_is_left();
}

on!(hosts, submodules_are_sent);
fn submodules_are_sent(site: Site) {
    site.sh("git init -q ../lib; cd ../lib; for n in 0 1 2 3; do echo $n > n; git add n; git commit -qm $n; git tag v$n; done");
    site.sh("git init -q; git -c protocol.file.allow=always submodule add -q ../lib 'the lib'
        for n in 0 1 2 3; do git -C 'the lib' checkout -q v$n; git commit -qam $n; git tag v$n; done");
    let test = r#"sh -c 'n=$(cat "the lib/n") || exit 200; [ $n -lt 2 ]'"#;
    site.search(&format!("git --good v0 ENGINE -- {test}"))
        .assert_found(site.sh("git rev-parse v2"));
}

on!([shell], shallow_and_partial_clones_can_be_sent);
fn shallow_and_partial_clones_can_be_sent(site: Site) {
    let hashes = site.history(12);
    site.sh("git config uploadpack.allowFilter true; git clone -q --mirror . ../origin; git -C ../origin config uploadpack.allowFilter true");
    for kind in ["--depth 10", "--filter blob:none"] {
        site.sh(&format!(
            "rm -rf .git n ../j ../j.logs; git clone -q {kind} file://$HOME/origin ."
        ));
        let test = "sh -c 'git log || exit 200; [ $(cat n) -lt 8 ]'";
        site.search(&format!("git --good HEAD~8 ENGINE -- {test}")).assert_found(&*hashes[8]);
    }
}
