use super::{KINDS, assert_has, run, run_with};

#[test]
fn finds_the_secret_that_replay_answers_for() {
    let small = KINDS.map(|kind| (kind, "6"));
    for (kind, secret) in small.into_iter().chain([("1e18", "123456789012345678")]) {
        let json = run(&format!("replay {kind} --secret {secret} --json")).json();
        let rounds = json["rounds"].as_array().unwrap();
        let answers: Vec<&str> =
            rounds.iter().map(|round| round["verdict"].as_str().unwrap()).collect();
        let run = run_with(&format!("guide {kind}"), answers.join("\n"));
        assert_has(run.text(), &[&format!(" is {secret}. Paid")]);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn undo_takes_back_an_answer_and_its_price() {
    let run = run_with("guide 10", "u\nl\nundo\nH\ny\n");
    assert_has(&run.stderr, &["no answer to undo"]);
    assert_has(run.text(), &["Took back lower at 7.", "The answer is 9. Paid 7 in all."]);
}

#[test]
fn a_typo_or_a_contradiction_asks_again() {
    let run = run_with("guide 2", "hihger\nskip\nlower\nhigher\n");
    assert_has(&run.stderr, &["hihger", "skip", "contradicts"]);
    assert_eq!(run.text().matches("Guess 1:").count(), 4);
    assert_has(run.text(), &["The answer is 2. Paid 1 in all."]);
}

#[test]
fn the_end_of_input_ends_cleanly() {
    assert_has(run_with("guide 10", "higher").text(), &["Stopped with 8..10 left. Paid 7"]);
}

#[test]
fn a_skipped_probe_is_not_asked_again() {
    let run = run_with("guide 4 --cost 1 --feedback pass-fail", "skip\ngood\ngood\n");
    assert_eq!(run.text().matches("Probe 2:").count(), 1);
    assert_has(run.text(), &["The first failure is 4."]);
}

#[test]
fn skips_are_avoided_as_in_a_real_search() {
    let run = run_with("guide 1000 --feedback pass-fail --objective expected", "s\n".repeat(3));
    assert_has(run.text(), &["Probe 488:", "Probe 1:", "Probe 126:", "Probe 251:"]);
}

#[test]
fn every_probe_is_asked_once_before_skips_end_the_search() {
    for problem in ["0..6", "1..7 --max-failures 2", "1..7 --weight x*x --objective expected"] {
        let run = run_with(&format!("guide {problem} --feedback pass-fail"), "s\n".repeat(9));
        assert_eq!((run.status, run.stdout.matches("pass or fail?").count()), (Some(3), 6));
    }
}

#[test]
fn skips_that_hide_the_answer_give_status_3() {
    let run = run_with("guide 2 --feedback pass-fail", "skip\n");
    assert_eq!(run.status, Some(3));
    assert_has(&run.stdout, &["The first failure is in 1..2"]);
}

#[test]
fn the_table_cannot_share_standard_input_with_the_answers() {
    run_with("guide --costs -", "1\n2\n").assert_refused(&["give --costs a file"]);
}
