//! What is particular to ssh.

use super::site::{HOLD, Site, on};
use crate::support;
use crate::support::outcome::eventually;

/// Defines `login`, which names the server's process for the connection that a process came through.
const LOGIN: &str = r#"login() {
    case $(ps -o comm= -p $1) in sshd*) echo $1;; *) login $(ps -o ppid= -p $1);; esac
}"#;

on!(hosts, the_search_goes_on_while_any_host_is_left);
fn the_search_goes_on_while_any_host_is_left(site: Site) {
    // No verdict comes until the host that is down has been given up.
    site.script(
        "test",
        "until grep -q 'given up' $SANDBOX/stderr; do sleep 0.1; done; [ $1 -lt 7 ]",
    );
    let search = site.start("run --good 0 --bad 20 --ssh 2/down --ssh : BACKEND -- ./test {}");
    search.finish().assert_found(7).assert_says(&["ssh to down failed"]);
    site.assert_nothing_is_left();
}

on!(hosts, with_no_host_left_the_search_stops_and_can_be_resumed);
fn with_no_host_left_the_search_stops_and_can_be_resumed(site: Site) {
    let flags = format!("--ssh down {} --journal ../j --json", site.ssh_command());
    let run = site.search(&format!("run --good 0 --bad 8 {flags} -- test {{}} -lt 7"));
    assert!(run.assert_status(1).assert_says(&["down", "Connection refused"]).probes().is_empty());
    let count = |phrase| run.stderr.matches(phrase).count();
    assert_eq!((count("The probe goes back"), count("is given up")), (2, 1), "{}", run.stderr);
    site.search("resume ../j --json --ssh one").assert_found(7);
    site.assert_nothing_is_left();
}

