//! What the kernel knows about a running process. Each answer is `None` or `false` if it won't say.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

pub fn processor_time(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both calls only write to the variable that they are given.
    let known = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Whether one of its threads is running or waiting for a processor, and so not blocked.
pub fn is_runnable(pid: i32) -> bool {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.take(64).filter_map(|thread| fs::read_to_string(thread.path().join("stat")).ok()).any(
        |stat| stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D'])),
    )
}

/// The memory that it holds. This counts shared mappings, which `RLIMIT_DATA` does not.
pub fn resident_bytes(pid: i32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let field = |name: &str| {
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    };
    match field("RssAnon:") {
        Some(private) => Some(private + field("RssShmem:").unwrap_or_default()),
        // gVisor gives only the sum, which includes the code of libraries.
        None => field("VmRSS:"),
    }
}

/// Whether `/proc` shows which system call a process of `user` waits in. `None` is gradelark's own.
pub fn can_see_calls(user: Option<u32>) -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        let mut command = Command::new("/bin/sh");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Some(user) = user {
            command.uid(user);
        }
        let Ok(mut shell) = command.spawn() else { return false };
        let is_seen = fs::read(format!("/proc/{}/syscall", shell.id())).is_ok();
        let _ = shell.kill().and_then(|()| shell.wait());
        is_seen
    })
}

/// Whether it is blocked in a `read` of its standard input, under any descriptor number.
pub fn is_reading_stdin(pid: i32, stdin_inode: u64) -> bool {
    let line = fs::read_to_string(format!("/proc/{pid}/syscall")).unwrap_or_default();
    let Some((libc::SYS_read, Some(descriptor))) = parse_blocked_call(&line) else {
        return false;
    };
    rustix::fs::stat(format!("/proc/{pid}/fd/{descriptor}"))
        .is_ok_and(|file| file.st_ino == stdin_inode)
}

/// Reads a `syscall` file of `/proc`: the number of the call in which a thread is blocked, and its
/// first argument, if that can be a descriptor.
pub fn parse_blocked_call(line: &str) -> Option<(libc::c_long, Option<u32>)> {
    let mut words = line.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let descriptor =
        words.next().and_then(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    Some((number, descriptor))
}

pub fn has_one_thread(pid: i32) -> bool {
    // The folder has a link for each thread, and two of its own.
    rustix::fs::stat(format!("/proc/{pid}/task")).is_ok_and(|threads| threads.st_nlink == 3)
}
