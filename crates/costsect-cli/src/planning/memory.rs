//! How much memory a solver may ask for.

use std::fs;
use std::path::Path;

/// Where each version of cgroups keeps a group's limit, its use, and the cache within that use.
struct Cgroups {
    controller: &'static str,
    root: &'static str,
    limit: &'static str,
    used: &'static str,
    cached: &'static str,
}

const CGROUPS: [Cgroups; 2] = [
    Cgroups {
        controller: "",
        root: "sys/fs/cgroup",
        limit: "memory.max",
        used: "memory.current",
        cached: "inactive_file",
    },
    Cgroups {
        controller: "memory",
        root: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        used: "memory.usage_in_bytes",
        cached: "total_inactive_file",
    },
];

/// The bytes that this process can still take, where the system tells.
pub fn available() -> Option<u64> {
    // A tenth is left for whatever else the program needs.
    available_under(Path::new("/")).map(|bytes| bytes / 10 * 9)
}

fn available_under(root: &Path) -> Option<u64> {
    let kibibytes = |file, name| Some(figure(&root.join(file), name)? * 1024);
    let left_by_ulimit = |limit, used| {
        let limit = figure(&root.join("proc/self/limits"), limit)?;
        Some(limit.saturating_sub(kibibytes("proc/self/status", used)?))
    };
    let limits = [
        kibibytes("proc/meminfo", "MemAvailable:"),
        left_by_ulimit("Max address space", "VmSize:"),
        left_by_ulimit("Max data size", "VmData:"),
    ];
    limits.into_iter().chain(CGROUPS.map(|cgroups| cgroups.left(root))).flatten().min()
}

impl Cgroups {
    /// The least that this process's group, or any group above it, has left.
    fn left(&self, root: &Path) -> Option<u64> {
        let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
        let group = memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == self.controller).then_some(group)
        })?;
        let left_in = |group| {
            let folder = root.join(self.root).join(group);
            let used = figure(&folder.join(self.used), "").unwrap_or(0);
            let cached = figure(&folder.join("memory.stat"), self.cached).unwrap_or(0);
            Some(figure(&folder.join(self.limit), "")?.saturating_sub(used.saturating_sub(cached)))
        };
        Path::new(group).ancestors().filter_map(left_in).min()
    }
}

/// The number after `name`, on the first line that starts with it. "unlimited" is no number.
fn figure(file: &Path, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

/// Reads `500MB`, `1.5G` or `8GiB`.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    const ADVICE: &str = "give a size above zero with its unit, such as 500MB or 8GiB";
    let text = text.to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(['k', 'm', 'g', 't']).ok_or(ADVICE)?);
    let (prefix, suffix) = unit.split_at(1);
    let power = "kmgt".find(prefix).ok_or(ADVICE)? as i32 + 1;
    let base: f64 = match suffix {
        "" | "b" => 1000.0,
        "i" | "ib" => 1024.0,
        _ => return Err(ADVICE),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| ADVICE)? * base.powi(power);
    if bytes >= 1.0 { Ok(bytes as u64) } else { Err(ADVICE) }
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

    #[test]
    fn the_tightest_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        let available_after = |files: &[(&str, &str)]| {
            for (name, text) in files {
                let path = root.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
            available_under(root.path())
        };
        assert_eq!(available_after(&[]), None);

        let machine = [
            ("proc/meminfo", "MemTotal: 99 kB\nMemAvailable: 10 kB\n"),
            ("proc/self/status", "VmSize:\t2 kB\nVmData:\t1 kB\n"),
            ("proc/self/limits", "Max address space  unlimited  unlimited  bytes\n"),
            ("proc/self/cgroup", "4:cpu,memory:/old\n0::/outer/inner\n"),
            ("sys/fs/cgroup/outer/inner/memory.max", "max\n"),
        ];
        assert_eq!(available_after(&machine), Some(10_240));

        let ulimit = [("proc/self/limits", "Max address space  10048  unlimited  bytes\n")];
        assert_eq!(available_after(&ulimit), Some(8000));

        let outer_group = [
            ("sys/fs/cgroup/outer/memory.max", "7000\n"),
            ("sys/fs/cgroup/outer/memory.current", "3000\n"),
            ("sys/fs/cgroup/outer/memory.stat", "anon 2000\ninactive_file 1000\n"),
        ];
        assert_eq!(available_after(&outer_group), Some(5000));

        let container = [("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n")];
        assert_eq!(available_after(&container), Some(4000));
    }
}
