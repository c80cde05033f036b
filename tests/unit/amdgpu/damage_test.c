/* The simulator must refuse a code object that is cut short, and survive any changed bit. Unless
 * the bit is in the code, a run that succeeds must give the right result. */
#include "glsl-lower/simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 4096, COUNT = 4 };

static const char SHADER[] = "(declare (shader_in) uint a)\n"
                             "(declare (shader_out) uint b)\n"
                             "(function main (signature void (parameters)\n"
                             "  ((assign (x) (var_ref b) (expression uint ~ (var_ref a))))))\n";

typedef struct file {
    uint8_t bytes[MOST_BYTES];
    size_t size;
} file;

static bool append(void *context, const void *bytes, size_t size)
{
    file *to = context;
    if (size > MOST_BYTES - to->size)
        return false;
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return true;
}

/* A wrong result gives GLL_ERROR_INTERNAL. The copy has no slack, so that a sanitizer sees a read
 * past its end. */
static gll_status run(const uint8_t *bytes, size_t size)
{
    uint32_t inputs[COUNT] = {1, 2, 3, 4}, outputs[COUNT] = {0};
    const gll_buffer buffers[] = {{inputs, sizeof inputs}, {outputs, sizeof outputs}};
    gll_dispatch dispatch = {sizeof dispatch, buffers, 2, .invocations = COUNT, .loop_budget = 10};
    void *copy = memcpy(malloc(size), bytes, size);
    gll_status status = gll_simulator_run_hsaco(copy, size, &dispatch, NULL);
    free(copy);
    for (unsigned i = 0; i < COUNT && status == GLL_OK; i++)
        status = outputs[i] == ~inputs[i] ? GLL_OK : GLL_ERROR_INTERNAL;
    return status;
}

/* It runs from the last multiple of 256 before s_endpgm. */
static bool is_code(const file *object, size_t offset)
{
    static const uint8_t end[] = {0x00, 0x00, 0x81, 0xbf};
    for (size_t at = offset / 4 * 4; at < object->size && at / 256 == offset / 256; at += 4)
        if (!memcmp(object->bytes + at, end, sizeof end))
            return true;
    return false;
}

int main(void)
{
    static file object;
    gll_options options = {sizeof options, .target = "gfx900"};
    if (gll_translate(SHADER, strlen(SHADER), &options, GLL_FORMAT_HSACO, append, &object, NULL) ||
        run(object.bytes, object.size)) {
        puts("the whole object does not run");
        return 1;
    }
    unsigned faults = 0, refused = 0;
    for (size_t size = 1; size < object.size; size++) {
        if (run(object.bytes, size) != GLL_ERROR_INVALID) {
            printf("the first %zu bytes are not refused\n", size);
            faults++;
        }
    }
    for (size_t bit = 0; bit < 8 * object.size; bit++) {
        object.bytes[bit / 8] ^= 1 << bit % 8;
        gll_status status = run(object.bytes, object.size);
        object.bytes[bit / 8] ^= 1 << bit % 8;
        refused += status == GLL_ERROR_INVALID;
        if (status == GLL_ERROR_INTERNAL && !is_code(&object, bit / 8)) {
            printf("bit %zu of byte %zu changes the result\n", bit % 8, bit / 8);
            faults++;
        }
    }
    printf("%u of %zu changed bits are refused\n", refused, 8 * object.size);
    return faults > 0;
}
