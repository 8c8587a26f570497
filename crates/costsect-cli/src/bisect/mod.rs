//! Searching for real: probes, journals and git.
