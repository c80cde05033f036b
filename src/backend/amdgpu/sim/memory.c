/* Scalar loads, buffer accesses and the local data share. Data moves when an instruction issues;
 * check.c makes sure that the code does not rely on that. */
#include "backend/amdgpu/sim/wave.h"

#include <stdatomic.h>

static uint8_t *resolve(const sim_wave *wave, uint64_t address, unsigned size)
{
    const sim_device *device = wave->device;
    uint64_t region = address >> 32;
    size_t offset = (uint32_t)address;
    if (offset & (size - 1))
        gll_sim_fault(wave, "is misaligned");
    uint64_t in_code = address - sim_code_address(device->kernel);
    if (in_code < device->kernel->code_bytes &&
        !device->code[wave->current].sources[SIM_DATA].words)
        return (uint8_t *)device->kernel->code + in_code;
    if (region >= device->region_count || offset + size > device->regions[region].size)
        gll_sim_fault(wave, "touches unmapped memory");
    return (uint8_t *)device->regions[region].data + offset;
}

typedef struct descriptor {
    uint64_t base;
    uint32_t size;
    bool per_lane; /* scratch: the words of the lanes are interleaved */
} descriptor;

static descriptor read_descriptor(const sim_wave *wave, const sim_instruction *instruction)
{
    unsigned code = instruction->sources[SIM_DESCRIPTOR].code;
    uint64_t first_pair = sim_scalar_pair(wave, code);
    return (descriptor){first_pair & util_low_mask(48), wave->scalars[code + 2], first_pair >> 63};
}

static void load_scalars(sim_wave *wave, const sim_instruction *instruction)
{
    const sim_operand *base = &instruction->sources[SIM_DESCRIPTOR];
    descriptor buffer = base->words == 4
                            ? read_descriptor(wave, instruction)
                            : (descriptor){sim_read_scalar(wave, base), UINT32_MAX, false};
    uint64_t offset =
        sim_read_scalar(wave, &instruction->sources[SIM_SCALAR_OFFSET]) + instruction->immediate;
    for (unsigned word = 0; word < instruction->results[0].words; word++, offset += 4) {
        uint32_t value = 0;
        if (offset + 4 <= buffer.size)
            memcpy(&value, resolve(wave, buffer.base + offset, 4), 4);
        wave->scalars[instruction->results[0].code + word] = value;
    }
}

/* Other threads may be running other groups of the same dispatch. */
static uint32_t update_atomically(const sim_wave *wave, const sim_operation *operation,
                                  uint8_t *memory, const uint32_t *data)
{
    if ((uintptr_t)memory % 4 != 0)
        gll_fail(wave->device->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "a buffer that takes atomics must be aligned to 4 bytes");
    _Atomic uint32_t *word = (_Atomic uint32_t *)(void *)memory;
    uint32_t old = atomic_load(word);
    while (!atomic_compare_exchange_weak(word, &old, operation->update(old, data[0], data[1])))
        continue;
    return old;
}

/* The bytes that an access moves for each register. */
static unsigned piece_size(const sim_operation *operation)
{
    return UTIL_MIN(
        sim_type_bytes(*(*operation->sources ? operation->sources : operation->results)), 4);
}

/* One lane's access, to as many as four words; `pointers` has null for those out of range. */
static void access_lane(sim_wave *wave, const sim_instruction *instruction, unsigned lane,
                        uint8_t *const *pointers, unsigned size)
{
    const sim_operation *operation = instruction->operation;
    const sim_operand *result = &instruction->results[0];
    uint32_t data[4] = {0};
    unsigned count = 0, shift = operation->traits & SIM_HIGH_HALF ? 16 : 0;
    for (unsigned i = SIM_DATA; i <= SIM_MORE_DATA; i++)
        for (unsigned word = 0; word < instruction->sources[i].words; word++)
            data[count++] = sim_vector(wave, &instruction->sources[i], word)[lane] >> shift;

    if (operation->traits & SIM_ATOMIC) {
        uint32_t old = pointers[0] ? update_atomically(wave, operation, pointers[0], data) : 0;
        if (result->words)
            sim_vector(wave, result, 0)[lane] = old;
        return;
    }
    for (unsigned word = 0; word < count; word++)
        if (pointers[word])
            memcpy(pointers[word], &data[word], size);
    for (unsigned word = 0; word < result->words; word++) {
        uint32_t value = 0;
        if (pointers[word] && size == 4)
            memcpy(&value, pointers[word], 4);
        else if (pointers[word])
            memcpy(&value, pointers[word], size);
        if (operation->traits & SIM_SIGN_EXTENDS)
            value = (uint32_t)util_sign_extend(value, 8 * size);
        uint32_t *target = &sim_vector(wave, result, word)[lane];
        *target = value << shift | (*target & (uint32_t)util_low_mask(shift));
    }
}

