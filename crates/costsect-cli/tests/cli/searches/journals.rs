use std::fs;

use rustix::process::Signal;

use crate::support::outcome::WAIT;
use crate::support::sandbox::Sandbox;

/// A test that fails from 11 on, notes each call, and waits the first time that it is given 10.
fn counting() -> Sandbox {
    let sandbox = Sandbox::new();
    let body =
        format!("echo $1 >> calls; if [ $1 = 10 ] && rm once; then {WAIT}; fi; [ $1 -lt 11 ]");
    sandbox.script("test", &body);
    sandbox
}

const SEARCH: &str = "run --good 0 --bad 16 --cost 1 --confirm 0 --journal j --json -- ./test {}";

#[test]
fn the_default_journal_is_in_the_state_folder_and_resumes_from_anywhere() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "[ $1 = 12 ] && exit 255; [ $1 -lt 11 ]");
    let run = sandbox
        .shell(r#"XDG_STATE_HOME="$HOME/my state" costsect run --good 0 --bad 16 -- ./test {}"#);
    let resume = run.stderr.lines().next().unwrap().split_once(": ").unwrap().1;
    assert!(resume.contains("/my state/costsect/"), "{resume}");
    sandbox.shell(&format!("cd /; {resume} --bad-status 255 --json")).assert_found(11);

    let run = sandbox.costsect("run --good 0 --bad 4 --json -- test {} -lt 2");
    assert!(run.json()["journal"].as_str().unwrap().contains("/.local/state/costsect/"));
}

#[test]
fn after_a_kill_only_the_probe_in_flight_is_repeated() {
    let sandbox = counting();
    sandbox.write("once", "");
    let search = sandbox.start_until_waiting(SEARCH);
    assert_eq!(search.end_with(Signal::KILL), None);
    let before = sandbox.read("j");
    sandbox.costsect("resume j --json").assert_found(11).assert_says(&["left running"]);
    assert_eq!(sandbox.read("calls"), "8\n12\n10\n10\n11\n");
    assert!(sandbox.read("j").starts_with(&before));

    sandbox.costsect("resume j --json").assert_found(11);
    assert_eq!(sandbox.read("calls").lines().count(), 5);
}

#[test]
fn a_journal_cut_at_any_byte_loses_one_verdict_at_most() {
    let sandbox = counting();
    sandbox.costsect(SEARCH).assert_found(11);
    let whole = sandbox.read("j");
    let last_line = whole.trim_end().rfind('\n').unwrap();
    for cut in (last_line..whole.len())
        .filter(|cut| cut % 7 == 0 || cut - last_line < 3 || whole.len() - cut < 3)
    {
        sandbox.write("torn", &whole[..cut]);
        sandbox.write("calls", "");
        for _ in 0..2 {
            sandbox.costsect("resume torn --json").assert_found(11);
        }
        assert_eq!(sandbox.read("calls"), if cut == whole.len() - 1 { "" } else { "11\n" });
        assert!(sandbox.read("torn").starts_with(&whole[..cut]));
    }
}

#[test]
fn a_second_crash_or_a_power_cut_loses_no_more() {
    let sandbox = counting();
    sandbox.costsect(SEARCH).assert_found(11);
    let whole = sandbox.read("j");
    for tail in ["\0\0\0", "\n{\"event\":\"to", "\n\0\0"] {
        sandbox.write("torn", format!("{}{tail}", &whole[..whole.len() - 9]));
        sandbox.costsect("resume torn --json").assert_found(11).assert_says(&["has 3 verdicts"]);
        sandbox.costsect("resume torn --json").assert_found(11).assert_says(&["has 4 verdicts"]);
    }
}

