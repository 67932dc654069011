// Preloaded into gradelark, this gives ABI as the kernel's version of Landlock.
#define _GNU_SOURCE
#include <dlfcn.h>

enum { LANDLOCK_CREATE_RULESET = 444, ASK_VERSION = 1 };

static long (*real)(long, ...);

__attribute__((constructor)) static void find_real(void) { real = dlsym(RTLD_NEXT, "syscall"); }

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (number == LANDLOCK_CREATE_RULESET && (int)c == ASK_VERSION) return ABI;
    return real(number, a, b, c, d, e, f);
}
