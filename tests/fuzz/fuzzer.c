/* libFuzzer's entry. SHALE_READER names the reader. The length of an input makes its choices, so a
 * file alone repeats a finding. */
#include "fuzz/harness.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

/* Of CPU time: libFuzzer's own timeout follows the clock, and so the load of the machine. */
enum {
    HANG_SECONDS = 10
};

static void report_hang(int number)
{
    (void)number;
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    signal(SIGPROF, report_hang);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);

    const char *reader = getenv("SHALE_READER");
    if (!reader || !fuzz_reader(reader, (fuzz_input){(const char *)bytes, size, size})) {
        fputs("SHALE_READER must name a reader; see tests/fuzz/harness.h\n", stderr);
        exit(2);
    }
    return 0;
}
