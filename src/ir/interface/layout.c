/* Gives each global variable its home: a slot, shared memory or a built-in value. */
#include "ir/interface/steps.h"

typedef struct layout {
    gll_job *job;
    util_arena *arena;
    const ir_survey *survey;
    ir_interface *interface;
    ir_home *homes;
    int32_t uniforms_slot; /* -1 until there is a loose uniform */
    bool has_initializers;
    UTIL_ARRAY(const ir_var *) bound; /* the first block or image of each slot that has one */
} layout;

enum { MAX_UNIFORM_BYTES = 1 << 24 };

/* For each row with IR_BUILT_IN_GRID. */
static const ir_home_kind GRID_HOMES[IR_BUILT_IN_COUNT] = {
    [IR_BUILT_IN_GlobalInvocationID] = IR_HOME_GLOBAL_ID,
    [IR_BUILT_IN_LocalInvocationID] = IR_HOME_LOCAL_ID,
    [IR_BUILT_IN_LocalInvocationIndex] = IR_HOME_LOCAL_INDEX,
    [IR_BUILT_IN_WorkGroupID] = IR_HOME_GROUP_ID,
    [IR_BUILT_IN_NumWorkGroups] = IR_HOME_GROUP_COUNT,
    [IR_BUILT_IN_WorkGroupSize] = IR_HOME_GROUP_SIZE,
    [IR_BUILT_IN_LocalGroupSizeARB] = IR_HOME_GROUP_SIZE,
};

/* ---- Slots ---- */

static gll_slot *add_slot(layout *l, gll_slot_kind kind, const char *name)
{
    if (l->interface->slots.count == IR_MAX_SLOTS)
        gll_fail(l->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "more than %d buffers, images, inputs and outputs", IR_MAX_SLOTS);
    gll_slot slot = {.size = sizeof slot, .kind = kind, .binding = -1, .set = -1, .location = -1};
    slot.name = gll_arena_string(l->arena, name, strlen(name));
    util_push(l->arena, &l->interface->slots, slot);
    return &util_last(&l->interface->slots);
}

static uint32_t index_of(const layout *l, const gll_slot *slot)
{
    return (uint32_t)(slot - l->interface->slots.items);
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
    gll_slot *slot = add_slot(l, kind, is_anonymous ? block->name : var->name);
    slot->set = ir_var_extras(var)->layout[IR_LAYOUT_SET];
    slot->location = ir_var_extras(var)->layout[IR_LAYOUT_LOCATION];
    return slot;
}

/* Reserves room for a variable at the end of `*bytes`, and returns its offset. */
static uint32_t append(const layout *l, uint32_t *bytes, const ir_var *var, uint32_t limit,
                       const char *what)
{
    uint64_t offset = util_align_up(*bytes, UTIL_MAX(var->type->alignment, 4u));
    uint64_t end = util_align_up(offset + var->type->size, 4);
    if (end > limit)
        gll_fail(l->job, GLL_ERROR_LIMIT, var->at, "%s: the limit is %u bytes, and '%s' needs %llu",
                 what, limit, var->name, (unsigned long long)end);
    *bytes = (uint32_t)end;
    return (uint32_t)offset;
}

/* ---- Homes ---- */

static ir_home place_loose_uniform(layout *l, const ir_var *var)
{
    if (l->uniforms_slot < 0)
        l->uniforms_slot = (int32_t)index_of(l, add_slot(l, GLL_SLOT_UNIFORMS, "uniforms"));
    gll_slot *slot = &l->interface->slots.items[l->uniforms_slot];
    uint32_t offset = append(l, &slot->bytes, var, MAX_UNIFORM_BYTES, "uniforms");
    l->has_initializers |= ir_var_extras(var)->initializer != NULL;
    return (ir_home){IR_HOME_BUFFER, index_of(l, slot), offset};
}

