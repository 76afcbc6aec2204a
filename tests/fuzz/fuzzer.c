/* libFuzzer's entry. SHALE_READER names the reader. */
#include "fuzz/harness.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *reader = getenv("SHALE_READER");
    if (!reader || !fuzz_reader(reader, (const char *)bytes, size)) {
        fputs("SHALE_READER must name a reader; see tests/fuzz/harness.h\n", stderr);
        exit(2);
    }
    return 0;
}
