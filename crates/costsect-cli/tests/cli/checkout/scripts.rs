use crate::support::sandbox::Sandbox;

const TEST: &str = "[ $(cat n) -lt 3 ]";

#[test]
fn a_relative_script_works_wherever_git_has_it() {
    for setup in
        ["true", "echo ci > .git/info/exclude", "git add ci", "git add ci; git commit -qm test"]
    {
        let (sandbox, hashes) = Sandbox::with_history(6);
        sandbox.script("ci/test.sh", TEST);
        sandbox.sh(setup);
        for command in
            ["ci/test.sh", "sh -e ci/test.sh", "env A=1 ./ci/test.sh", "sh -c 'true && ci/test.sh'"]
        {
            let run = sandbox
                .costsect(&format!("git --confirm 0 --good {} --json -- {command}", hashes[0]));
            assert_eq!(run.result()["first_bad"], hashes[3], "{setup}; {command}: {}", run.stderr);
        }
    }
}

#[test]
fn a_new_file_is_carried_when_it_is_part_of_an_argument() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    sandbox.write("tests/new.sh", TEST);
    sandbox.script("../runner", r#"file=${1#*=}; sh "${file%%:*}""#);
    for word in ["tests/new.sh::test_a", "tests/new.sh:12", "--file=tests/new.sh"] {
        let search = format!("git --confirm 0 --good HEAD~6 --json -- ../runner {word}");
        sandbox.costsect(&search).assert_found(&*hashes[3]);
    }
}

#[test]
fn a_script_that_goes_to_its_own_folder_tests_the_probed_commit() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    sandbox.script("test.sh", &format!(r#"cd "$(dirname "$0")"; {TEST}"#));
    sandbox.sh("mkdir sub; ln -s work ../link");
    for (folder, command) in [
        (".", "./test.sh"),
        (".", "$PWD/test.sh"),
        (".", "sh $PWD/test.sh"),
        (".", "../work/test.sh"),
        ("../link", "$PWD/test.sh"),
        ("sub", "../test.sh"),
    ] {
        let run = sandbox.shell(&format!(
            "cd {folder}; costsect git --confirm 0 --good HEAD~6 --json -- {command}"
        ));
        assert_eq!(run.result()["first_bad"], hashes[3], "{command}: {}", run.stderr);
    }
}

#[test]
fn a_committed_script_is_each_commits_own_unless_the_user_has_edited_it() {
    let sandbox = Sandbox::new();
    sandbox.script("program", "");
    sandbox.sh("git init -q; for n in 0 1 2 3 4; do echo $n > n; echo exit $((n / 2)) > program; git add .; git commit -qm $n; done");
    let search = "git --confirm 0 --good HEAD~4 --json -- ./program";
    sandbox.costsect(search).assert_found(sandbox.sh("git rev-parse HEAD~2"));
    sandbox.script("program", TEST);
    sandbox.costsect(search).assert_found(sandbox.sh("git rev-parse HEAD~1"));
}

#[test]
fn new_data_is_carried_along_but_a_tracked_file_is_what_is_tested() {
    let (sandbox, _) = Sandbox::with_history(2);
    sandbox.sh("touch added; git add added; git commit -qm added; git commit -q --allow-empty -m more; touch input");
    sandbox.write("large", vec![0; 17 << 20]);
    let run = sandbox.costsect(
        "git --confirm 0 --good HEAD~4 --json -- test -e input -a -s large -a ! -e added",
    );
    run.assert_found(sandbox.sh("git rev-parse HEAD~1"));
}

#[test]
fn the_user_may_remove_the_script_while_the_search_runs() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    sandbox.script("test.sh", &format!(r#"rm -f "$HOME/work/test.sh"; git clean -qfdx; {TEST}"#));
    sandbox.costsect("git --confirm 0 --good HEAD~6 --json -- ./test.sh").assert_found(&*hashes[3]);
}

#[test]
fn a_program_that_the_user_once_built_does_not_pass_for_a_fresh_one() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    sandbox.sh("echo false > program; touch -t 200101010000 program");
    let build = r#"[ program -nt n ] || echo "[ $(cat n) -lt 3 ]" > program"#;
    let run = sandbox
        .costsect(&format!("git --confirm 0 --good HEAD~6 --json -- sh -c '{build}; sh program'"));
    run.assert_found(&*hashes[3]);
}

#[test]
fn the_scripts_of_a_setup_line_are_carried_too() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    sandbox.script("ci/build.sh", "cp n built");
    let run = sandbox.costsect(
        "git --confirm 0 --good HEAD~6 --setup 'true && ci/build.sh' --json -- sh -c '[ $(cat built) -lt 3 ]'",
    );
    run.assert_found(&*hashes[3]);
}

#[test]
fn copies_go_into_each_worktree_and_leave_one_of_the_users() {
    let (sandbox, hashes) = Sandbox::with_history(6);
    sandbox.sh("echo .env > .git/info/exclude; mkdir conf; echo secret > conf/.env; git worktree add -q ../side");
    sandbox.script("../test", &format!("grep secret .env || exit 255; rm .env; cd ..; {TEST}"));
    for place in ["", "--jobs 2", "--worktree ../../side"] {
        let run = sandbox.shell(&format!(
            "cd conf; costsect git --confirm 0 --good HEAD~6 {place} --copy .env --json -- ../../test"
        ));
        run.assert_found(&*hashes[3]);
    }
    assert_eq!(sandbox.sh("ls ../side; cat conf/.env"), "n\nsecret");
    for (file, cause) in
        [("missing", "not a file"), ("conf", "not a file"), ("../test", "not in your checkout")]
    {
        sandbox
            .costsect(&format!("git --confirm 0 --good HEAD~6 --copy {file} -- true"))
            .assert_refused(&[cause]);
    }
}

#[test]
fn a_probe_cannot_write_through_a_large_file() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.write("data[1].db", vec![0; 17 << 20]);
    sandbox.script("../test", &format!("[ -s data*.db ] || exit 255; : > 'data[1].db'; {TEST}"));
    for rest in ["--copy data[1].db -- ../test", "-- ../test data[1].db"] {
        sandbox
            .costsect(&format!("git --confirm 0 --good HEAD~4 --json {rest}"))
            .assert_found(&*hashes[3]);
        assert_eq!(sandbox.path("data[1].db").metadata().unwrap().len(), 17 << 20);
    }

    // While no probe changes the copy, it is the same file.
    sandbox.script(
        "../test",
        &format!(r#"ls -li --full-time --time=ctime "$1" >> "$HOME/seen"; {TEST}"#),
    );
    sandbox
        .costsect("git --confirm 0 --good HEAD~4 --json -- ../test data[1].db")
        .assert_found(&*hashes[3]);
    assert_eq!(sandbox.sh("uniq ../seen").lines().count(), 1);
}

#[test]
fn files_are_carried_however_the_user_has_git_read_pathspecs() {
    let (sandbox, hashes) = Sandbox::with_history(4);
    sandbox.write("limit[1]", "3");
    sandbox.script("test", r#"[ -e "$1" ] || exit 255; [ $(cat n) -lt $(cat "$1") ]"#);
    for mode in ["ICASE", "GLOB", "NOGLOB"] {
        let search = "costsect git --confirm 0 --good HEAD~4 --json -- ./test 'limit[1]'";
        sandbox.shell(&format!("GIT_{mode}_PATHSPECS=1 {search}")).assert_found(&*hashes[3]);
    }
}