on!(hosts, a_job_outlives_a_dropped_connection);
fn a_job_outlives_a_dropped_connection(site: Site) {
    site.script(
        "test",
        &format!("echo run >> $SANDBOX/runs; echo before; {HOLD}; echo after; exit 1"),
    );
    let search = site.start_until_held("run --good 0 --bad 2 --no-check-ends BACKEND -- ./test");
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

on!([sshd], a_job_outlives_the_servers_end_of_its_connection);
fn a_job_outlives_the_servers_end_of_its_connection(site: Site) {
    site.script("test", &format!("echo run >> $SANDBOX/runs; {HOLD}; exit 1"));
    let search = site.start_until_held("run --good 0 --bad 2 --no-check-ends BACKEND -- ./test");
    site.sh(&format!("{LOGIN}; kill -KILL $(login $(cat ../held))"));
    site.release();
    search.finish().assert_found(1);
    assert_eq!(site.read("../runs"), "run\n");
    site.assert_nothing_is_left();
}

on!([sshd], probes_share_a_login_which_ends_with_the_search);
fn probes_share_a_login_which_ends_with_the_search(site: Site) {
    site.script(
        "test",
        &format!("{LOGIN}; login $$ | tee -a $SANDBOX/logins > $SANDBOX/last; [ $1 -lt 9 ]"),
    );
    site.search("run --good 0 --bad 30 -j 2 BACKEND -- ./test {}").assert_found(9);
    assert_eq!(site.sh("sort -u ../logins | tee ../last | wc -l"), "1");
    eventually(|| !site.is_alive("../last"));
}

on!([sshd], a_login_of_the_users_is_used_and_left_open);
fn a_login_of_the_users_is_used_and_left_open(site: Site) {
    let (shared, socket) =
        (std::env::var("COSTSECT_TEST_SSH_CONFIG").unwrap(), site.path("../socket"));
    site.write("../config", format!("ControlPath {}\nInclude {shared}\n", socket.display()));
    let ssh = "ssh -F ../config";
    let run = |line: &str| support::run(site.program("sh").args(["-c", line]), "");
    run(&format!("{ssh} -o ControlPersist=600 -M one true < /dev/null > /dev/null 2>&1"))
        .assert_status(0);
    // No new login can be made.
    let flags = format!("--ssh one --ssh-command '{ssh} -o PubkeyAuthentication=no'");
    run(&format!("costsect run --good 0 --bad 4 {flags} --json -- test {{}} -lt 3"))
        .assert_found(3);
    run(&format!("{ssh} -O exit one")).assert_status(0);
}

on!([sshd], an_unknown_host_key_is_refused);
fn an_unknown_host_key_is_refused(site: Site) {
    let run = site.search(&format!(
        "run --good 0 --bad 4 --ssh stranger {} --json -- true",
        site.ssh_command()
    ));
    assert!(
        run.assert_status(1).assert_says(&["Host key verification failed"]).probes().is_empty()
    );
}

on!(hosts, a_host_that_goes_away_in_a_probe_is_tidied_up_when_it_is_back);
fn a_host_that_goes_away_in_a_probe_is_tidied_up_when_it_is_back(site: Site) {
    site.sh("mv ../ssh ../reachable");
    site.script("../ssh", r#"[ ! -e ../away ] || exit 255; exec ../reachable "$@""#);
    site.script("test", &format!("if mkdir $SANDBOX/once; then {HOLD}; fi; [ $1 -lt 3 ]"));
    let search = site.start_until_held("run --good 0 --bad 4 BACKEND -- ./test {}");
    site.sh(&format!("touch ../away; kill -KILL $(pgrep -P {})", search.pid()));
    let run = search.finish();
    assert!(run.assert_status(1).assert_says(&["no worker is left"]).probes().is_empty());
    assert!(site.is_alive("../held"));
    site.sh("rm ../away");
    site.search("resume ../j --json --ssh :").assert_found(3);
    assert!(!site.is_alive("../held"));
    site.assert_nothing_is_left();
}

on!(hosts, a_checkout_that_fails_there_gives_no_verdict);
fn a_checkout_that_fails_there_gives_no_verdict(site: Site) {
    let hashes = site.history(8);
    site.script(
        "test",
        r#"[ $(git rev-parse HEAD) = $COSTSECT_PROBE ] || touch $SANDBOX/misled
        rm -f $XDG_CACHE_HOME/costsect/*/objects.git/objects/pack/*"#,
    );
    let run = site.search(&format!("git --good {} BACKEND -- ./test", hashes[0]));
    assert!(!site.path("../misled").exists());
    assert_eq!(run.assert_status(1).assert_says(&["could not be prepared"]).probes().len(), 1);
}

on!(hosts, files_that_are_named_are_sent);
fn files_that_are_named_are_sent(site: Site) {
    site.write("data/limit", "3");
    site.write("the extra", "");
    site.write("unnamed", "");
    let test = r#"case $0 in $XDG_CACHE_HOME/*) ;; *) exit 200;; esac
        [ -e 'the extra' ] && [ ! -e unnamed ] || exit 201; [ $1 -lt $(cat $2) ]"#;
    site.script("../outside", test);
    site.search("run --good 0 --bad 4 --copy 'the extra' BACKEND -- ../outside {} data/limit")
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
    let run = site.search("git --good v1 --copy env BACKEND -- ./test");
    assert_eq!(site.sh("cat ../warmth"), run.assert_found(&*hashes[6]).probes().len().to_string());
    site.assert_nothing_is_left();
}

on!(hosts, submodules_are_sent);
fn submodules_are_sent(site: Site) {
    site.sh("git init -q ../lib; cd ../lib; for n in 0 1 2 3; do echo $n > n; git add n; git commit -qm $n; git tag v$n; done");
    site.sh("git init -q; git -c protocol.file.allow=always submodule add -q ../lib 'the lib'
        for n in 0 1 2 3; do git -C 'the lib' checkout -q v$n; git commit -qam $n; git tag v$n; done");
    let test = r#"sh -c 'n=$(cat "the lib/n") || exit 200; [ $n -lt 2 ]'"#;
    site.search(&format!("git --good v0 BACKEND -- {test}"))
        .assert_found(site.sh("git rev-parse v2"));

    // Those that a worktree here would leave empty are empty there.
    for setting in ["config 'submodule.the lib.update' none", "submodule deinit -f --all"] {
        site.sh(&format!("rm -r ../j ../j.logs; git config --unset 'submodule.the lib.update' || :; git {setting}"));
        let test = r#"sh -c '[ ! -e "the lib/n" ] || exit 200; [ $(git describe --tags) = v0 ]'"#;
        site.search(&format!("git --good v0 BACKEND -- {test}"))
            .assert_found(site.sh("git rev-parse v1"));
    }
    site.sh("rm -r ../j ../j.logs .git/modules; git submodule init -q");
    site.search("git --good v0 BACKEND -- true")
        .assert_status(1)
        .assert_says(&["no copy", "--no-submodules"]);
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
        site.search(&format!("git --good HEAD~8 BACKEND -- {test}")).assert_found(&*hashes[8]);
    }
}

on!([shell], replaced_and_grafted_commits_are_the_same_there);
fn replaced_and_grafted_commits_are_the_same_there(site: Site) {
    let hashes = site.history(8);
    // Commit 4 gets the files of 6, and so is the first to fail. Commit 1 becomes the root.
    site.sh(&format!(
        "git replace {} $(git commit-tree -m fixed -p {} {}^{{tree}})
        git replace $(git rev-parse {}:n) $(echo 7 | git hash-object -w --stdin)
        echo {} > .git/info/grafts",
        hashes[4], hashes[3], hashes[6], hashes[5], hashes[1]
    ));
    site.script(
        "test",
        &format!(
            "[ $(git rev-list --max-parents=0 HEAD) = {} ] || exit 200\n[ $(cat n) -lt 6 ]",
            hashes[1]
        ),
    );
    site.search(&format!("git --good {} BACKEND -- ./test", hashes[1])).assert_found(&*hashes[4]);
    site.sh("rm -r ../j ../j.logs; git config core.useReplaceRefs false");
    site.search(&format!("git --good {} BACKEND -- ./test", hashes[1])).assert_found(&*hashes[6]);
}

on!([shell], the_files_there_follow_the_settings_here);
fn the_files_there_follow_the_settings_here(site: Site) {
    site.sh(r#"git init -q; mkdir in out; echo '$Id$' | tee in/f > out/f
        for n in 0 1 2 3; do echo $n > n; git add .; git commit -qm $n; git tag v$n; done
        git sparse-checkout init --cone; git sparse-checkout set in; echo 'f ident' > .git/info/attributes
        printf '[core]\nsplitIndex=true\nautocrlf=true\n' > ../host-config; mv ../ssh ../plain-ssh"#);
    site.script("../ssh", r#"GIT_CONFIG_GLOBAL=$SANDBOX/host-config exec $SANDBOX/plain-ssh "$@""#);
    let seen = |flags: &str| {
        let test = "sh -c 'grep -r . * > $SANDBOX/seen.$(git describe --tags); grep -q [01] n'";
        site.search(&format!("git --good v0 {flags} -- {test}"))
            .assert_found(site.sh("git rev-parse v2"));
        site.sh("cat ../seen.v1 ../seen.v2; rm ../seen.*")
    };
    let here = seen("--json");
    assert!(here.contains("in/f:$Id: "), "{here}");
    assert_eq!(seen("BACKEND"), here);
}

on!([shell], braces_mean_the_same_there);
fn braces_mean_the_same_there(site: Site) {
    site.script(
        "test",
        r#"[ "$1" = "{}-$COSTSECT_PROBE" ] || exit 200; [ $COSTSECT_PROBE -lt 1 ]"#,
    );
    site.search("run --good 0 --bad 2 BACKEND -- ./test {{}}-{}").assert_found(1);
}

on!([sshd], the_users_time_outs_and_forwardings_apply);
fn the_users_time_outs_and_forwardings_apply(site: Site) {
    let shared = std::env::var("COSTSECT_TEST_SSH_CONFIG").unwrap();
    let root = site.path("..").canonicalize().unwrap();
    let root = root.display();
    site.write(
        "../config",
        format!("ConnectTimeout 120\nRemoteForward {root}/there {root}/here\nInclude {shared}\n"),
    );
    site.script(
        "../ssh",
        r#"case " $* " in *BatchMode*) ssh -F ../config -G "$@" >> ../settings;; esac
        exec ssh -F ../config -o "SetEnv SANDBOX=$SANDBOX XDG_CACHE_HOME=$XDG_CACHE_HOME" "$@""#,
    );
    site.script("test", "[ -S $SANDBOX/there ] || exit 200; [ $1 -lt 3 ]");
    site.search("run --good 0 --bad 4 -j 5 BACKEND -- ./test {}").assert_found(3);
    let timeouts = site.sh("grep -E '^(connecttimeout|serveraliveinterval)' ../settings | sort -u");
    assert_eq!(timeouts, "connecttimeout 120\nserveraliveinterval 15");
}

// util-linux's `script` provides the terminal.
#[cfg(target_os = "linux")]
on!([sshd], a_jump_host_may_ask_at_the_terminal);
#[cfg(target_os = "linux")]
fn a_jump_host_may_ask_at_the_terminal(site: Site) {
    // The jump host's key is unknown, so its ssh asks whether to go on.
    let shared = std::env::var("COSTSECT_TEST_SSH_CONFIG").unwrap();
    let known = site.path("../known");
    site.write("../config", format!("Host one\nProxyJump stranger\nHost stranger\nUserKnownHostsFile {}\nHost *\nInclude {shared}\n", known.display()));
    site.script(
        "../ssh",
        r#"exec ssh -F ../config -o "SetEnv XDG_CACHE_HOME=$XDG_CACHE_HOME" "$@""#,
    );
    let search = format!("costsect run --good 0 --bad 4 {} -- test {{}} -lt 3", site.flags());
    let answer = "until grep -qs 'continue connecting' ../screen; do sleep 0.1; done; echo yes";
    let wait = "until grep -q 'Script done' ../screen; do sleep 0.1; done";
    let line = format!("({answer}; {wait}) | timeout 60 script -fec '{search}' ../screen");
    let run = support::run(site.program("timeout").args(["90", "sh", "-c", &line]), "");
    assert!(run.text().contains("is the first bad"), "{}", run.stdout);
}
