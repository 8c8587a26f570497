//! Running probes: here, over ssh and on Slurm.
//!
//! The tests that need a real sshd, Slurm, BusyBox, ksh93 or strace are ignored, and `.ci/engines` runs them.

#![allow(dead_code, reason = "the sandbox is shared with the tests of searches")]

mod everywhere;
mod hosts;
mod local;
#[path = "../bisect/outcome.rs"]
mod outcome;
mod processes;
mod recipes;
mod remote;
#[path = "../bisect/repository.rs"]
mod repository;
#[path = "../bisect/sandbox.rs"]
mod sandbox;
mod shells;
mod site;
mod slurm;
mod statuses;
#[path = "../support/mod.rs"]
mod support;
mod whole_searches;
