//! `auto` over sizes, feedbacks, objectives and shapes of price, in search of slow or loose cells.

use serde_json::Value;

use crate::process::{Run, costsect, costsect_once};

const SIZES: [&str; 8] = ["1e3", "3e4", "2e5", "1e6", "2e6", "16e6", "1e12", "1e18"];

/// `N` stands for the size.
const SHAPES: [&str; 14] = [
    "--cost x",
    "--cost x^2",
    "--cost sqrt(x)",
    "--cost x*log2(x)",
    "--cost 1+N/x",
    "--cost 2^(20*x/N)",
    "--cost 1+floor(7.3*x/N)",
    "--cost if(x%10==0,1,60)",
    "--cost 5+x%400",
    "--cost 1+abs(x-N/3)",
    "--cost x --weight x",
    "--pass-cost 0",
    "--pass-cost x --fail-cost 2*x",
    "--pass-cost x --fail-cost 50*x",
];

const VARIANTS: [(&str, &str); 4] = [
    ("pass-fail", "worst"),
    ("higher-lower", "expected"),
    ("higher-lower", "worst"),
    ("pass-fail", "expected"),
];

struct Cell {
    arguments: String,
    run: Run,
    is_exact: bool,
    /// How far the cost is above its lower bound, in percent.
    gap: Option<f64>,
}

/// Each size and shape under one feedback and objective, which take turns.
pub fn in_turn() {
    sweep(|turn| vec![VARIANTS[turn % VARIANTS.len()]]);
}

pub fn in_full() {
    sweep(|_| VARIANTS.into());
}

fn sweep(variants: impl Fn(usize) -> Vec<(&'static str, &'static str)>) {
    let queue = costsect("solve 10000 --method queue --json", None);
    println!("Times are multiples of `solve 10000 --method queue`, which took {}.\n", queue.time());
    let mut cells = Vec::new();
    for (row, shape) in SHAPES.into_iter().enumerate() {
        for (column, size) in SIZES.into_iter().enumerate() {
            let variants = variants(row + column + column / 4);
            let needs_pass_fail = shape.contains("--pass-cost");
            for &(feedback, objective) in &variants {
                if needs_pass_fail && feedback != "pass-fail" && variants.len() > 1 {
                    continue;
                }
                let feedback = if needs_pass_fail { "pass-fail" } else { feedback };
                let shape = shape.replace('N', size);
                let cell =
                    solve(format!("{size} {shape} --feedback {feedback} --objective {objective}"));
                println!("{}", cell.row(&queue));
                cells.push(cell);
            }
        }
    }

    let approximate = || cells.iter().filter(|cell| !cell.is_exact);
    let greatest = |title, cells: &mut dyn Iterator<Item = &Cell>, key: fn(&Cell) -> f64| {
        let cell = cells.max_by(|a, b| key(a).total_cmp(&key(b))).unwrap();
        println!("| {title} {}", cell.row(&queue));
    };
    println!();
    greatest("slowest exact", &mut cells.iter().filter(|cell| cell.is_exact), |cell| {
        cell.run.seconds
    });
    greatest("slowest approximate", &mut approximate(), |cell| cell.run.seconds);
    greatest("most memory, approximate", &mut approximate(), |cell| cell.run.megabytes);
    let gap = |cell: &Cell| cell.gap.unwrap_or(0.0);
    greatest("widest gap", &mut approximate(), gap);
    greatest(
        "widest by staircase",
        &mut approximate().filter(|cell| cell.run.json()["method"] == "staircase"),
        gap,
    );
    let unbounded = approximate().filter(|cell| cell.gap.is_none()).count();
    println!(
        "{} cells, {} approximate, {unbounded} with no bound",
        cells.len(),
        approximate().count()
    );
}

fn solve(arguments: String) -> Cell {
    let run = costsect_once(&format!("solve {arguments} --json"));
    let json = run.json();
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    let gap = number(&json["cost"]).zip(number(&json["lower_bound"]));
    let gap = gap.map(|(cost, bound)| 100.0 * (cost / bound - 1.0));
    let allowed = if json["estimated"] == true { -2.0 } else { 0.0 };
    assert!(gap.is_none_or(|gap| gap >= allowed), "{arguments} costs less than its lower bound");
    Cell { arguments, is_exact: json["guarantee"] == "optimal", gap, run }
}

impl Cell {
    fn row(&self, queue: &Run) -> String {
        let Cell { arguments, run, .. } = self;
        let gap = match self.gap {
            _ if self.is_exact => "exact".into(),
            Some(gap) => format!("within {gap:.2}%"),
            None => "no bound".into(),
        };
        let (method, times) = (&run.json()["method"], run.seconds / queue.seconds);
        format!(
            "| `{arguments}` | {} | {gap} | {times:.2} | {:.2} s of processor | {:.0} MB |",
            method.as_str().unwrap(),
            run.processor_seconds,
            run.megabytes
        )
    }
}
