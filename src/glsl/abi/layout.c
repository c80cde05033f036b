/* Makes the slots, and gives each variable that the host or the work group sees its storage:
 *
 *     uniform float gain;                         slot 0 (the loose uniforms), offset 0
 *     layout(binding = 3) buffer A { ... } a;     slot 1
 *     uniform vec2 shift;                         slot 0, offset 8
 *     layout(binding = 3) buffer B { ... } b;     slot 1 again
 *     shared uint sum;                            shared memory, offset 0
 *     out vec4 colour;                            slot 2
 */
#include "glsl/abi/passes.h"
#include "glsl/types/narrow/widen.h"

enum { MAX_UNIFORM_BYTES = 1 << 24, MAX_SHARED_BYTES = 1 << 20, MAX_PLANE_BYTES = 1 << 16 };

typedef struct layout {
    const ir_shader *shader;
    gll_job *job;
    const abi_usage *usage;
    ir_interface *interface;
    UTIL_ARRAY(const ir_var *) bound;       /* the first block or image of each slot that has one */
    UTIL_ARRAY(const ir_var *) initialised; /* the loose uniforms that have initializers */
} layout;

/* ---- Slots ---- */

gll_slot *gll_abi_add_slot(gll_job *job, ir_interface *interface, gll_slot_kind kind,
                           const char *name)
{
    if (interface->slots.count == ABI_MAX_SLOTS)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "more than %d buffers, images, inputs and outputs", ABI_MAX_SLOTS);
    gll_slot slot = {.size = sizeof slot, .kind = kind, .binding = -1, .set = -1, .location = -1};
    slot.name = gll_arena_string(job->arena, name, strlen(name));
    util_push(job->arena, &interface->slots, slot);
    return &util_last(&interface->slots);
}

/* The slot that all loose uniforms share, or all counters of one binding. */
static gll_slot *common_slot(layout *l, gll_slot_kind kind, int32_t binding, const char *name)
{
    util_for_each (slot, &l->interface->slots)
        if (slot->kind == kind && slot->binding == binding)
            return slot;
    gll_slot *slot = gll_abi_add_slot(l->job, l->interface, kind, name);
    slot->binding = binding;
    return slot;
}

static ir_storage in_slot(const layout *l, const gll_slot *slot, uint32_t offset)
{
    return (ir_storage){IR_STORAGE_BUFFER, (uint32_t)(slot - l->interface->slots.items), offset};
}

static int32_t binding_of(const ir_var *var)
{
    if (var->qualifiers & IR_PUSH_CONSTANT)
        return -1;
    return UTIL_MAX(ir_var_extras(var)->layout[IR_LAYOUT_BINDING], 0);
}

static gll_slot *add_slot_for(layout *l, gll_slot_kind kind, const ir_var *var)
{
    const ir_type *block = ir_without_arrays(var->type);
    bool is_anonymous = (var->qualifiers & IR_ANONYMOUS) && block->is_block;
    gll_slot *slot =
        gll_abi_add_slot(l->job, l->interface, kind, is_anonymous ? block->name : var->name);
    slot->set = ir_var_extras(var)->layout[IR_LAYOUT_SET];
    slot->location = ir_var_extras(var)->layout[IR_LAYOUT_LOCATION];
    return slot;
}

/* Reserves room for a variable at the end of `*bytes`, and returns its offset. */
static uint32_t append(const layout *l, uint32_t *bytes, const ir_var *var, uint32_t limit,
                       const char *what)
{
    const ir_type *type = abi_declared_type(var);
    uint64_t offset = util_align_up(*bytes, UTIL_MAX(type->alignment, 4u));
    uint64_t end = util_align_up(offset + type->size, 4);
    if (end > limit)
        gll_fail(l->job, GLL_ERROR_LIMIT, var->at, "%s: the limit is %u bytes, and '%s' needs %llu",
                 what, limit, var->name, (unsigned long long)end);
    *bytes = (uint32_t)end;
    return (uint32_t)offset;
}

/* ---- Variables ---- */

static ir_storage lay_out_loose_uniform(layout *l, const ir_var *var)
{
    gll_slot *slot = common_slot(l, GLL_SLOT_UNIFORMS, -1, "uniforms");
    if (ir_var_extras(var)->initializer)
        util_push(l->job->scratch, &l->initialised, var);
    return in_slot(l, slot, append(l, &slot->bytes, var, MAX_UNIFORM_BYTES, "uniforms"));
}

