use crate::failure::{Failure, Result};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<()> {
    Err(Failure::unfinished("not built yet"))
}
