/* Calls hamming.ir's object as docs/x86.md describes, with no header and no library of ours. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

struct buffer {
    void *data;
    size_t size;
};

struct launch {
    const struct buffer *buffers;
    void *workspace;
    uint64_t group_count;
    uint32_t first_group[3];
    uint32_t groups[3];
    uint32_t invocations;
    uint32_t loop_budget;
};

extern const struct {
    uint32_t workspace_bytes;
    uint32_t group_size[3];
    uint32_t slot_count;
    struct {
        uint32_t kind;
        int32_t binding, location;
        uint32_t bytes, stride;
    } slots[];
} gll_shader_needs;

int gll_shader_main(const struct launch *launch);

enum { COUNT = 100, ODD_MXCSR = 0xff80, UNTOUCHED = 12345 };

static uint32_t nearest(const uint32_t *query)
{
    static const uint32_t candidates[4][4] = {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
                                              {0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89},
                                              {0x452821e6, 0x38d01377, 0xbe5466cf, 0x34e90c6c},
                                              {0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917}};
    uint32_t best = UINT32_MAX;
    for (uint32_t index = 0; index < 4; index++) {
        uint32_t score = index;
        for (int word = 0; word < 4; word++)
            score += 4 * (uint32_t)__builtin_popcount(query[word] ^ candidates[index][word]);
        best = score < best ? score : best;
    }
    return best;
}

int main(void)
{
    static uint32_t src[4 * COUNT], dst[COUNT + 1] = {[COUNT] = UNTOUCHED};
    for (uint32_t i = 0; i < 4 * COUNT; i++)
        src[i] = i * 0x9e3779b9;

    /* The workspace may be dirty and misaligned. */
    char *block = malloc(gll_shader_needs.workspace_bytes + 1);
    if (!block)
        return 1;
    memset(block, 0xa5, gll_shader_needs.workspace_bytes + 1);
    uint32_t groups = (COUNT - 1) / gll_shader_needs.group_size[0] + 1;
    struct buffer by_binding[] = {{src, sizeof src}, {dst, sizeof dst}};
    struct buffer buffers[] = {by_binding[gll_shader_needs.slots[0].binding],
                               by_binding[gll_shader_needs.slots[1].binding]};
    struct launch launch = {buffers, block + 1, groups, {0, 0, 0}, {groups, 1, 1}, COUNT, 1000};

    _mm_setcsr(ODD_MXCSR);
    int wrong = gll_shader_needs.slot_count != 2 || gll_shader_main(&launch) != 0 ||
                _mm_getcsr() != ODD_MXCSR || dst[COUNT] != UNTOUCHED;
    for (size_t i = 0; i < COUNT; i++)
        wrong += dst[i] != nearest(&src[4 * i]);
    free(block);
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