static unsigned words_moved(const sim_instruction *instruction)
{
    if (instruction->operation->traits & SIM_ATOMIC)
        return 1;
    return instruction->results[0].words + instruction->sources[SIM_DATA].words +
           instruction->sources[SIM_MORE_DATA].words;
}

static void check_format(const sim_wave *wave, const sim_instruction *instruction, bool per_lane)
{
    enum { DATA_FORMAT = 15 << 15 };
    uint32_t format = wave->scalars[instruction->sources[SIM_DESCRIPTOR].code + 3];
    if (per_lane ? format != sim_scratch_format(wave->device->kernel->chip)
                 : !(format & DATA_FORMAT))
        gll_sim_fault(wave, "has a descriptor with the wrong format, 0x%x", format);
}

/* Each word has its own range check. The offset does not wrap, and its scalar part escapes the
 * check, as it does on gfx6. */
static void access_buffer(sim_wave *wave, const sim_instruction *instruction)
{
    const sim_operand *address = &instruction->sources[SIM_ADDRESS];
    descriptor buffer = read_descriptor(wave, instruction);
    check_format(wave, instruction, buffer.per_lane);
    uint64_t scalar_offset = sim_read_scalar(wave, &instruction->sources[SIM_SCALAR_OFFSET]);
    unsigned size = piece_size(instruction->operation), words = words_moved(instruction);
    for (uint64_t exec = sim_scalar_pair(wave, SIM_EXEC); exec; exec &= exec - 1) {
        unsigned lane = (unsigned)util_lowest_bit(exec);
        uint64_t offset = (uint64_t)instruction->immediate;
        offset += address->words ? sim_vector(wave, address, 0)[lane] : 0;
        uint8_t *pointers[4] = {0};
        for (unsigned word = 0; word < words; word++, offset += 4) {
            uint64_t within =
                buffer.per_lane ? (offset / 4 * SIM_LANES + lane) * 4 + offset % 4 : offset;
            if (buffer.per_lane || offset + size <= buffer.size)
                pointers[word] = resolve(wave, buffer.base + scalar_offset + within, size);
        }
        access_lane(wave, instruction, lane, pointers, size);
    }
}

static void access_lds(sim_wave *wave, const sim_instruction *instruction)
{
    const gll_buffer *lds = &wave->device->lds;
    const sim_operand *m0 = &instruction->sources[SIM_DESCRIPTOR];
    uint64_t limit = m0->words ? UTIL_MIN(lds->size, sim_read_scalar(wave, m0)) : lds->size;
    unsigned size = piece_size(instruction->operation), words = words_moved(instruction);
    bool two_offsets = instruction->operation->traits & SIM_TWO_OFFSETS;
    uint32_t immediate = (uint32_t)instruction->immediate;
    for (uint64_t exec = sim_scalar_pair(wave, SIM_EXEC); exec; exec &= exec - 1) {
        unsigned lane = (unsigned)util_lowest_bit(exec);
        uint64_t base = sim_vector(wave, &instruction->sources[SIM_ADDRESS], 0)[lane];
        if (two_offsets ? base % 4 : (base + immediate) % (size * words))
            gll_sim_fault(wave, "is misaligned");
        uint8_t *pointers[4] = {0};
        for (unsigned word = 0; word < words; word++) {
            uint64_t offset =
                base + (two_offsets ? (immediate >> 8 * word & 0xff) * 4 : immediate + 4 * word);
            pointers[word] = offset + size <= limit ? (uint8_t *)lds->data + offset : NULL;
        }
        access_lane(wave, instruction, lane, pointers, size);
    }
}

/* The offset is a pattern for each four lanes, or masks to and, or and xor with within each 32. */
static unsigned swizzled_lane(unsigned lane, uint32_t offset)
{
    if (offset >> 15)
        return (lane & ~3u) | (offset >> 2 * (lane & 3) & 3);
    return (lane & 32) | ((((lane & offset) | offset >> 5) ^ offset >> 10) & 31);
}