static ir_storage lay_out_counter(layout *l, const ir_var *var)
{
    gll_slot *slot = common_slot(l, GLL_SLOT_ATOMIC_COUNTER, binding_of(var), var->name);
    int32_t stated = ir_var_extras(var)->layout[IR_LAYOUT_OFFSET];
    uint32_t end = stated == IR_ABSENT ? slot->bytes : (uint32_t)stated;
    uint32_t offset = append(l, &end, var, MAX_UNIFORM_BYTES, "atomic counters");
    slot->bytes = UTIL_MAX(slot->bytes, end);
    slot->is_written |= abi_use_of(l->usage, var).is_written;
    return in_slot(l, slot, offset);
}

/* Zero unless the variable's bytes are those of several blocks, or of texels. */
static uint32_t element_bytes(const ir_var *var, gll_slot_kind kind)
{
    bool has_elements = kind == GLL_SLOT_IMAGE || ir_without_arrays(var->type)->is_block;
    return has_elements && var->type->base == IR_ARRAY ? var->type->stride : 0;
}

/* The slot of an earlier block or image with the same set and binding, or else a new one. */
static gll_slot *slot_of_buffer(layout *l, const ir_var *var, gll_slot_kind kind)
{
    bool is_bound = !(var->qualifiers & IR_PUSH_CONSTANT);
    for (uint32_t i = 0; is_bound && i < l->bound.count; i++) {
        const ir_var *earlier = l->bound.items[i];
        gll_slot *slot = &l->interface->slots.items[ir_storage_of(earlier).slot];
        if (slot->kind != kind || !abi_share_binding(earlier, var))
            continue;
        if (element_bytes(earlier, kind) != element_bytes(var, kind))
            ABI_REFUSE(l->job, var->at,
                       "'%s': it shares binding %d with '%s', whose %s have another size",
                       var->name, slot->binding, earlier->name,
                       kind == GLL_SLOT_IMAGE ? "texels" : "elements");
        return slot;
    }
    if (is_bound)
        util_push(l->job->scratch, &l->bound, var);
    gll_slot *slot = add_slot_for(l, kind, var);
    slot->binding = binding_of(var);
    slot->element = (uint32_t)UTIL_MAX(ir_var_extras(var)->layout[ABI_LAYOUT_ELEMENT], 0);
    return slot;
}

static ir_storage lay_out_buffer(layout *l, const ir_var *var, gll_slot_kind kind)
{
    const ir_type *type = abi_declared_type(var);
    abi_use use = abi_use_of(l->usage, var);
    gll_slot *slot = slot_of_buffer(l, var, kind);
    slot->is_written |= use.is_written;
    for (const ir_type *array = type; array->base == IR_ARRAY; array = array->element)
        if (array->element->is_block)
            slot->block_stride = array->stride;
    if (type->is_concrete) {
        slot->bytes = UTIL_MAX(slot->bytes, type->size);
    } else {
        ir_place tail = {.type = type};
        if (type->base == IR_STRUCT)
            tail = gll_ir_place_member(tail, type->length - 1);
        slot->bytes = UTIL_MAX(slot->bytes, tail.offset);
        slot->stride = slot->stride ? slot->stride : tail.type->stride;
    }
    if (narrow_has_become_words(var)) {
        slot->bytes = type->is_concrete ? (uint32_t)util_align_up(slot->bytes, 4) : slot->bytes;
        util_push(l->job->arena, &l->interface->word_slots, in_slot(l, slot, 0).slot);
    }
    if (use.image_format && !slot->image_format) {
        slot->image_format = use.image_format->name;
        slot->image_size_offset = ir_storage_of(use.image_size).offset;
    }
    return in_slot(l, slot, 0);
}

static gll_rate rate_of(const ir_shader *shader, const ir_var *var)
{
    if (gll_ir_is_per_vertex(shader, var))
        return GLL_PER_VERTEX;
    if (!abi_reads_primitives(shader) || ir_built_in_of(var) == GLL_BUILT_IN_TessCoord)
        return GLL_PER_INVOCATION;
    if (abi_is_supplied(var) || shader->stage == GLL_STAGE_TESS_CONTROL)
        return GLL_PER_PRIMITIVE;
    return shader->stage == GLL_STAGE_GEOMETRY ? GLL_PER_VERTEX : GLL_PER_INVOCATION;
}

static ir_storage lay_out_apart(layout *l, const ir_var *var, gll_slot_kind kind)
{
    gll_slot *slot = add_slot_for(l, kind, var);
    slot->stride = slot->bytes = abi_element_type(l->shader, var)->size;
    slot->rate = kind == GLL_SLOT_DISCARDED ? GLL_PER_INVOCATION : rate_of(l->shader, var);
    slot->is_written = kind != GLL_SLOT_INPUT;
    slot->is_idle_input =
        kind == GLL_SLOT_INPUT && !abi_use_of(l->usage, var).is_used && var != l->usage->helper;
    return in_slot(l, slot, 0);
}

