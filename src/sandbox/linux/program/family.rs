//! A program with all that it started. None of them can leave its process group.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::sandbox::linux::inspect;

#[cfg(target_arch = "x86_64")]
const OLDER_POLLS: [libc::c_long; 3] = [libc::SYS_poll, libc::SYS_select, libc::SYS_epoll_wait];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_POLLS: [libc::c_long; 0] = [];
const POLLS: [libc::c_long; 3] = [libc::SYS_ppoll, libc::SYS_pselect6, libc::SYS_epoll_pwait];

pub struct Family {
    leader: i32,
    /// Each living process, with the time of its children that have ended.
    members: Vec<(i32, Duration)>,
}

/// What threads that are all blocked are waiting in.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Wait {
    Other,
    /// It may be for input: the kernel will not say, or it is in a call such as `poll`.
    Unclear,
    Input,
}

impl Family {
    pub fn of(leader: i32, has_forked: bool) -> Self {
        let member = |entry: fs::DirEntry| {
            let id =
                entry.file_name().to_str()?.parse().ok().filter(|id| is_in_group(*id, leader))?;
            let ticks: u64 = (13..15).map(|field| stat_field(id, field)).sum::<Option<u64>>()?;
            Some((id, Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32))
        };
        let members = match has_forked {
            true => {
                fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(member).collect()
            }
            false => vec![(leader, Duration::ZERO)],
        };
        Self { leader, members }
    }

    fn ids(&self) -> impl Iterator<Item = i32> {
        self.members.iter().map(|member| member.0)
    }

    /// Whether `kill` with this target would reach only members.
    pub fn contains(&self, target: i32) -> bool {
        target == 0 || target == -self.leader || target > 0 && is_in_group(target, self.leader)
    }

    pub fn processor_time(&self) -> Duration {
        let time = |(id, ended): &(i32, Duration)| {
            inspect::processor_time(*id).unwrap_or_default() + *ended
        };
        self.members.iter().map(time).sum()
    }

    pub fn resident_bytes(&self) -> u64 {
        self.ids().filter_map(inspect::resident_bytes).sum()
    }

    pub fn threads(&self) -> u64 {
        self.ids().filter_map(|id| stat_field(id, 17)).sum()
    }

    pub fn is_runnable(&self) -> bool {
        self.ids().any(inspect::is_runnable)
    }

    pub fn wait(&self, terminal: &Path) -> Wait {
        let wait = |id: i32, thread: fs::DirEntry| {
            let Ok(call) = fs::read_to_string(thread.path().join("syscall")) else {
                return Wait::Unclear;
            };
            let mut words = call.split_whitespace();
            let number = words.next().and_then(|number| number.parse().ok()).unwrap_or(-1);
            let descriptor = words
                .next()
                .and_then(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok());
            let file = descriptor
                .and_then(|descriptor| fs::read_link(format!("/proc/{id}/fd/{descriptor}")).ok());
            if [libc::SYS_read, libc::SYS_readv].contains(&number)
                && file.as_deref() == Some(terminal)
            {
                Wait::Input
            } else if POLLS.contains(&number) || OLDER_POLLS.contains(&number) {
                Wait::Unclear
            } else {
                Wait::Other
            }
        };
        let threads = |id| {
            fs::read_dir(format!("/proc/{id}/task"))
                .into_iter()
                .flatten()
                .flatten()
                .map(move |thread| wait(id, thread))
        };
        self.ids().flat_map(threads).max().unwrap_or(Wait::Other)
    }
}

fn is_in_group(id: i32, leader: i32) -> bool {
    // SAFETY: the call takes only a number.
    unsafe { libc::getpgid(id) == leader }
}

/// Counted from the state, which follows the name.
fn stat_field(id: i32, index: usize) -> Option<u64> {
    fs::read_to_string(format!("/proc/{id}/stat"))
        .ok()?
        .rsplit_once(") ")?
        .1
        .split(' ')
        .nth(index)?
        .parse()
        .ok()
}
