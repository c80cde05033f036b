/* Fuzzes IR text and Mesa logs. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_start(data, size);
    fuzz_shaders(data, size);
    return 0;
}
