//! Running probes: here, over ssh and on Slurm.
//!
//! The tests that need a real sshd, Slurm, BusyBox, ksh93 or strace are ignored, and `.ci/engines` runs them.

mod everywhere;
mod hosts;
mod local;
mod processes;
mod recipes;
mod remote;
mod shells;
mod site;
mod slurm;
mod statuses;
mod whole_searches;
