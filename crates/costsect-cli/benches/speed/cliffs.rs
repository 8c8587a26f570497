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
    "--pass-cost 0 --fail-cost x",
    "--pass-cost x --fail-cost 2*x",
    "--pass-cost x --fail-cost 50*x",
];

const VARIANTS: [(&str, &str); 4] = [
    ("pass-fail", "worst"),
    ("higher-lower", "expected"),
    ("higher-lower", "worst"),
    ("pass-fail", "expected"),
];

/// One command on one problem.
struct Cell {
    line: String,
    run: Run,
    method: String,
    is_exact: bool,
    /// How far the cost is above its lower bound, in percent.
    gap: Option<f64>,
}

/// Each size and shape under one feedback and objective, which take turns.
pub fn in_turn() {
    sweep(problems(&SIZES, 1), |problem| vec![Cell::new("solve", problem)]);
}

pub fn in_full() {
    sweep(problems(&SIZES, VARIANTS.len()), |problem| vec![Cell::new("solve", problem)]);
}

/// `tree` and `report`, which ask a plan far more than its first probe.
pub fn pictures() {
    sweep(problems(&["1e6", "16e6", "1e18"], 1), |problem| {
        // Parsing a whole tree would swell this process, whose peak memory its children inherit.
        let tree = Cell::new("tree --depth 5", problem);
        let line = format!("report {problem}");
        let run = costsect_once(&format!("{line} -o -"));
        assert!(run.output.trim_end().ends_with("</html>"), "{line} is cut short");
        let report = Cell { line, run, method: tree.method.clone(), ..tree };
        vec![tree, report]
    });
}

/// Each shape at each size, under so many of the variants.
fn problems(sizes: &[&str], variants: usize) -> Vec<String> {
    let mut problems = Vec::new();
    for (row, shape) in SHAPES.into_iter().enumerate() {
        for (column, size) in sizes.iter().enumerate() {
            let turn = row + column + column / VARIANTS.len();
            for (feedback, objective) in VARIANTS.into_iter().cycle().skip(turn).take(variants) {
                let feedback = if shape.contains("fail") { "pass-fail" } else { feedback };
                let shape = shape.replace('N', size);
                let line = format!("{size} {shape} --feedback {feedback} --objective {objective}");
                if !problems.contains(&line) {
                    problems.push(line);
                }
            }
        }
    }
    problems
}

fn sweep(problems: Vec<String>, measure: fn(&str) -> Vec<Cell>) {
    let queue = costsect("solve 10000 --method queue --json", None);
    println!("Times are multiples of `solve 10000 --method queue`, which took {}.\n", queue.time());
    let cells = problems.iter().flat_map(|problem| measure(problem));
    let cells = cells.inspect(|cell| println!("{}", cell.row(&queue)));
    let (exact, approximate): (Vec<Cell>, Vec<Cell>) = cells.partition(|cell| cell.is_exact);

    let greatest = |title: &str, cells: &[Cell], key: fn(&Cell) -> f64| {
        let cell = cells.iter().max_by(|a, b| key(a).total_cmp(&key(b))).unwrap();
        println!("| {title} {}", cell.row(&queue));
    };
    println!();
    greatest("slowest exact", &exact, |cell| cell.run.seconds);
    greatest("slowest approximate", &approximate, |cell| cell.run.seconds);
    greatest("most memory, approximate", &approximate, |cell| cell.run.megabytes);
    greatest("widest gap", &approximate, |cell| cell.gap.unwrap_or(0.0));
    greatest("widest gap by staircase", &approximate, |cell| {
        cell.gap.filter(|_| cell.method == "staircase").unwrap_or(0.0)
    });
    let unbounded = approximate.iter().filter(|cell| cell.gap.is_none()).count();
    println!("{} exact, {} approximate, {unbounded} with no bound", exact.len(), approximate.len());
}

impl Cell {
    fn new(command: &str, problem: &str) -> Cell {
        let line = format!("{command} {problem}");
        let run = costsect_once(&format!("{line} --json"));
        let json = run.json();
        let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
        let gap = number(&json["cost"]).zip(number(&json["lower_bound"]));
        let gap = gap.map(|(cost, bound)| 100.0 * (cost / bound - 1.0));
        // A sample can miss rare, expensive secrets, and then shows no gap.
        let gap = gap.filter(|&gap| gap >= 0.0 || json["estimated"] != true);
        assert!(gap.is_none_or(|gap| gap >= 0.0), "{line} costs less than its lower bound");
        let method = json["method"].as_str().unwrap().into();
        Cell { line, method, is_exact: json["guarantee"] == "optimal", gap, run }
    }

    fn row(&self, queue: &Run) -> String {
        let Cell { line, run, method, .. } = self;
        let gap = match self.gap {
            _ if self.is_exact => "exact".into(),
            Some(gap) => format!("within {gap:.2}%"),
            None => "no bound".into(),
        };
        format!(
            "| `{line}` | {method} | {gap} | {:.2} | {:.2} s of processor | {:.0} MB |",
            run.seconds / queue.seconds,
            run.processor_seconds,
            run.megabytes
        )
    }
}
