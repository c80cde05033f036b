/* Sizes and fills a program's buffers by reflection. */
#include "memory.h"

#include "numbers.h"
#include "textures.h"
#include "util/number.h"

#include <math.h>

/* Some reads pass the end of an unsized source. */
enum { UNSIZED_SOURCE_LENGTH = 131 };

gll_slot memory_slot(const shader_memory *memory, uint32_t index)
{
    gll_slot slot = {.size = sizeof slot};
    gll_program_get_slot(memory->program, index, &slot);
    return slot;
}

static bool is_per_invocation(const gll_slot *slot)
{
    return slot->kind >= GLL_SLOT_INPUT && slot->kind <= GLL_SLOT_DISCARDED;
}

static bool is_in_pool(const gll_slot *slot)
{
    return slot->set >= OWNED_POOL && slot->set < POOL_END;
}

static size_t buffer_size(const gll_slot *slot)
{
    if (is_per_invocation(slot))
        return (size_t)slot->stride * FRAGMENTS;
    if (slot->kind == GLL_SLOT_IMAGE)
        return (size_t)slot->stride * IMAGE_SIZES[0][0];
    if (!slot->is_written)
        return slot->bytes + (size_t)slot->stride * UNSIZED_SOURCE_LENGTH;
    size_t count = slot_is_named(slot, "estimates") ? ESTIMATES : OBSERVED_WORDS;
    return slot->bytes + slot->stride * count * MOST_INVOCATIONS;
}

/* Every buffer ends at a whole word, as int16 and fp16 need. */
static shader_memory allocate(util_arena *arena, const gll_program *program)
{
    gll_program_info info = {.size = sizeof info};
    gll_program_get_info(program, &info);
    shader_memory memory = {program, info.slot_count,
                            .buffers = UTIL_NEW_ARRAY(arena, gll_buffer, info.slot_count)};
    for (uint32_t i = 0; i < info.slot_count; i++) {
        gll_slot slot = memory_slot(&memory, i);
        if (slot.kind == GLL_SLOT_TEXELS || slot.kind == GLL_SLOT_TEXTURE_LAYOUT)
            continue;
        if (!is_in_pool(&slot)) {
            size_t size = util_align_up(buffer_size(&slot), 4);
            memory.buffers[i] = (gll_buffer){util_allocate(arena, size), size};
            continue;
        }
        if (!memory.pools[slot.set])
            memory.pools[slot.set] = util_allocate(arena, POOL_BYTES);
        size_t start = (size_t)slot.binding % POOL_SHIFTS;
        memory.buffers[i] =
            (gll_buffer){memory.pools[slot.set] + start, (POOL_BYTES - start) / 4 * 4};
    }
    textures_fill(arena, &memory);
    return memory;
}

typedef void scalar_visitor(void *context, ir_base base, uint8_t *bytes);

/* Leaves out the unsized arrays of results, and the pools and images, which are only bytes. */
static void visit_scalars(const shader_memory *memory, const gll_variable *variable,
                          scalar_visitor *visit, void *context)
{
    gll_slot slot = memory_slot(memory, variable->slot);
    if (is_in_pool(&slot) || slot.kind == GLL_SLOT_IMAGE)
        return;
    size_t count = is_per_invocation(&slot) ? FRAGMENTS : variable->length;
    if (count == 0 && !slot.is_written)
        count = UNSIZED_SOURCE_LENGTH;
    size_t stride = is_per_invocation(&slot) ? slot.stride : variable->array_stride;
    uint8_t *bytes = (uint8_t *)memory->buffers[variable->slot].data + variable->offset;
    for (size_t element = 0; element < count; element++) {
        for (size_t column = 0; column < variable->columns; column++) {
            for (size_t row = 0; row < variable->rows; row++)
                visit(context, (ir_base)variable->scalar,
                      bytes + element * stride + column * variable->column_stride +
                          row * variable->row_stride);
        }
    }
}

/* ---- Before a run ---- */

static void write_random(void *source, ir_base base, uint8_t *bytes)
{
    uint64_t bits = random_scalar(source, base);
    memcpy(bytes, &bits, ir_bit_width(base) / 8);
}

static void write_count(void *count, ir_base base, uint8_t *bytes)
{
    memcpy(bytes, count, ir_bit_width(base) / 8);
    ++*(uint32_t *)count;
}

static void fill_words(gll_buffer buffer)
{
    random_source source = {buffer.size};
    for (size_t offset = 0; offset + 4 <= buffer.size; offset += 4)
        write_random(&source, offset % 12 ? IR_UINT : IR_FLOAT, (uint8_t *)buffer.data + offset);
}