#[test]
fn damage_is_not_mistaken_for_a_torn_line() {
    let sandbox = counting();
    sandbox.costsect(SEARCH).assert_found(11);
    let whole = sandbox.read("j");
    let failed_low = r#"{"event":"probe","candidate":"2","verdict":"bad","seconds":1}"#;
    for (journal, cause) in [
        (whole.replace(r#""candidate":"12""#, r#""candidate":"12"#), "line 3 is damaged"),
        (whole.replace(r#""verdict":"bad""#, r#""verdict":"ill""#), "line 3 is damaged"),
        (whole.replace(r#""candidate":"12""#, r#""candidate":"99""#), "no candidate"),
        (whole.replace(r#""version":3"#, r#""version":4"#), "version 4"),
        (format!("{whole}{failed_low}\n"), "contradict"),
        (whole.replace(".log\"}", ".log\"},"), "line 2 is damaged"),
        (whole[..100].into(), "line 1 is damaged"),
        (String::new(), "start the search again"),
    ] {
        sandbox.write("damaged", &journal);
        sandbox.costsect("resume damaged").assert_refused(&[cause]);
        assert_eq!(sandbox.read("damaged"), journal);
    }
    sandbox.costsect("resume missing").assert_refused(&["missing"]);
}

#[test]
fn a_journal_is_neither_overwritten_nor_shared() {
    let sandbox = counting();
    sandbox.write("once", "");
    let search = sandbox.start_until_waiting(SEARCH);
    let before = sandbox.read("j");
    sandbox.costsect(SEARCH).assert_refused(&["exists already", "costsect resume"]);
    sandbox.costsect("resume j --undo").assert_refused(&["in use"]);
    assert_eq!(sandbox.read("j"), before);
    search.end_with(Signal::INT);
}

#[test]
fn a_failed_write_stops_the_search_and_loses_nothing_else() {
    let sandbox = Sandbox::new();
    let run = sandbox.shell(
        "ulimit -f 2; costsect run --good 0 --bad 1024 --cost 1 --journal j -- test {} -lt 1",
    );
    run.assert_status(1).assert_says(&["cannot write the journal"]);
    sandbox.costsect("resume j --json").assert_found(1).assert_says(&["The journal has"]);

    let run = sandbox.costsect("run --good 0 --bad 9 --journal missing/j -- touch ran");
    run.assert_status(1).assert_says(&["cannot write the journal"]);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn the_cost_file_is_not_needed_again() {
    let sandbox = Sandbox::new();
    sandbox.write("rows.csv", "label,cost\n1,0.1s\n2,1h\n3,0.25s\n4,1h\n5,1h\n");
    sandbox.costsect("run --costs rows.csv --journal j -- sh -c 'exit 255'").assert_status(1);
    let expected = sandbox.costsect("run --costs rows.csv --json -- test {} -lt 2");
    fs::remove_file(sandbox.path("rows.csv")).unwrap();
    let run = sandbox.costsect("resume j --json -- test {} -lt 2");
    assert_eq!(run.assert_found("2").probed(), expected.probed());
    assert_eq!(run.json()["spent"]["cost"], expected.json()["spent"]["cost"]);
}

#[test]
fn journals_of_version_1_stay_readable() {
    let (sandbox, hashes) = Sandbox::with_history(8);
    let resume = |fixture: &str| {
        sandbox.write(
            "../old",
            fixture
                .replace("/home/user/project", &sandbox.sh("pwd"))
                .replace("/home/user", &sandbox.sh("cd; pwd")),
        );
        sandbox.costsect("resume ../old --confirm 0 --json")
    };
    let run = resume(include_str!("fixtures/range-v1.jsonl"));
    assert_eq!(run.assert_found(12).probed(), [8, 13, 12, 10, 11]);
    assert_eq!(run.json()["spent"]["cost"], 54);

    let run = resume(include_str!("fixtures/list-v1.jsonl"));
    assert_eq!(run.assert_found("2.0").json()["spent"]["cost"], 90.5 + 3600.0);

    let fixture = include_str!("fixtures/git-v1.jsonl");
    resume(&fixture.replace(&format!(r#"["{}"]"#, hashes[0]), "[]")).assert_refused(&["damaged"]);
    let run = resume(fixture);
    assert_eq!(run.assert_found(&*hashes[6]).probed()[0], hashes[4]);
    assert_eq!(run.json()["spent"]["cost"], 60 + 2 * 3600);
}

#[test]
fn journals_of_version_2_stay_readable() {
    let sandbox = Sandbox::new();
    sandbox.write("j", include_str!("fixtures/scale-v2.jsonl"));
    let status = sandbox.costsect("status --journal j --json").json();
    let verdicts = status["probes"].as_array().unwrap().iter().map(|probe| &probe["verdict"]);
    assert_eq!(Vec::from_iter(verdicts), ["good", "bad"]);
    assert_eq!(status["cancelled"][0]["candidate"], -0.5);
    assert_eq!(status["candidates"], serde_json::json!([0.5, 1, 1.5]));
    // Three runs at the later price of 5, and three setups at 60.
    assert_eq!((&status["spent"]["cost"], &status["spent"]["clock"]), (&195.into(), &9.5.into()));
}

#[test]
fn an_old_journal_is_only_appended_to_and_its_answer_is_checked() {
    let sandbox = Sandbox::new();
    let old = include_str!("fixtures/list-v1.jsonl").replace("/home/user/project", "/");
    sandbox.write("j", &old);
    assert_eq!(sandbox.costsect("resume j --json").assert_found("2.0").json()["checked"], true);
    assert!(sandbox.read("j").starts_with(&old));
}

#[test]
fn an_empty_journal_is_started_again() {
    let sandbox = Sandbox::new();
    for command in
        ["start --range 0..9 --journal j", "run --good 0 --bad 9 --journal j -- test {} -lt 4"]
    {
        sandbox.write("j", "");
        sandbox.costsect(command).assert_status(0);
        sandbox.costsect("status --journal j").assert_status(0);
    }
}

#[test]
fn a_search_that_cannot_begin_still_prints_its_json() {
    let (sandbox, _) = Sandbox::with_history(2);
    for flags in ["--journal missing/j", "--export-log missing/log", "--costs-from false"] {
        let run = sandbox.costsect(&format!("git --good HEAD~2 {flags} --json -- true"));
        assert_eq!(run.assert_status(1).result()["status"], "failed");
        assert_eq!(run.probed().len(), 0);
    }
}

#[test]
fn a_journal_that_a_probe_deletes_is_restored() {
    let sandbox = Sandbox::new();
    sandbox.script("test", "rm j; [ $1 = 10 ] && exit 255; [ $1 -lt 11 ]");
    sandbox.costsect(SEARCH).assert_status(1).assert_says(&["the journal was deleted"]);
    let run = sandbox.costsect("resume j --good-status 255 --json");
    run.assert_found(11).assert_says(&["has 2 verdicts"]);
}
