//! The calls of a recursion, indented by depth.

use std::io::{self, Write};

use costsect::{Call, Method};

use crate::render::Words;
use crate::terminal::grouped;
use crate::terminal::style::{FAINT, NOTICE, paint};

pub fn write(out: &mut impl Write, words: Words, calls: &[Call]) -> io::Result<()> {
    let remembers = words.0.plan.method() == Method::Memo;
    for call in calls {
        let indent = paint(FAINT, "│ ".repeat(call.depth()));
        write!(
            out,
            "{indent}cost({}) = {}",
            words.range(call.candidates()),
            words.cost(call.cost())
        )?;
        if call.is_repeat() {
            let mark = if remembers { "repeat, from the cache" } else { "repeat" };
            write!(out, "  {}", paint(NOTICE, mark))?;
        }
        writeln!(out)?;
    }
    let repeats = calls.iter().filter(|call| call.is_repeat()).count();
    writeln!(out, "\nCalls: {}. Repeats: {}.\n", grouped(calls.len()), grouped(repeats))
}
