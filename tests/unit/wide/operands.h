/* Operands for the checks of the 64-bit routines. */
#ifndef GLL_TESTS_WIDE_OPERANDS_H
#define GLL_TESTS_WIDE_OPERANDS_H

#include "../../differential/numbers.h"

/* One case for every routine; each takes the members that it needs. */
typedef struct operands {
    double x, y, z;
    union {
        uint64_t u;
        int64_t i;
        uint32_t w;
        int32_t sw;
    };
    union {
        uint64_t v;
        int64_t j;
    };
    float f;
    int32_t n;
    int32_t offset, bits; /* a field of 64 bits; the offset is also a shift count */
} operands;

operands random_operands(random_source *source);

#endif
