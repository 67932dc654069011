//! A library that is preloaded into a run to move its calendar clock, whatever its language.
//!
//! This is no module: `build.rs` compiles it on its own.

#![no_std]

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod clock {
    use core::ffi::{c_char, c_int, c_long, c_void};

    const SYS_CLOCK_GETTIME: c_long = if cfg!(target_arch = "x86_64") { 228 } else { 113 };
    const CLOCK_REALTIME: c_int = 0;
    const CLOCK_REALTIME_COARSE: c_int = 5;
    const RTLD_NEXT: *mut c_void = -1_isize as *mut c_void;
    const BILLION: i64 = 1_000_000_000;

    /// A `timespec`, or with microseconds as its fraction a `timeval`.
    #[repr(C)]
    #[derive(Clone, Copy, Default)]
    struct Time {
        seconds: i64,
        fraction: i64,
    }

    #[link(name = "c")]
    #[link(name = "dl")]
    unsafe extern "C" {
        fn atoll(digits: *const c_char) -> i64;
        fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
        fn getenv(name: *const c_char) -> *const c_char;
        fn syscall(number: c_long, ...) -> c_long;
    }

    /// `time`, moved forward by the run's shift if `sign` is 1, and back if it is -1.
    fn shifted(time: Time, sign: i64) -> Time {
        // SAFETY: `getenv` gives a string or null.
        let shift = match unsafe { getenv(c"GRADELARK_CLOCK_SHIFT".as_ptr()) } {
            digits if digits.is_null() => 0,
            digits => sign * unsafe { atoll(digits) },
        };
        let nanoseconds = time.fraction + shift;
        Time {
            seconds: time.seconds + nanoseconds.div_euclid(BILLION),
            fraction: nanoseconds.rem_euclid(BILLION),
        }
    }

    fn now() -> Time {
        let mut time = Time::default();
        clock_gettime(CLOCK_REALTIME, Some(&mut time));
        time
    }

    #[unsafe(no_mangle)]
    extern "C" fn clock_gettime(clock: c_int, time: Option<&mut Time>) -> c_int {
        let Some(time) = time else { return -1 };
        // SAFETY: the kernel writes one `timespec`.
        let result = unsafe { syscall(SYS_CLOCK_GETTIME, c_long::from(clock), &raw mut *time) };
        if result == 0 && matches!(clock, CLOCK_REALTIME | CLOCK_REALTIME_COARSE) {
            *time = shifted(*time, 1);
        }
        result as c_int
    }

    #[unsafe(no_mangle)]
    extern "C" fn gettimeofday(time: Option<&mut Time>, _zone: *mut c_void) -> c_int {
        if let Some(time) = time {
            *time = now();
            time.fraction /= 1000;
        }
        0
    }

    #[unsafe(no_mangle)]
    extern "C" fn time(copy: Option<&mut i64>) -> i64 {
        let seconds = now().seconds;
        if let Some(copy) = copy {
            *copy = seconds;
        }
        seconds
    }

    #[unsafe(no_mangle)]
    extern "C" fn timespec_get(time: &mut Time, base: c_int) -> c_int {
        *time = now();
        base
    }

    /// Its deadline was worked out from the moved clock, and the kernel compares it with the real one.
    #[unsafe(no_mangle)]
    extern "C" fn sem_timedwait(semaphore: *mut c_void, deadline: &Time) -> c_int {
        // SAFETY: the C library has this function, with this signature.
        let real: extern "C" fn(*mut c_void, &Time) -> c_int =
            unsafe { core::mem::transmute(dlsym(RTLD_NEXT, c"sem_timedwait".as_ptr())) };
        real(semaphore, &shifted(*deadline, -1))
    }
}