/* In a tile, the inputs that are read share the planes' records. */
static ir_storage lay_out_input(layout *l, const ir_var *var)
{
    const ir_tiling *tiling = l->interface->tiling;
    gll_built_in built_in = abi_pixel_built_in(var);
    if (tiling && built_in && built_in != GLL_BUILT_IN_FragCoord)
        return (ir_storage){.kind = IR_STORAGE_PRIVATE};
    if (!tiling || !abi_use_of(l->usage, var).is_used)
        return lay_out_apart(l, var, GLL_SLOT_INPUT);
    gll_slot *slot = &l->interface->slots.items[tiling->plane_slot];
    uint32_t offset = built_in ? 0 : append(l, &slot->bytes, var, MAX_PLANE_BYTES, "inputs");
    slot->stride = slot->bytes;
    return in_slot(l, slot, offset);
}

static ir_storage lay_out_variable(layout *l, const ir_var *var)
{
    abi_use use = abi_use_of(l->usage, var);
    switch (var->mode) {
    case IR_MODE_UNIFORM:
        if (ir_without_arrays(var->type)->is_block)
            return lay_out_buffer(l, var, GLL_SLOT_UNIFORM_BLOCK);
        return lay_out_loose_uniform(l, var);
    case IR_MODE_STORAGE:
        l->interface->writes_memory |= use.is_written;
        if (use.was_counter)
            return lay_out_counter(l, var);
        return lay_out_buffer(l, var, use.image_format ? GLL_SLOT_IMAGE : GLL_SLOT_STORAGE);
    case IR_MODE_SHARED:
        return (ir_storage){
            .kind = IR_STORAGE_SHARED,
            .offset =
                append(l, &l->interface->shared_bytes, var, MAX_SHARED_BYTES, "shared memory"),
        };
    case IR_MODE_INPUT:
    case IR_MODE_SYSTEM: return lay_out_input(l, var);
    case IR_MODE_OUTPUT:
        if (l->interface->tiling)
            return (ir_storage){.kind = IR_STORAGE_PRIVATE};
        return lay_out_apart(l, var,
                             var == l->usage->discarded ? GLL_SLOT_DISCARDED : GLL_SLOT_OUTPUT);
    default: return (ir_storage){.kind = IR_STORAGE_PRIVATE};
    }
}

/* ---- The whole shader ---- */

typedef struct initial_bytes {
    char *bytes;
    const uint64_t *bits;
} initial_bytes;

static void write_initial_scalar(void *context, ir_base base, uint32_t offset)
{
    initial_bytes *initial = context;
    memcpy(initial->bytes + offset, initial->bits++, ir_scalar_type(base)->size);
}

static void write_initializers(layout *l)
{
    gll_slot *slot = &l->interface->slots.items[ir_storage_of(l->initialised.items[0]).slot];
    char *bytes = util_allocate(l->job->arena, slot->bytes);
    util_for_each (var, &l->initialised) {
        const ir_var_extra *extras = ir_var_extras(*var);
        gll_ir_place_scalars((ir_place){.type = (*var)->type, .offset = extras->storage.offset},
                             write_initial_scalar,
                             &(initial_bytes){bytes, extras->initializer->bits});
    }
    slot->initial = bytes;
}

void gll_abi_lay_out(ir_shader *shader, const abi_usage *usage, ir_interface *interface)
{
    layout l = {.shader = shader, .job = shader->job, .usage = usage, .interface = interface};
    if (interface->tiling) {
        interface->tiling->plane_slot = interface->slots.count;
        gll_slot *planes = gll_abi_add_slot(l.job, interface, GLL_SLOT_INPUT, "gll_planes");
        planes->stride = planes->bytes = sizeof(gll_position);
    }
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !gll_abi_has_layout(stmt->var) ||
            abi_is_built_in(stmt->var, IR_BUILT_IN_GRID) ||
            abi_follows_from_primitive(shader, stmt->var) ||
            ir_storage_of(stmt->var).kind == IR_STORAGE_LAUNCH)
            continue;
        ir_storage storage = lay_out_variable(&l, stmt->var);
        if (storage.kind != IR_STORAGE_PRIVATE)
            gll_ir_edit_extras(shader, stmt->var)->storage = storage;
    }
    if (l.initialised.count > 0)
        write_initializers(&l);
    interface->works_together = usage->has_barrier || interface->shared_bytes > 0 ||
                                ir_has_derivative_group(shader->settings);
}
