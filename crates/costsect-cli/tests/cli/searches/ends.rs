use serde_json::json;

use crate::support::sandbox::Sandbox;

#[test]
fn a_wrong_end_names_no_culprit() {
    for (test, end, message) in
        [("false", 0, "the good end, 0, fails"), ("true", 9, "the bad end, 9, passes")]
    {
        let run = Sandbox::new().costsect(&format!("run --good 0 --bad 9 --json -- {test}"));
        let result = run.assert_status(1).assert_says(&[message, ".log"]).result();
        assert_eq!((&result["status"], &result["first_bad"]), (&json!("failed"), &json!(null)));
        assert_eq!(run.probed_for("end").last().unwrap(), end);
    }
}

#[test]
fn without_the_check_an_end_is_probed_only_if_no_probe_bears_it_out() {
    let sandbox = Sandbox::new();
    for culprit in 1..=8 {
        let probed = sandbox
            .costsect(&format!(
                "run --good 0 --bad 8 --confirm 0 --json -- test {{}} -lt {culprit}"
            ))
            .probed_for("end");
        assert_eq!(
            (probed.contains(&json!(0)), probed.contains(&json!(8))),
            (culprit == 1, culprit == 8)
        );
    }
    let run = sandbox.costsect("run --good 4 --bad 5 --cost x --confirm 0 --json -- test {} -lt 5");
    assert_eq!(run.assert_found(5).probed_for("end"), [4, 5]);
    assert_eq!(run.json()["spent"]["cost"], 9);
}

#[test]
fn the_check_can_be_turned_off() {
    let run = Sandbox::new().costsect("run --good 0 --bad 8 --no-check-ends --json -- true");
    assert_eq!(run.assert_found(8).probed(), [4, 6, 7]);
}

#[test]
fn an_end_needs_no_price_of_its_own() {
    let run = Sandbox::new()
        .costsect("run --good 0 --bad 2 --cost 6/x --confirm 0 --json -- test {} -lt 1");
    assert_eq!(run.assert_found(1).json()["spent"]["cost"], 12);
}

#[test]
fn an_answer_does_not_rest_on_an_end_that_was_skipped() {
    for (end, otherwise, culprit) in [(0, false, 1), (4, true, 4)] {
        let sandbox = Sandbox::new();
        let test = format!("sh -c '[ {{}} = {end} ] && exit 125; {otherwise}'");
        let run = sandbox.costsect(&format!("run --good 0 --bad 4 --journal j --json -- {test}"));
        run.assert_status(1).assert_says(&[&format!("the answer is {culprit}"), "--no-check-ends"]);
        assert_eq!(run.result()["first_bad"], json!(null));
        let run = sandbox.costsect("resume j --no-check-ends --json");
        run.assert_found(culprit).assert_says(&["was skipped, so it is taken on trust"]);
    }
}