/* ds_swizzle_b32 and ds_bpermute_b32. A lane that is off gives zero. */
static void move_between_lanes(sim_wave *wave, const sim_instruction *instruction)
{
    const uint32_t *addresses = sim_vector(wave, &instruction->sources[SIM_ADDRESS], 0);
    const sim_operand *data = &instruction->sources[SIM_DATA];
    const uint32_t *values = data->words ? sim_vector(wave, data, 0) : addresses;
    uint64_t exec = sim_scalar_pair(wave, SIM_EXEC);
    uint32_t offset = (uint32_t)instruction->immediate, moved[SIM_LANES];
    for (unsigned lane = 0; lane < SIM_LANES; lane++) {
        unsigned source =
            data->words ? (addresses[lane] + offset) / 4 % SIM_LANES : swizzled_lane(lane, offset);
        moved[lane] = exec >> source & 1 ? values[source] : 0;
    }
    for (; exec; exec &= exec - 1)
        sim_vector(wave, instruction->results, 0)[util_lowest_bit(exec)] =
            moved[util_lowest_bit(exec)];
}

#define UPDATE(name, value)                                                                        \
    static uint32_t name(uint32_t old, uint32_t data, __attribute__((unused)) uint32_t more_data)  \
    {                                                                                              \
        (void)old;                                                                                 \
        return (uint32_t)(value);                                                                  \
    }
UPDATE(swap, data)
UPDATE(swap_if_second, old == more_data ? data : old)
UPDATE(swap_if_first, old == data ? more_data : old)
UPDATE(add, old + data)
UPDATE(signed_min, UTIL_MIN((int32_t)old, (int32_t)data))
UPDATE(signed_max, UTIL_MAX((int32_t)old, (int32_t)data))
UPDATE(unsigned_min, UTIL_MIN(old, data))
UPDATE(unsigned_max, UTIL_MAX(old, data))
UPDATE(bit_and, (old & data))
UPDATE(bit_or, old | data)
UPDATE(bit_xor, old ^ data)

/* clang-format off */
#define SCALAR(name, opcode, result) \
    {name, SIM_SMEM, {opcode, opcode, opcode}, result, "", .execute = load_scalars}
#define BUFFER(name, gfx6, later, result, source, traits, update) \
    {name, SIM_MUBUF, {gfx6, later, later}, result, source, traits, access_buffer, NULL, update}
#define LDS(name, gfx6, later, result, sources, traits, update) \
    {name, SIM_DS, {gfx6, later, later}, result, sources, traits, access_lds, NULL, update}
/* The form that returns the old value lies 32 opcodes on. */
#define LDS_ATOMIC(name, type, opcode, sources, update) \
    LDS(name type, opcode, opcode, "", sources, SIM_ATOMIC, update), \
    LDS(name "_rtn" type, (opcode) + 32, (opcode) + 32, "w", sources, SIM_ATOMIC, update)

