//! The usual ways to solve these problems, as a program to run beside costsect: `baselines NAME SIZE`.
//!
//! Those that take prices read one for each candidate from standard input, and solve pass-fail.

use std::collections::VecDeque;
use std::hint::black_box;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let (name, size) = (arguments[1].as_str(), arguments[2].parse().unwrap());
    let answer = match name {
        "table" => quadratic_table(size),
        "budget" => budget_table(&read_prices()),
        "textbook" => triple_loop(&read_prices()),
        "limit" => arithmetic_limit(size),
        _ => panic!("no baseline is called {name}"),
    };
    println!("{answer}");
}

/// The price of the last candidate is dropped, as it is never probed.
fn read_prices() -> Vec<i64> {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut prices: Vec<i64> = text.lines().map(|line| line.parse().unwrap()).collect();
    prices.pop();
    prices
}

/// The game as contests solve it: 32-bit cells and one queue.
fn quadratic_table(n: usize) -> i64 {
    let mut cost = vec![vec![0i32; n + 2]; n + 2];
    let mut window = VecDeque::<(i32, usize)>::new();
    for high in 2..=n {
        window.clear();
        let mut turn = high - 1;
        for low in (1..high).rev() {
            while turn > low && cost[low][turn - 1] > cost[turn + 1][high] {
                turn -= 1;
            }
            while window.pop_front_if(|&mut (_, guess)| guess > turn).is_some() {}
            let by_low = low as i32 + cost[low + 1][high];
            while window.pop_back_if(|&mut (older, _)| by_low < older).is_some() {}
            window.push_back((by_low, low));
            cost[low][high] = window[0].0.min(turn as i32 + 1 + cost[low][turn]);
        }
    }
    cost[1][n].into()
}

/// For each budget, how far a range reaches from each edge. Prices are 1 to 9.
fn budget_table(prices: &[i64]) -> i64 {
    let last = prices.len();
    let edges: Vec<u32> = (0..=last as u32).collect();
    let mut reaches = vec![(edges.clone(), edges.clone()); 10];
    for budget in 0.. {
        let (mut back, mut on) = std::mem::take(&mut reaches[budget % 10]);
        back.copy_from_slice(&edges);
        on.copy_from_slice(&edges);
        for (probe, &price) in prices.iter().enumerate() {
            if let Some(left) = budget.checked_sub(price as usize) {
                let (from, to) = (reaches[left % 10].0[probe], reaches[left % 10].1[probe + 1]);
                on[from as usize] = on[from as usize].max(to);
                back[to as usize] = back[to as usize].min(from);
            }
        }
        let (mut furthest, mut earliest) = (0, u32::MAX);
        for (on, back) in on.iter_mut().zip(back.iter_mut().rev()) {
            (furthest, earliest) = (furthest.max(*on), earliest.min(*back));
            (*on, *back) = (furthest, earliest);
        }
        if on[0] as usize == last {
            return budget as i64;
        }
        reaches[budget % 10] = (back, on);
    }
    unreachable!("some budget is enough")
}

/// The least average times the number of candidates.
fn triple_loop(prices: &[i64]) -> i64 {
    let last = prices.len();
    let mut total = vec![vec![0; last + 1]; last + 1];
    for low in (0..last).rev() {
        for high in low + 1..=last {
            let payers = (high - low + 1) as i64;
            let by =
                |probe: usize| prices[probe] * payers + total[low][probe] + total[probe + 1][high];
            total[low][high] = (low..high).map(by).fold(i64::MAX, i64::min);
        }
    }
    total[0][last]
}

/// As many additions and minima of doubles as that loop has, with nothing to wait for.
fn arithmetic_limit(n: usize) -> i64 {
    const WIDTH: usize = 32;
    let rows: [[f64; WIDTH]; 32] = black_box([[1.0; WIDTH]; 32]);
    let mut least = [f64::MAX; WIDTH];
    for step in 0..(n * n * n / 6 / WIDTH) as i64 {
        for (least, cell) in least.iter_mut().zip(&rows[step as usize % 32]) {
            let total = cell + step as f64;
            *least = if *least < total { *least } else { total };
        }
    }
    black_box(least)[0] as i64
}