static ir_home place_counter(layout *l, const ir_var *var)
{
    gll_slot *slot = NULL;
    util_for_each (other, &l->interface->slots)
        if (other->kind == GLL_SLOT_ATOMIC_COUNTER && other->binding == binding_of(var))
            slot = other;
    if (!slot) {
        slot = add_slot(l, GLL_SLOT_ATOMIC_COUNTER, var->name);
        slot->binding = binding_of(var);
    }
    int32_t stated = ir_var_extras(var)->layout[IR_LAYOUT_OFFSET];
    uint32_t end = stated == IR_ABSENT ? slot->bytes : (uint32_t)stated;
    uint32_t offset = append(l, &end, var, MAX_UNIFORM_BYTES, "atomic counters");
    slot->bytes = UTIL_MAX(slot->bytes, end);
    slot->is_written |= ir_usage_of(l->survey, var).written;
    return (ir_home){IR_HOME_BUFFER, index_of(l, slot), offset};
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
        gll_slot *slot = &l->interface->slots.items[l->homes[earlier->id].slot];
        if (slot->kind != kind || !ir_share_binding(earlier, var))
            continue;
        if (element_bytes(earlier, kind) != element_bytes(var, kind))
            gll_fail(l->job, GLL_ERROR_UNSUPPORTED, var->at,
                     "cannot run '%s': it shares binding %d with '%s', whose %s have another size",
                     var->name, slot->binding, earlier->name,
                     kind == GLL_SLOT_IMAGE ? "texels" : "elements");
        return slot;
    }
    if (is_bound)
        util_push(l->job->scratch, &l->bound, var);
    gll_slot *slot = add_slot_for(l, kind, var);
    slot->binding = binding_of(var);
    return slot;
}

static ir_home place_buffer(layout *l, const ir_var *var, gll_slot_kind kind)
{
    ir_usage usage = ir_usage_of(l->survey, var);
    gll_slot *slot = slot_of_buffer(l, var, kind);
    slot->is_written |= usage.written;
    for (const ir_type *type = var->type; type->base == IR_ARRAY; type = type->element)
        if (type->element->is_block)
            slot->block_stride = type->stride;
    if (var->type->is_concrete) {
        slot->bytes = UTIL_MAX(slot->bytes, var->type->size);
    } else {
        ir_place tail = {.type = var->type};
        if (var->type->base == IR_STRUCT)
            tail = gll_ir_place_member(tail, var->type->length - 1);
        slot->bytes = UTIL_MAX(slot->bytes, tail.offset);
        slot->stride = slot->stride ? slot->stride : tail.type->stride;
    }
    if (usage.format && !slot->image_format) {
        slot->image_format = usage.format->name;
        slot->image_size_offset = l->homes[usage.image_size->id].offset;
    }
    return (ir_home){IR_HOME_BUFFER, index_of(l, slot), 0};
}

static ir_home place_per_invocation(layout *l, const ir_var *var, gll_slot_kind kind)
{
    gll_slot *slot = add_slot_for(l, kind, var);
    slot->stride = slot->bytes = var->type->size;
    slot->is_written = kind == GLL_SLOT_OUTPUT;
    slot->is_idle_input = kind == GLL_SLOT_INPUT && !ir_usage_of(l->survey, var).used;
    return (ir_home){IR_HOME_INVOCATION, index_of(l, slot), 0};
}

static ir_home place_input(layout *l, const ir_var *var)
{
    ir_built_in built_in = ir_built_in_of(var);
    if (!(gll_ir_built_ins[built_in].flags & IR_BUILT_IN_GRID))
        return place_per_invocation(l, var, GLL_SLOT_INPUT);
    unsigned rows = built_in == IR_BUILT_IN_LocalInvocationIndex ? 1 : 3;
    if (var->type != ir_vector_type(IR_UINT, rows) && var->type != ir_vector_type(IR_INT, rows))
        gll_fail(l->job, GLL_ERROR_INVALID, var->at, "the type of '%s': expected %s, found %s",
                 var->name, ir_vector_type(IR_UINT, rows)->name,
                 gll_ir_type_name(l->job->scratch, var->type));
    return (ir_home){.kind = GRID_HOMES[built_in]};
}