static void fill_variables(const shader_memory *memory)
{
    gll_variable variable = {.size = sizeof variable};
    for (uint32_t i = 0; gll_program_get_variable(memory->program, i, &variable) == GLL_OK; i++) {
        random_source source = {0};
        for (const char *letter = variable.name; *letter; letter++)
            source.state = source.state * 131 + (uint8_t)*letter;
        if (strcmp(variable.name, "invocation") == 0)
            visit_scalars(memory, &variable, write_count, &(uint32_t){0});
        else
            visit_scalars(memory, &variable, write_random, &source);
    }
}

static void set_image_sizes(const shader_memory *memory)
{
    uint8_t *uniforms = NULL;
    for (uint32_t i = 0; i < memory->slot_count; i++) {
        gll_slot slot = memory_slot(memory, i);
        if (slot.kind == GLL_SLOT_UNIFORMS)
            uniforms = memory->buffers[i].data;
        if (slot.kind == GLL_SLOT_IMAGE && uniforms)
            memcpy(uniforms + slot.image_size_offset, IMAGE_SIZES[image_axes(slot.name) - 1],
                   sizeof *IMAGE_SIZES);
    }
}

static void fill_images(const shader_memory *memory)
{
    for (uint32_t i = 0; i < memory->slot_count; i++) {
        gll_slot slot = memory_slot(memory, i);
        if (slot.kind == GLL_SLOT_IMAGE && !is_in_pool(&slot))
            fill_words(memory->buffers[i]);
    }
}

shader_memory memory_create(util_arena *arena, const gll_program *program)
{
    shader_memory memory = allocate(arena, program);
    fill_variables(&memory);
    fill_images(&memory);
    set_image_sizes(&memory);
    if (memory.pools[OWNED_POOL])
        fill_words((gll_buffer){memory.pools[OWNED_POOL], POOL_BYTES});
    return memory;
}

shader_memory memory_copy(util_arena *arena, const shader_memory *original)
{
    shader_memory copy = allocate(arena, original->program);
    for (uint32_t i = 0; i < copy.slot_count; i++)
        memcpy(copy.buffers[i].data, original->buffers[i].data, copy.buffers[i].size);
    return copy;
}

/* ---- For a program that was read afresh ---- */

/* Whether `name` holds `part`, and not as a piece of a longer word. A writer may add "_1". */
static bool has_part(const char *name, const char *part, size_t length)
{
    for (const char *at = name; *at; at++) {
        if (!strncmp(at, part, length) && (at == name || at[-1] == '.') &&
            strchr(".[_", at[length]))
            return true;
    }
    return false;
}

/* A writer may wrap a variable in a block, and pad the elements of a buffer with structs. */
static bool find_original(const shader_memory *memory, const char *name, gll_variable *original)
{
    for (uint32_t i = 0; gll_program_get_variable(memory->program, i, original) == GLL_OK; i++) {
        bool is_loose = memory_slot(memory, original->slot).kind == GLL_SLOT_UNIFORMS;
        if (has_part(name, original->name, strcspn(original->name, is_loose ? "" : ".[")))
            return true;
    }
    return false;
}

static void save_scalar(void *saved, ir_base base, uint8_t *bytes)
{
    util_put_bytes(saved, bytes, ir_bit_width(base) / 8);
}

static void restore_scalar(void *cursor, ir_base base, uint8_t *bytes)
{
    const char **saved = cursor;
    memcpy(bytes, *saved, ir_bit_width(base) / 8);
    *saved += ir_bit_width(base) / 8;
}

static void bind_variable(gll_job *job, const shader_memory *memory, const shader_memory *view,
                          const gll_variable *variable)
{
    gll_variable original = {.size = sizeof original};
    if (!find_original(memory, variable->name, &original))
        return;
    if (memory_slot(memory, original.slot).kind != GLL_SLOT_UNIFORMS) {
        view->buffers[variable->slot] = memory->buffers[original.slot];
        return;
    }
    if (variable->length * variable->columns * variable->rows !=
        original.length * original.columns * original.rows)
        gll_fail(job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "'%s' has another shape", variable->name);
    util_text saved = {.arena = job->arena};
    visit_scalars(memory, &original, save_scalar, &saved);
    visit_scalars(view, variable, restore_scalar, &(const char *){saved.bytes});
}

/* Images and the marks of discarded invocations hold no variables. */
static void bind_plain_slot(const shader_memory *memory, const shader_memory *view, uint32_t index)
{
    gll_slot slot = memory_slot(view, index);
    for (uint32_t i = 0; i < memory->slot_count; i++) {
        gll_slot original = memory_slot(memory, i);
        if (slot.kind == original.kind &&
            (slot.kind == GLL_SLOT_DISCARDED ||
             (slot.kind == GLL_SLOT_IMAGE && slot_is_named(&original, slot.name))))
            view->buffers[index] = memory->buffers[i];
    }
}

