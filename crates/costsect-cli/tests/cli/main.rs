//! The command line, through the real binary. One program holds them all, so that it links once.

mod checkout;
mod commands;
mod input;
mod pictures;
mod runner;
mod searches;
mod support;
