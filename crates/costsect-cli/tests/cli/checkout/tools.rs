//! Ignored programs that a test names, and the advice when it lacks some other file.

use crate::support::sandbox::Sandbox;

const TEST: &str = "[ $(cat n) -lt 3 ]";

fn project() -> (Sandbox, String) {
    let (sandbox, mut hashes) = Sandbox::with_history(4);
    sandbox.write(".git/info/exclude", ".venv/\nnode_modules/\nout/\n.env\n*.yml\n");
    (sandbox, hashes.swap_remove(3))
}

#[test]
fn an_ignored_program_is_run_wherever_the_test_names_it() {
    let (sandbox, culprit) = project();
    sandbox.sh(r#"mkdir -p .venv/bin out; touch .venv/pyvenv.cfg; ln -s /bin/sh .venv/bin/python
                  ln -s /bin/sh out/python; cp /bin/sh out/shell; echo 'PATH=$PWD/.venv/bin:$PATH' > .venv/bin/activate"#);
    sandbox.write("../check", TEST);
    sandbox.script("test.sh", r#".venv/bin/python "$HOME/check""#);
    sandbox.script("../hyperfine", "exec $2");
    sandbox.write("outer.sh", "sh inner.sh");
    sandbox.write("inner.sh", r#"VENV=.venv; $VENV/bin/python "$HOME/check""#);
    for test in [
        "-- .venv/bin/python ../check",
        "-- out/python ../check",
        "--setup true -- out/shell ../check",
        "-- sh -c 'true && A=1 out/shell ../check'",
        "-- sh -c '. .venv/bin/activate; python ../check'",
        "-- ./test.sh",
        "-- ../hyperfine -N '.venv/bin/python ../check'",
        "--copy inner.sh -- sh outer.sh",
    ] {
        let run = sandbox.costsect(&format!("git --confirm 0 --good HEAD~4 --json {test}"));
        assert_eq!(run.result()["first_bad"], culprit, "{test}: {}", run.stderr);
    }
    assert_eq!(
        sandbox.sh("ls .venv/bin out"),
        ".venv/bin:\nactivate\npython\n\nout:\npython\nshell"
    );
}

#[test]
fn a_build_replaces_the_copy_of_an_ignored_program() {
    let (sandbox, culprit) = project();
    sandbox.sh("mkdir out; cp /bin/sh out/program; touch -t 203001010000 out/program");
    let build = format!(
        "[ out/program -nt n ] || echo 'exec sh -c \"{}\"' > out/program",
        "[ $(cat n) -lt 3 ]"
    );
    sandbox.script("../build", &build);
    sandbox
        .costsect("git --good HEAD~4 --setup ../build --json -- out/program")
        .assert_found(culprit);
    sandbox.sh("cmp /bin/sh out/program");
}

#[test]
fn node_modules_is_a_copy_whose_links_lead_to_the_probed_commit() {
    let (sandbox, culprit) = project();
    let run = r#"cd "$(dirname "$(readlink -f "$0")")/.."; touch written; cd self"#;
    sandbox.script("node_modules/jest/cli", &format!("{run}; {TEST}"));
    sandbox.sh("cd node_modules; mkdir .bin; ln -s ../jest/cli .bin/jest; ln -s .. self");
    for search in [
        "costsect git --good HEAD~4 --json -- node_modules/.bin/jest",
        "PATH=$PWD/node_modules/.bin:$PATH costsect git --good HEAD~4 --json -- jest",
    ] {
        sandbox.shell(search).assert_found(&*culprit);
    }
    assert_eq!(sandbox.sh("ls node_modules"), "jest\nself");
}

#[test]
fn the_advice_names_the_file_that_the_test_misses() {
    let (sandbox, culprit) = project();
    let fails = |test: &str| sandbox.costsect(&format!("git --good HEAD~4 -- {test}"));
    assert!(!fails("false").assert_status(1).stderr.contains(".env"));

    sandbox.sh("mkdir -p .venv/bin; touch .venv/pyvenv.cfg; ln -s /bin/sh .venv/bin/python");
    let run = fails(".venv/bin/python -c 'echo .venv/lib/a.py: not found; exit 1'");
    assert!(!run.assert_status(1).stderr.contains("lacks"), "{}", run.stderr);

    sandbox.sh("touch .env local.yml");
    let test = format!("sh -c 'cat $(echo local).yml && {TEST}'");
    let run = fails(&test);
    assert!(!run.assert_status(1).assert_says(&["local.yml", "--copy"]).stderr.contains(".env"));
    sandbox
        .costsect(&format!("git --good HEAD~4 --copy local.yml --json -- {test}"))
        .assert_found(culprit);
}

#[test]
fn braces_that_were_replaced_are_shown_and_can_be_escaped() {
    let (sandbox, culprit) = project();
    let search = |braces| {
        format!("git --good HEAD~4 --json -- sh -c '[ $(printf {braces} | wc -c) = 2 ] && {TEST}'")
    };
    sandbox.costsect(&search("{}")).assert_status(1).assert_says(&["was run as", "{{}}"]);
    sandbox.costsect(&search("{{}}")).assert_found(culprit);
}