shader_memory memory_view(gll_job *job, const shader_memory *memory, const gll_program *program)
{
    shader_memory view = allocate(job->arena, program);
    gll_variable variable = {.size = sizeof variable};
    for (uint32_t i = 0; gll_program_get_variable(program, i, &variable) == GLL_OK; i++)
        bind_variable(job, memory, &view, &variable);
    for (uint32_t i = 0; i < view.slot_count; i++)
        bind_plain_slot(memory, &view, i);
    set_image_sizes(&view);
    return view;
}

/* ---- For a program whose narrow inputs, outputs and uniforms were widened ---- */

static bool may_be_widened(const shader_memory *memory, uint32_t index)
{
    gll_slot slot = memory_slot(memory, index);
    return slot.kind == GLL_SLOT_UNIFORMS || slot.kind == GLL_SLOT_INPUT ||
           slot.kind == GLL_SLOT_OUTPUT;
}

typedef struct resizing {
    const char *saved;
    ir_base base;
} resizing;

static void restore_resized(void *context, ir_base base, uint8_t *bytes)
{
    resizing *from = context;
    unsigned old_width = ir_bit_width(from->base), width = ir_bit_width(base);
    uint64_t bits = 0;
    memcpy(&bits, from->saved, old_width / 8);
    from->saved += old_width / 8;
    if (ir_is_float(base) && width != old_width)
        bits = util_float_round(util_float_value(bits, old_width), width);
    else if (ir_is_signed(base))
        bits = (uint64_t)util_sign_extend(bits, old_width);
    memcpy(bytes, &bits, width / 8);
}

void memory_convert(util_arena *arena, const shader_memory *to, const shader_memory *from,
                    gll_slot_kind kind)
{
    gll_variable old = {.size = sizeof old}, resized = old;
    for (uint32_t i = 0; gll_program_get_variable(from->program, i, &old) == GLL_OK &&
                         gll_program_get_variable(to->program, i, &resized) == GLL_OK;
         i++) {
        if (memory_slot(from, old.slot).kind != kind)
            continue;
        util_text saved = {.arena = arena};
        visit_scalars(from, &old, save_scalar, &saved);
        visit_scalars(to, &resized, restore_resized, &(resizing){saved.bytes, (ir_base)old.scalar});
    }
}

shader_memory memory_widened(util_arena *arena, const shader_memory *memory,
                             const gll_program *program)
{
    shader_memory view = allocate(arena, program);
    for (uint32_t i = 0; i < view.slot_count; i++) {
        if (!may_be_widened(memory, i))
            view.buffers[i] = memory->buffers[i];
    }
    memory_convert(arena, &view, memory, GLL_SLOT_UNIFORMS);
    memory_convert(arena, &view, memory, GLL_SLOT_INPUT);
    memory_convert(arena, &view, memory, GLL_SLOT_OUTPUT);
    set_image_sizes(&view);
    return view;
}

/* ---- After it ---- */

static void unify_nan(void *context, ir_base base, uint8_t *bytes)
{
    uint64_t bits = 0;
    unsigned width = ir_bit_width(base);
    (void)context;
    memcpy(&bits, bytes, width / 8);
    if (isnan(util_float_value(bits, width)))
        memset(bytes, 0xff, width / 8);
}

static void clear_discarded_outputs(const shader_memory *memory, const uint32_t *discarded)
{
    for (uint32_t i = 0; i < memory->slot_count; i++) {
        gll_slot slot = memory_slot(memory, i);
        for (size_t lane = 0; slot.kind == GLL_SLOT_OUTPUT && lane < FRAGMENTS; lane++) {
            if (discarded[lane])
                memset((char *)memory->buffers[i].data + lane * slot.stride, 0, slot.stride);
        }
    }
}

void memory_normalise(const shader_memory *memory)
{
    gll_variable variable = {.size = sizeof variable};
    for (uint32_t i = 0; gll_program_get_variable(memory->program, i, &variable) == GLL_OK; i++) {
        if (ir_is_float((ir_base)variable.scalar) && memory_slot(memory, variable.slot).is_written)
            visit_scalars(memory, &variable, unify_nan, NULL);
    }
    for (uint32_t i = 0; i < memory->slot_count; i++) {
        if (memory_slot(memory, i).kind == GLL_SLOT_DISCARDED)
            clear_discarded_outputs(memory, memory->buffers[i].data);
    }
}
