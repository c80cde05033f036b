/* The metadata of a code object of version 4, which is MessagePack. Its arguments are the parts of
 * the launch table that the host fills in:
 *
 *     amdhsa.version: [1, 1]
 *     amdhsa.target: amdgcn-amd-amdhsa--gfx900:xnack-
 *     amdhsa.kernels:
 *       - .name: gll_main
 *         .args:
 *           - {.name: gl_NumWorkGroups, .type_name: uvec3, .offset: 0, .size: 12}
 *           - {.name: Lights, .type_name: buffer set=0 binding=2, .offset: 32, .size: 16}
 */
#include "backend/amdgpu/kernel.h"
#include "ir/text/syntax.h"

/* The first byte of a value: with a small number in its low bits, or before one of four bytes. */
typedef struct tag {
    uint8_t small;
    uint8_t most_small;
    uint8_t large;
} tag;

static const tag INTEGER = {0x00, 127, 0xce}, MAP = {0x80, 15, 0xdf}, ARRAY = {0x90, 15, 0xdd},
                 STRING = {0xa0, 31, 0xdb};

static void put_head(util_text *out, tag kind, uint32_t number)
{
    if (number <= kind.most_small) {
        util_put_char(out, (char)(kind.small | number));
        return;
    }
    util_put_char(out, (char)kind.large);
    for (int shift = 24; shift >= 0; shift -= 8)
        util_put_char(out, (char)(number >> shift));
}

static void put_string(util_text *out, const char *text)
{
    put_head(out, STRING, (uint32_t)strlen(text));
    util_put(out, text);
}

static void put_string_entry(util_text *out, const char *key, const char *text)
{
    put_string(out, key);
    put_string(out, text);
}

/* The value is an integer, or the count of what follows in an array. */
static void put_entry(util_text *out, const char *key, tag kind, uint32_t number)
{
    put_string(out, key);
    put_head(out, kind, number);
}

/* A name from SPIR-V may be any bytes. Those that are not UTF-8 become U+FFFD. */
static const char *as_utf8(util_arena *arena, const char *name)
{
    util_text text = {.arena = arena};
    for (const char *end = name + strlen(name); name < end;) {
        size_t length = gll_utf8_length(name, (size_t)(end - name));
        if (length)
            util_put_bytes(&text, name, length);
        else
            util_put(&text, "\xef\xbf\xbd");
        name += UTIL_MAX(length, 1);
    }
    return gll_text_string(&text);
}

/* Slots are in no fixed order and may have lost their names, so this says which one it is. */
static const char *type_name(util_arena *arena, const gll_slot *slot)
{
    util_text text = {.arena = arena};
    util_put(&text, "buffer");
    if (slot->set >= 0)
        gll_text_format(&text, " set=%d", slot->set);
    if (slot->binding >= 0)
        gll_text_format(&text, " binding=%d", slot->binding);
    if (slot->location >= 0)
        gll_text_format(&text, " location=%d", slot->location);
    return gll_text_string(&text);
}

static void put_argument(util_text *out, const char *name, const char *type, uint32_t offset,
                         uint32_t size)
{
    put_head(out, MAP, 5);
    put_string_entry(out, ".name", as_utf8(out->arena, name));
    put_string_entry(out, ".type_name", type);
    put_entry(out, ".offset", INTEGER, offset);
    put_entry(out, ".size", INTEGER, size);
    put_string_entry(out, ".value_kind", "by_value");
}

static void put_kernel(util_text *out, const gcn_kernel *kernel)
{
    enum { OTHER_ENTRIES = 4 };
    const ir_interface *interface = kernel->program->interface;
    const uint32_t *size = interface->group_size;
    const struct {
        const char *key;
        uint32_t value;
    } integers[] = {
        {".kernarg_segment_size", gcn_launch_table_bytes(kernel)},
        {".kernarg_segment_align", 16},
        {".group_segment_fixed_size", interface->shared_bytes},
        {".private_segment_fixed_size", kernel->scratch_bytes},
        {".wavefront_size", GCN_LANES},
        {".sgpr_count", kernel->scalar_registers},
        {".vgpr_count", kernel->vector_registers},
        {".max_flat_workgroup_size", size[0] * size[1] * size[2]},
    };
    put_head(out, MAP, UTIL_COUNT(integers) + OTHER_ENTRIES);
    put_string_entry(out, ".name", GCN_ENTRY_NAME);
    put_string_entry(out, ".symbol", GCN_DESCRIPTOR_NAME);
    for (unsigned i = 0; i < UTIL_COUNT(integers); i++)
        put_entry(out, integers[i].key, INTEGER, integers[i].value);
    put_entry(out, ".reqd_workgroup_size", ARRAY, 3);
    for (unsigned axis = 0; axis < 3; axis++)
        put_head(out, INTEGER, size[axis]);
    put_entry(out, ".args", ARRAY, 1 + interface->slots.count);
    put_argument(out, "gl_NumWorkGroups", "uvec3", GCN_TABLE_GROUP_COUNTS, 3 * sizeof *size);
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const gll_slot *slot = &interface->slots.items[i];
        put_argument(out, slot->name, type_name(out->arena, slot), GCN_TABLE_SLOTS + 16 * i, 16);
    }
}

void gll_gcn_write_metadata(util_text *out, const gcn_kernel *kernel)
{
    put_head(out, MAP, 3);
    put_entry(out, "amdhsa.version", ARRAY, 2);
    put_head(out, INTEGER, 1);
    put_head(out, INTEGER, 1);
    put_string_entry(out, "amdhsa.target",
                     UTIL_JOIN(out->arena, "amdgcn-amd-amdhsa--", kernel->chip->name,
                               kernel->chip->has_xnack ? ":xnack-" : ""));
    put_entry(out, "amdhsa.kernels", ARRAY, 1);
    put_kernel(out, kernel);
}
