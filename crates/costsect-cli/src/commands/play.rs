use std::io::Write;

use costsect::{Choice, Outcome, Status, Verdict};
use costsect_input::parse_position;

use crate::args::plan::PlanArgs;
use crate::error::{CliError, Result};
use crate::planning::{Review, checks};
use crate::render::Words;
use crate::render::text::{dialogue, rounds};
use crate::terminal::{self, progress, prompt};

/// Play the game: you make the guesses, and pay for them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Type a number, hint (h) or quit (q). The secret is drawn at random, by the weights, unless you set it.

Examples:
  costsect play 10
  costsect play 100 --adversary --hints
  printf '5\\n7\\n9\\n' | costsect play 10 --secret 8")]
pub struct Args {
    /// Play against this secret
    #[arg(long, value_name = "S", value_parser = parse_position, help_heading = "Game")]
    secret: Option<u64>,

    /// Play against an opponent who always gives the costlier answer
    #[arg(long, conflicts_with = "secret", help_heading = "Game")]
    adversary: bool,

    /// Show the plan's guess before each of yours
    #[arg(long, help_heading = "Game")]
    hints: bool,

    #[command(flatten)]
    plan: PlanArgs,
}

pub fn run(args: Args) -> Result<()> {
    let stated = args.plan.state_for_dialogue()?;
    args.secret.map(|secret| checks::secret(&stated.problem, secret)).transpose()?;
    let planned = args.plan.solve(stated)?;
    let (mut out, words) = (terminal::stdout(), Words(&planned));
    let mut review = Review::new(&planned.plan);

    writeln!(out, "{}", dialogue::rules(words))?;
    rounds::write_yardstick(&mut out, words, None)?;
    writeln!(out, "Type a number, hint or quit.\n")?;
    while let Some(guess) = next_guess(&mut out, words, &mut review, args.hints)? {
        let round = progress::during("Weighing your guess", || {
            let verdict = args.answer(&mut review, guess)?;
            review.tell(guess, verdict).cloned()
        })?;
        writeln!(out, "{}\n", dialogue::answer(words, &round))?;
    }

    rounds::write(&mut out, words, &review)?;
    rounds::write_result(&mut out, words, review.search())?;
    if let Status::Found(secret) = review.search().status() {
        let plan_pays = progress::during("Following the plan", || review.plan_pays(secret))?;
        rounds::write_yardstick(&mut out, words, plan_pays)?;
    }
    Ok(out.flush()?)
}

impl Args {
    fn answer(&self, review: &mut Review, guess: u64) -> Result<Verdict> {
        Ok(match self.secret {
            Some(secret) => review.search().plan().problem().feedback().verdict(guess, secret),
            None if self.adversary => review.choice(guess)?.costliest().verdict(),
            None => by_chance(review.choice(guess)?).verdict(),
        })
    }
}

/// Drawing each answer by its chance is the same as drawing a secret by its weight at the start.
fn by_chance(choice: &Choice) -> &Outcome {
    let mut draw = fastrand::f64();
    let mut drawn = choice.costliest();
    for outcome in choice.outcomes().iter().filter(|outcome| outcome.probability() > 0.0) {
        drawn = outcome;
        draw -= outcome.probability();
        if draw < 0.0 {
            break;
        }
    }
    drawn
}

/// Asks until the user makes a guess that is worth making. `None` when the game is over.
fn next_guess(
    out: &mut impl Write,
    words: Words,
    review: &mut Review,
    hints: bool,
) -> Result<Option<u64>> {
    let Some(planned) = review.search().next_probe()? else { return Ok(None) };
    let mut wants_hint = hints;
    loop {
        if std::mem::take(&mut wants_hint) {
            let rest = progress::during("Working out the hint", || review.outlook())?;
            writeln!(out, "{}", dialogue::hint(words, planned, rest))?;
        }
        let Some(reply) = prompt::ask(out, dialogue::request(words, review.search()))? else {
            writeln!(out)?;
            return Ok(None);
        };
        match reply.as_str() {
            "hint" | "h" | "?" => wants_hint = true,
            reply => match read_guess(reply, review) {
                Ok(guess) => return Ok(Some(guess)),
                Err(fault) => terminal::warn(fault),
            },
        }
    }
}

fn read_guess(reply: &str, review: &Review) -> Result<u64> {
    let guess = parse_position(reply)
        .map_err(|fault| CliError::input(format!("{fault}\nType a number, hint or quit.")))?;
    checks::probe(review.search().plan().problem(), guess)?;
    if !review.is_worth_asking(guess)? {
        return Err(CliError::input(format!("the answer to {guess} is known: choose another")));
    }
    Ok(guess)
}
