/* Reads what a launch needs from a code object's metadata, which is MessagePack. */
#include "backend/amdgpu/sim/object.h"

typedef enum value_kind { INTEGER, STRING, ARRAY, MAP, OTHER } value_kind;

/* The start of a value. The number is an integer, a string's length, or the count of members. */
typedef struct head {
    value_kind kind;
    uint32_t number;
} head;

typedef struct reader {
    gll_job *job;
    sim_bytes rest;
} reader;

static const uint8_t *take(reader *r, uint64_t size)
{
    const uint8_t *taken = sim_part(r->job, r->rest, 0, size).data;
    r->rest = (sim_bytes){taken + size, r->rest.size - size};
    return taken;
}

/* The metadata has no use for MessagePack's other forms. */
static head read_head(reader *r)
{
    static const struct {
        uint8_t first, last; /* of the range of first bytes, in which a small number counts up */
        uint8_t more_bytes;
        value_kind kind;
    } forms[] = {
        {0x00, 0x7f, 0, INTEGER}, {0xcc, 0xcc, 1, INTEGER}, {0xcd, 0xcd, 2, INTEGER},
        {0xce, 0xce, 4, INTEGER}, {0xa0, 0xbf, 0, STRING},  {0xd9, 0xd9, 1, STRING},
        {0xda, 0xda, 2, STRING},  {0xdb, 0xdb, 4, STRING},  {0x90, 0x9f, 0, ARRAY},
        {0xdc, 0xdc, 2, ARRAY},   {0xdd, 0xdd, 4, ARRAY},   {0x80, 0x8f, 0, MAP},
        {0xde, 0xde, 2, MAP},     {0xdf, 0xdf, 4, MAP},     {0xc2, 0xc3, 0, OTHER},
    };
    uint8_t byte = *take(r, 1);
    unsigned form = 0;
    while (byte < forms[form].first || byte > forms[form].last)
        sim_require(r->job, ++form < UTIL_COUNT(forms), "has malformed metadata");
    uint32_t number = byte - forms[form].first;
    for (unsigned i = 0; i < forms[form].more_bytes; i++)
        number = number << 8 | *take(r, 1);
    return (head){forms[form].kind, number};
}

static uint32_t expect(reader *r, value_kind kind)
{
    head found = read_head(r);
    sim_require(r->job, found.kind == kind, "has a value of the wrong type in its metadata");
    return found.number;
}

static void skip_value(reader *r)
{
    for (uint64_t left = 1; left > 0; left--) {
        head next = read_head(r);
        if (next.kind == STRING)
            take(r, next.number);
        else if (next.kind == ARRAY || next.kind == MAP)
            left += (uint64_t)next.number * (next.kind == MAP ? 2 : 1);
    }
}

/* Gives a reader at the key's value. */
static reader find(reader map, const char *key)
{
    for (uint32_t left = expect(&map, MAP); left > 0; left--) {
        uint32_t length = expect(&map, STRING);
        const uint8_t *text = take(&map, length);
        if (length == strlen(key) && !memcmp(text, key, length))
            return map;
        skip_value(&map);
    }
    gll_fail(map.job, GLL_ERROR_INVALID, GLL_NOWHERE, "the code object's metadata has no %s", key);
}

static uint32_t integer_at(reader r)
{
    return expect(&r, INTEGER);
}

static const char *string_at(reader r)
{
    uint32_t length = expect(&r, STRING);
    return gll_arena_string(r.job->scratch, (const char *)take(&r, length), length);
}

sim_metadata gll_sim_read_metadata(gll_job *job, sim_bytes message_pack)
{
    reader all = {job, message_pack}, end = all;
    skip_value(&end);
    sim_require(job, end.rest.size == 0, "has malformed metadata");
    reader kernel = find(all, "amdhsa.kernels");
    sim_require(job, expect(&kernel, ARRAY) == 1, "must have exactly one kernel");
    sim_metadata metadata = {.target = string_at(find(all, "amdhsa.target"))};
    metadata.symbol = string_at(find(kernel, ".symbol"));
    metadata.shared_bytes = integer_at(find(kernel, ".group_segment_fixed_size"));
    metadata.scratch_bytes = integer_at(find(kernel, ".private_segment_fixed_size"));
    metadata.argument_bytes = integer_at(find(kernel, ".kernarg_segment_size"));
    reader size = find(kernel, ".reqd_workgroup_size");
    sim_require(job, expect(&size, ARRAY) == 3, "must give three sizes for its work group");
    for (unsigned axis = 0; axis < 3; axis++)
        metadata.group_size[axis] = expect(&size, INTEGER);
    return metadata;
}
