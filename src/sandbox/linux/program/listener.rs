//! Hears from the kernel when a program is about to read its input, start a process or send a
//! signal. The program stands still until it is answered.

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use libc::*;
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use seccompiler::BpfProgram;

use crate::sandbox::send_descriptors;

pub struct Listener(OwnedFd);

pub struct Call {
    id: u64,
    pub thread: u32,
    pub what: Intent,
}

pub enum Intent {
    Read,
    StartThread,
    StartProcess,
    /// As `kill` names its target: 0 and below are groups.
    Signal(i32),
}

/// Safe between `fork` and `exec`. False where the kernel has no listeners, or one is in use.
pub fn install(filter: &BpfProgram, to_grader: &UnixStream) -> io::Result<bool> {
    let header = sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // This flag came after the one that lets a call go on, so an older kernel refuses here.
    let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    // SAFETY: the kernel only reads `header` and the instructions that it points to.
    let descriptor =
        unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const header) };
    if descriptor < 0 {
        return Ok(false);
    }
    // SAFETY: the call has just made this descriptor.
    let listener = unsafe { OwnedFd::from_raw_fd(descriptor as i32) };
    send_descriptors(to_grader, b"!", &[listener.as_fd()]).map(|()| true)
}

impl Listener {
    /// What `install` sent, if it did.
    pub fn receive(socket: &UnixStream) -> Option<Self> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, flags).ok()?;
        match control.drain().next()? {
            RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next().map(Self),
            _ => None,
        }
    }

    /// It must be readable. `None` if the caller was interrupted in the meantime.
    pub fn next(&self) -> Option<Call> {
        // SAFETY: the structure is plain numbers, which the kernel wants zeroed and then fills.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        if unsafe { ioctl(self.0.as_raw_fd(), SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
            return None;
        }
        let (number, first) = (c_long::from(call.data.nr), call.data.args[0]);
        let what = if number == SYS_read || number == SYS_readv {
            Intent::Read
        } else if number == SYS_kill || number == SYS_tgkill {
            Intent::Signal(first as i32)
        } else if number == SYS_clone && first & CLONE_THREAD as u64 != 0 {
            Intent::StartThread
        } else {
            Intent::StartProcess
        };
        Some(Call { id: call.id, thread: call.pid, what })
    }

    pub fn allow(&self, call: &Call) {
        self.answer(call, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
    }

    pub fn refuse(&self, call: &Call) {
        self.answer(call, -EPERM, 0);
    }

    /// A caller that has been interrupted asks again, so a failure here loses nothing.
    fn answer(&self, call: &Call, error: i32, flags: u32) {
        let mut answer = seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the kernel only reads `answer`.
        unsafe { ioctl(self.0.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer) };
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
