//! A probe never runs the user's checkout in place of its commit.

use crate::support::sandbox::Sandbox;

/// The library breaks in c5. Its test came in c2, so the user's library would get that blamed.
fn project() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.sh(r#"git init -q -b main; mkdir -p src/lib tests bin; printf '.venv/\nbuild/\n__pycache__\n' > .gitignore
        echo 'import lib' > tests/check.py; echo 'VALUE = 1' > src/lib/__init__.py
        for n in 0 1 2 3 4 5 6; do
            [ $n != 2 ] || echo 'assert lib.VALUE == 1' >> tests/check.py
            [ $n != 5 ] || echo 'VALUE = 2' > src/lib/__init__.py
            printf '#!/bin/sh\n[ %s -lt 5 ]\n' $n > bin/tool; chmod +x bin/tool
            git add .; git commit -qm $n; git tag c$n
        done"#);
    let culprit = sandbox.sh("git rev-parse c5");
    (sandbox, culprit)
}

/// Makes a virtual environment, and gives its folder of packages.
fn environment(sandbox: &Sandbox, folder: &str) -> String {
    sandbox.sh(&format!(
        "python3 -m venv --without-pip {folder}; cd {folder}/lib/python*/site-packages; pwd"
    ))
}

/// As setuptools installs a project whose package is not alone in its folder.
const FINDER: &str = r#"
import sys, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, FILE) if name == "lib" else None
sys.meta_path.append(Finder())"#;

#[test]
fn an_editable_install_leads_to_the_probed_commit() {
    let (sandbox, culprit) = project();
    let packages = environment(&sandbox, "../venv");
    sandbox.write("../finder", FINDER);
    for install in [
        "echo $HOME/work/src > lib.pth",
        r#"echo "FILE = '$HOME/work/src/lib/__init__.py'" | cat - $HOME/finder > finder.py; echo import finder > lib.pth"#,
        "mkdir -p $HOME/links/lib; ln -s $HOME/work/src/lib/__init__.py $HOME/links/lib; echo $HOME/links > lib.pth",
    ] {
        sandbox.sh(&format!("cd {packages}; {install}"));
        let search = "costsect git --confirm 0 --good c0 --json -- python tests/check.py";
        sandbox.shell(&format!("PATH=$HOME/venv/bin:$PATH {search}")).assert_found(&*culprit);
    }
}

