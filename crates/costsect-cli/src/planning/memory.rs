//! How much memory a solver may ask for.

use rustix::process::{Resource, getrlimit};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that this process can still take, where the system tells.
pub fn available() -> Option<u64> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let process = system.process(id)?;
    let left = |resource, used| Some(getrlimit(resource).current?.saturating_sub(used));
    let limits = [
        Some(system.available_memory()).filter(|&bytes| bytes > 0),
        // A group's free memory would leave out its cache of files, which can be had too.
        process.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss)),
        left(Resource::As, process.virtual_memory()),
        left(Resource::Data, process.memory()),
    ];
    // A tenth is left for whatever else the program needs.
    limits.into_iter().flatten().min().map(|bytes| bytes / 10 * 9)
}

/// Reads `500MB`, `1.5G` or `8GiB`.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let size = parse_size::parse_size(text).ok();
    size.filter(|&bytes| bytes > 0 && text.ends_with(char::is_alphabetic))
        .ok_or("give a size above zero with its unit, such as 500MB or 8GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!(parse_size("500MB"), Ok(500_000_000));
        assert_eq!(parse_size("1.5 g"), Ok(1_500_000_000));
        assert_eq!(parse_size("8GiB"), Ok(8 << 30));
        for bad in ["", "500", "0MB", "-1G", "GB", "nanM", "5Gx", "５G"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }
}