static ir_home place_variable(layout *l, const ir_var *var)
{
    ir_usage usage = ir_usage_of(l->survey, var);
    switch (var->mode) {
    case IR_MODE_UNIFORM:
        return ir_without_arrays(var->type)->is_block ? place_buffer(l, var, GLL_SLOT_UNIFORM_BLOCK)
                                                      : place_loose_uniform(l, var);
    case IR_MODE_STORAGE:
        l->interface->writes_memory |= usage.written;
        if (usage.is_counter)
            return place_counter(l, var);
        return place_buffer(l, var, usage.format ? GLL_SLOT_IMAGE : GLL_SLOT_STORAGE);
    case IR_MODE_SHARED:
        return (ir_home){
            .kind = IR_HOME_SHARED,
            .offset =
                append(l, &l->interface->shared_bytes, var, IR_MAX_SHARED_BYTES, "shared memory"),
        };
    case IR_MODE_INPUT:
    case IR_MODE_SYSTEM: return place_input(l, var);
    case IR_MODE_OUTPUT: return place_per_invocation(l, var, GLL_SLOT_OUTPUT);
    default: return (ir_home){.kind = IR_HOME_PRIVATE};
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

static void write_initializers(layout *l, const ir_shader *shader)
{
    gll_slot *slot = &l->interface->slots.items[l->uniforms_slot];
    char *bytes = util_allocate(l->arena, slot->bytes);
    ir_for_each_stmt (stmt, &shader->body) {
        const ir_value *value =
            stmt->kind == IR_DECLARE ? ir_var_extras(stmt->var)->initializer : NULL;
        if (!value)
            continue;
        ir_home home = l->homes[stmt->var->id];
        initial_bytes initial = {bytes + home.offset, value->bits};
        if (home.kind == IR_HOME_BUFFER && home.slot == index_of(l, slot))
            gll_ir_place_scalars((ir_place){.type = stmt->var->type}, write_initial_scalar,
                                 &initial);
    }
    slot->initial = bytes;
}

const ir_interface *gll_ir_build_interface(ir_shader *shader, util_arena *arena)
{
    ir_survey survey = gll_ir_survey(shader);
    gll_ir_refuse_guessed_layouts(shader, &survey);
    if (survey.needs_rewrite)
        gll_ir_rewrite_resources(shader, &survey);

    /* Only globals have homes, and they are usually among the first variables. */
    uint32_t home_count = 0;
    ir_for_each_stmt (stmt, &shader->body)
        if (stmt->kind == IR_DECLARE)
            home_count = UTIL_MAX(home_count, stmt->var->id + 1);

    ir_interface *interface = UTIL_NEW(arena, ir_interface);
    layout l = {
        shader->job,        arena, &survey, interface, UTIL_NEW_ARRAY(arena, ir_home, home_count),
        .uniforms_slot = -1};
    interface->homes = l.homes;
    interface->home_count = home_count;
    interface->discarded_slot = -1;

    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !gll_ir_has_layout(stmt->var))
            continue;
        ir_home home = l.homes[stmt->var->id] = place_variable(&l, stmt->var);
        if (home.kind == IR_HOME_BUFFER || home.kind == IR_HOME_INVOCATION)
            gll_ir_reflect(interface, stmt->var, home, arena, shader->job);
    }
    gll_ir_choose_group_size(shader, &survey, interface);
    interface->works_together = survey.has_barrier || interface->shared_bytes > 0;
    if (l.has_initializers)
        write_initializers(&l, shader);
    if (survey.discards) {
        gll_slot *slot = add_slot(&l, GLL_SLOT_DISCARDED, "discarded");
        slot->bytes = slot->stride = sizeof(uint32_t);
        slot->is_written = true;
        interface->discarded_slot = (int32_t)index_of(&l, slot);
    }
    return interface;
}