const sim_operation gll_sim_memory_operations[] = {
    SCALAR("s_load_dword",          0,  "w"),
    SCALAR("s_load_dwordx2",        1,  "l"),
    SCALAR("s_load_dwordx4",        2,  "q"),
    SCALAR("s_load_dwordx8",        3,  "o"),
    SCALAR("s_buffer_load_dword",   8,  "w"),
    SCALAR("s_buffer_load_dwordx2", 9,  "l"),
    SCALAR("s_buffer_load_dwordx4", 10, "q"),
    SCALAR("s_buffer_load_dwordx8", 11, "o"),

    BUFFER("buffer_load_ubyte",     8,  16, "b", "",  0,                NULL),
    BUFFER("buffer_load_sbyte",     9,  17, "b", "",  SIM_SIGN_EXTENDS, NULL),
    BUFFER("buffer_load_ushort",    10, 18, "h", "",  0,                NULL),
    BUFFER("buffer_load_sshort",    11, 19, "h", "",  SIM_SIGN_EXTENDS, NULL),
    BUFFER("buffer_load_dword",     12, 20, "w", "",  0,                NULL),
    BUFFER("buffer_load_dwordx2",   13, 21, "l", "",  0,                NULL),
    BUFFER("buffer_load_dwordx3",   -1, 22, "t", "",  0,                NULL),
    BUFFER("buffer_load_dwordx4",   14, 23, "q", "",  0,                NULL),
    BUFFER("buffer_store_byte",     24, 24, "",  "b", 0,                NULL),
    BUFFER("buffer_store_short",    26, 26, "",  "h", 0,                NULL),
    BUFFER("buffer_store_dword",    28, 28, "",  "w", 0,                NULL),
    BUFFER("buffer_store_dwordx2",  29, 29, "",  "l", 0,                NULL),
    BUFFER("buffer_store_dwordx3",  -1, 30, "",  "t", 0,                NULL),
    BUFFER("buffer_store_dwordx4",  30, 31, "",  "q", 0,                NULL),
    BUFFER("buffer_atomic_swap",    48, 64, "w", "w", SIM_ATOMIC,       swap),
    BUFFER("buffer_atomic_cmpswap", 49, 65, "w", "l", SIM_ATOMIC,       swap_if_second),
    BUFFER("buffer_atomic_add",     50, 66, "w", "w", SIM_ATOMIC,       add),
    BUFFER("buffer_atomic_smin",    53, 68, "w", "w", SIM_ATOMIC,       signed_min),
    BUFFER("buffer_atomic_umin",    54, 69, "w", "w", SIM_ATOMIC,       unsigned_min),
    BUFFER("buffer_atomic_smax",    55, 70, "w", "w", SIM_ATOMIC,       signed_max),
    BUFFER("buffer_atomic_umax",    56, 71, "w", "w", SIM_ATOMIC,       unsigned_max),
    BUFFER("buffer_atomic_and",     57, 72, "w", "w", SIM_ATOMIC,       bit_and),
    BUFFER("buffer_atomic_or",      58, 73, "w", "w", SIM_ATOMIC,       bit_or),
    BUFFER("buffer_atomic_xor",     59, 74, "w", "w", SIM_ATOMIC,       bit_xor),
    {"buffer_load_short_d16_hi",  SIM_MUBUF, {-1, -1, 37}, "h", "", SIM_HIGH_HALF, .execute = access_buffer},
    {"buffer_store_short_d16_hi", SIM_MUBUF, {-1, -1, 27}, "", "h", SIM_HIGH_HALF, .execute = access_buffer},

    LDS("ds_read_i8",        57,  57,  "b", "",   SIM_SIGN_EXTENDS, NULL),
    LDS("ds_read_u8",        58,  58,  "b", "",   0,                NULL),
    LDS("ds_read_i16",       59,  59,  "h", "",   SIM_SIGN_EXTENDS, NULL),
    LDS("ds_read_u16",       60,  60,  "h", "",   0,                NULL),
    LDS("ds_read_b32",       54,  54,  "w", "",   0,                NULL),
    LDS("ds_read2_b32",      55,  55,  "l", "",   SIM_TWO_OFFSETS,  NULL),
    LDS("ds_read_b64",       118, 118, "l", "",   0,                NULL),
    LDS("ds_read_b128",      -1,  255, "q", "",   0,                NULL),
    LDS("ds_write_b8",       30,  30,  "",  "b",  0,                NULL),
    LDS("ds_write_b16",      31,  31,  "",  "h",  0,                NULL),
    LDS("ds_write_b32",      13,  13,  "",  "w",  0,                NULL),
    LDS("ds_write2_b32",     14,  14,  "",  "ww", SIM_TWO_OFFSETS,  NULL),
    LDS("ds_write_b64",      77,  77,  "",  "l",  0,                NULL),
    LDS("ds_write_b128",     -1,  223, "",  "q",  0,                NULL),
    LDS("ds_wrxchg_rtn_b32", 45,  45,  "w", "w",  SIM_ATOMIC,       swap),
    {"ds_swizzle_b32",  SIM_DS, {53, 61, 61}, "w", "",  SIM_PERMUTES, .execute = move_between_lanes},
    {"ds_bpermute_b32", SIM_DS, {-1, 63, 63}, "w", "w", SIM_PERMUTES, .execute = move_between_lanes},
    LDS_ATOMIC("ds_add",   "_u32", 0,  "w",  add),
    LDS_ATOMIC("ds_min",   "_i32", 5,  "w",  signed_min),
    LDS_ATOMIC("ds_max",   "_i32", 6,  "w",  signed_max),
    LDS_ATOMIC("ds_min",   "_u32", 7,  "w",  unsigned_min),
    LDS_ATOMIC("ds_max",   "_u32", 8,  "w",  unsigned_max),
    LDS_ATOMIC("ds_and",   "_b32", 9,  "w",  bit_and),
    LDS_ATOMIC("ds_or",    "_b32", 10, "w",  bit_or),
    LDS_ATOMIC("ds_xor",   "_b32", 11, "w",  bit_xor),
    LDS_ATOMIC("ds_cmpst", "_b32", 16, "ww", swap_if_first),
    {0},
};
/* clang-format on */
