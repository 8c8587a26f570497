use std::io::Write;

use costsect::{Error, Search, Status, Verdict};

use crate::args::plan::PlanArgs;
use crate::error::{CliError, Result};
use crate::planning::skips;
use crate::render::Words;
use crate::render::text::{dialogue, rounds};
use crate::terminal::{self, prompt};

/// Search by hand: it names each probe, and you type the answer
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Answer higher (h), lower (l) or hit (y); with pass-fail, pass (p, good), fail (f, bad) or skip (s).
Type undo (u) to take back an answer, or quit (q).

Examples:
  costsect guide 100
  costsect guide --costs builds.csv --feedback pass-fail
  printf 'higher\\nlower\\n' | costsect guide 10")]
pub struct Args {
    #[command(flatten)]
    plan: PlanArgs,
}

pub fn run(args: Args) -> Result<()> {
    let planned = args.plan.solve(args.plan.state_for_dialogue()?)?;
    let (mut out, words) = (terminal::stdout(), Words(&planned));
    let mut search = Search::new(planned.plan.clone());

    writeln!(out, "{}", dialogue::rules(words))?;
    rounds::write_yardstick(&mut out, words, None)?;
    writeln!(out, "Type {}.\n", replies(words))?;
    while let Some(probe) = skips::next_probe(&search)? {
        let question = dialogue::question(words, &search, probe);
        let Some(reply) = prompt::ask(&mut out, question)? else { break };
        if matches!(reply.as_str(), "u" | "undo") {
            undo(&mut out, words, &mut search)?;
        } else if let Some(verdict) = read_verdict(words, &reply) {
            match search.tell(probe, verdict) {
                Ok(_) => {}
                Err(fault @ Error::Contradiction { .. }) => {
                    terminal::warn(format!("{fault}. Answer again, or undo an earlier answer."));
                }
                Err(error) => return Err(error.into()),
            }
        } else {
            terminal::warn(format!("`{reply}` is not an answer: type {}", replies(words)));
        }
    }

    writeln!(out)?;
    rounds::write_result(&mut out, words, &search)?;
    out.flush()?;
    match search.status() {
        Status::Found(_) | Status::Searching => Ok(()),
        _ => Err(CliError::Inconclusive),
    }
}

fn replies(words: Words) -> &'static str {
    if words.is_pass_fail() {
        "pass, fail, skip, undo or quit"
    } else {
        "higher, lower, hit, undo or quit"
    }
}

fn read_verdict(words: Words, reply: &str) -> Option<Verdict> {
    Some(match (words.is_pass_fail(), reply) {
        (false, "higher" | "h" | "+" | ">") => Verdict::Higher,
        (false, "lower" | "l" | "-" | "<") => Verdict::Lower,
        (false, "hit" | "yes" | "y" | "correct" | "=") => Verdict::Hit,
        (true, "pass" | "p" | "good" | "g") => Verdict::Pass,
        (true, "fail" | "f" | "bad" | "b") => Verdict::Fail,
        (true, "skip" | "s") => Verdict::Skip,
        _ => return None,
    })
}

fn undo(out: &mut impl Write, words: Words, search: &mut Search) -> Result<()> {
    match search.undo() {
        Some(round) => {
            writeln!(out, "Took back {} at {}.", round.verdict(), words.candidate(round.probe()))?;
        }
        None => terminal::warn("there is no answer to undo"),
    }
    Ok(())
}