#[test]
fn a_module_that_the_commit_lacks_is_not_taken_from_the_checkout() {
    let (sandbox, _) = project();
    let packages = environment(&sandbox, ".venv");
    sandbox.sh(&format!(
        "echo $PWD/src > {packages}/lib.pth
         touch src/new.py; git add .; git commit -qm new; git commit -q --allow-empty -m more"
    ));
    let test = "import importlib.util as u, sys; sys.exit(u.find_spec('new') is not None)";
    sandbox
        .costsect(&format!(r#"git --confirm 0 --good c4 --json -- .venv/bin/python -c "{test}""#))
        .assert_found(sandbox.sh("git rev-parse HEAD~1"));
}

#[test]
fn a_python_that_cannot_be_redirected_stops_the_search() {
    let (sandbox, culprit) = project();
    let packages = environment(&sandbox, ".venv");
    sandbox.script("../test", "PYTHONPATH=src .venv/bin/python tests/check.py");
    sandbox.costsect("git --confirm 0 --good c0 --json -- ../test").assert_found(&*culprit);

    sandbox.sh(&format!("echo $PWD/src > {packages}/lib.pth"));
    sandbox.write("Makefile", "check:\n\t@PYTHONPATH=src .venv/bin/python tests/check.py\n");
    for test in ["../test", ".venv/bin/python -I tests/check.py", "make check"] {
        let run = sandbox.costsect(&format!("git --confirm 0 --good c0 -- {test}"));
        run.assert_refused(&["lib.pth", "--in-place"]);
        sandbox
            .costsect(&format!("git --confirm 0 --good c0 --in-place --json -- {test}"))
            .assert_found(&*culprit);
    }
}

#[test]
fn paths_in_the_environment_and_the_command_are_redirected() {
    let (sandbox, culprit) = project();
    sandbox.sh("ln -s work ../link; mkdir build; cp bin/tool build; git worktree add -q ../side");
    sandbox.script("mine.sh", r#"cd "$(dirname "$0")"; bin/tool"#);
    for (variables, rest) in [
        ("PYTHONPATH=$PWD/src", "-- python3 tests/check.py"),
        ("PATH=$HOME/link/bin:$PATH", "-- tool"),
        ("PATH=$PWD/bin:$PATH", "--worktree ../side -- tool"),
        ("PATH=$PWD/build:$PATH", "--setup 'mkdir -p build; cp bin/tool build' -- tool"),
        ("ROOT=$PWD", "-- sh -c '$ROOT/bin/tool'"),
        ("", "-- env -C $PWD bin/tool"),
        ("", r#"-- sh -c "cd $PWD/bin && ./tool""#),
        ("", "-- sh -c 'cd ~/work; bin/tool'"),
        ("", "-- sh -c '../work/bin/tool'"),
        ("", r#"-- sh -c "true; $PWD/mine.sh""#),
        ("", r#"-- sh -c '"${0#-I}"/tool' -I$PWD/bin"#),
        ("", r#"--setup "mkdir -p build; cp $PWD/bin/tool build" -- sh -c "$PWD/build/tool""#),
    ] {
        let run =
            sandbox.shell(&format!("{variables} costsect git --confirm 0 --good c3 --json {rest}"));
        assert_eq!(run.result()["first_bad"], culprit, "{variables} {rest}: {}", run.stderr);
    }
}

#[test]
fn data_and_logs_in_the_checkout_stay_where_they_are() {
    let (sandbox, culprit) = project();
    sandbox.sh("printf 'data/\n*.log\n' > .git/info/exclude; mkdir data; echo 1 > data/rows.csv");
    let test = r#"sh -c "cat $PWD/data/rows.csv >> $PWD/run.log || exit 255; bin/tool""#;
    sandbox
        .shell(&format!("costsect git --confirm 0 --good c3 --json -- {test}"))
        .assert_found(&*culprit);
    assert!(sandbox.read("run.log").starts_with("1\n1\n"));
}

#[test]
fn a_script_or_a_link_that_leads_to_the_checkout_stops_the_search() {
    let (sandbox, culprit) = project();
    sandbox.script("../test", &format!("cd {}\nbin/tool", sandbox.path("").display()));
    sandbox.sh("mkdir ../bin; ln -s ../work/bin/tool ../bin");
    for test in ["../test", "tool"] {
        let search = |flag| {
            format!("PATH=$HOME/bin:$PATH costsect git --confirm 0 --good c3 {flag} -- {test}")
        };
        sandbox.shell(&search("")).assert_refused(&["in place of their commit", "--in-place"]);
        sandbox.shell(&search("--in-place --json")).assert_found(&*culprit);
    }
}

#[test]
fn a_path_that_would_need_quoting_is_not_put_into_a_line() {
    let (sandbox, culprit) = project();
    let search = |test| format!("costsect git --confirm 0 --good c3 --worktree '../a; b' {test}");
    sandbox.shell(&search("--json -- env -C $PWD bin/tool")).assert_found(&*culprit);
    let run = sandbox.shell(&search(r#"-- sh -c "$PWD/bin/tool""#));
    run.assert_status(2).assert_says(&["quoting", "--in-place"]);
}

#[test]
fn a_test_that_takes_over_the_users_environment_draws_a_warning() {
    let (sandbox, culprit) = project();
    let packages = environment(&sandbox, ".venv");
    let setup = format!("--setup ': install; echo $PWD/src > {packages}/lib.pth'");
    sandbox
        .costsect(&format!(
            "git --confirm 0 --good c0 --jobs 2 {setup} --json -- .venv/bin/python tests/check.py"
        ))
        .assert_found(&*culprit)
        .assert_says(&["install your own checkout again"]);
}
