use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{KINDS, assert_has, run, run_with};
use crate::support;

/// Plays each hint as it appears, as a program at the other end of a pipe would.
fn follow_hints(flags: &str) -> String {
    let mut command = support::command();
    command.args(["play", "--hints"]).args(flags.split_whitespace());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut transcript) = (child.stdin.take().unwrap(), String::new());
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if line.starts_with("Hint") {
            writeln!(stdin, "{}", line.split([' ', '.']).nth(2).unwrap()).unwrap();
        }
        transcript += &(line + "\n");
    }
    assert!(child.wait().unwrap().success());
    transcript
}

#[test]
fn closes_with_a_comparison_with_perfect_play() {
    let closing = [
        "Round 1 left the best line",
        "The answer is 8. Paid 21 in all.",
        "Perfect play pays 16 at worst, and 16 for this secret.",
    ];
    assert_has(run_with("play 10 --secret 8", "5\n7\n9\n").text(), &closing);
}

#[test]
fn the_adversary_makes_perfect_play_pay_the_worst_case() {
    for kind in KINDS.into_iter().filter(|kind| !kind.contains("expected")).chain(["1e18"]) {
        let solved = run(&format!("solve {kind}"));
        let cost =
            solved.text().split(" costs ").nth(1).unwrap().split(" at worst").next().unwrap();
        assert_has(
            &follow_hints(&format!("{kind} --adversary")),
            &[&format!("Paid {cost} in all")],
        );
    }
}

#[test]
fn a_random_secret_follows_the_weights() {
    let secret = |_| {
        let transcript = follow_hints("9 --weight if(x==2,1,0)+if(x==9,1,0)");
        transcript.split("The answer is ").nth(1).unwrap()[..1].to_string()
    };
    let secrets: HashSet<String> = (0..40).map(secret).collect();
    assert_eq!(secrets, ["2", "9"].map(String::from).into());
}

#[test]
fn each_round_is_weighed_afresh() {
    let run = run_with("play 10 --adversary --hints", "5\n6\n");
    let rounds = [
        "in 1..10, guess 5 costs 21 at worst, and guess 7 costs 16.",
        "in 6..10, guess 6 costs 22 at worst, and guess 9 costs 16.",
    ];
    assert_has(run.text(), &rounds);
    let run = run_with("play 10 --adversary --hints", "7\n");
    assert_has(run.text(), &["another 16 at worst", "another 9 at worst"]);
}

#[test]
fn a_typo_asks_again_and_costs_nothing() {
    let run = run_with("play 10 --secret 8", b"seven\n\xff\n\n11\n7\n3\nHINT\n8\n");
    assert_has(&run.stderr, &["seven", "11 is outside", "the answer to 3 is known"]);
    assert_has(run.text(), &["Hint: guess 9.", "8 is a hit", "Paid 7 in all."]);
}

#[test]
fn quitting_and_the_end_of_input_end_cleanly() {
    for input in ["7\n", "7\nquit\n9\n"] {
        assert_has(
            run_with("play 10 --secret 8", input).text(),
            &["Stopped with 8..10 left. Paid 7"],
        );
    }
    assert_has(run("play 1").text(), &["The answer is 1."]);
}

#[test]
fn pass_fail_has_its_own_words() {
    let run = run_with("play 4 --feedback pass-fail --secret 3", "4\n2\n3\n");
    assert_has(&run.stderr, &["known to fail"]);
    assert_has(run.text(), &["2 passes.", "3 fails.", "The first failure is 3. Paid 5"]);
}

#[test]
fn refuses_what_cannot_be_played() {
    run("play 10 --secret 11").assert_refused(&["secret 11", "1..10"]);
    run("play 10 --secret 1 --adversary").assert_refused(&["--adversary"]);
    run_with("play --costs -", "1\n2\n").assert_refused(&["give --costs a file"]);
}
