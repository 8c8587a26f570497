use super::run;

fn sum(last: u64) -> u64 {
    let run = run(&format!("sequence {last}"));
    assert_eq!(run.text().lines().count() as u64, last);
    let value = |(line, n): (&str, u64)| line.strip_prefix(&format!("{n} "))?.parse::<u64>().ok();
    run.text().lines().zip(1..).map(value).sum::<Option<u64>>().unwrap()
}

#[test]
fn adds_up_to_the_sums_of_project_euler_328() {
    assert_eq!(sum(100), 17_575);
    assert_eq!(sum(200_000), 260_511_850_222);
}

#[test]
fn refuses_what_is_not_a_count() {
    for last in ["0", "-3", "ten", "1e19", "1..5"] {
        run(&format!("sequence {last}")).assert_refused(&[if last == "0" {
            "1 or more"
        } else {
            last
        }]);
    }
}
