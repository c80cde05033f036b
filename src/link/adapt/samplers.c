/* OpenGL has no lone textures or samplers. Each pair that is used becomes a combined sampler: a
 * uniform if both are, and else a parameter, which the callers fill with a pair of their own.
 *
 *     vec4 f(texture2D t) { return texture(sampler2D(t, linear), p); }      f(atlas)
 * becomes
 *     vec4 f(sampler2D t) { return texture(t, p); }                         f(atlas)
 *
 * where `atlas` is now the pair of that texture and `linear`. If either is an array, so is the
 * pair: the texture's indices come first. */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"
#include "util/map.h"

/* Each is a chain of array_refs. A texture that is only fetched from has no sampler. */
typedef struct halves {
    ir_value *texture;
    ir_value *sampler;
} halves;

typedef struct pair {
    ir_var *texture;
    ir_var *sampler;
    ir_var *combined;
} pair;

typedef struct function_record {
    ir_function *rewritten;         /* itself if its parameters stay; null until it is visited */
    UTIL_ARRAY(const pair *) pairs; /* its new parameters, which follow those that stay */
} function_record;

typedef struct var_record {
    halves held;       /* by an opaque local */
    uint32_t argument; /* of a parameter: its index among a call's operands */
    const pair *plain; /* of a texture: a pair of it with a single sampler, not a shadow if any */
} var_record;

typedef struct combiner {
    link_stage *stage;
    util_arena *arena;
    util_map *shared; /* the program's combined items, by their halves */
    util_map pairs;
    function_record *functions; /* by id, as are the variables */
    var_record *vars;
} combiner;

typedef struct pair_key {
    const void *texture;
    const void *sampler;
    uintptr_t detail;
} pair_key;

static void **entry_of(const combiner *c, util_map *map, pair_key key)
{
    return gll_map_copied_entry(c->arena, map, &key, sizeof key);
}

static bool is_half(const ir_type *type)
{
    type = ir_without_arrays(type);
    return ir_is_opaque(type, GLL_OPAQUE_TEXTURE) || ir_is_opaque(type, GLL_OPAQUE_SAMPLER);
}

static bool is_holder(const ir_var *var)
{
    return (var->mode == IR_MODE_AUTO || var->mode == IR_MODE_TEMPORARY) &&
           (is_half(var->type) || ir_is_texture(ir_without_arrays(var->type)));
}

__attribute__((noreturn)) static void refuse(const combiner *c, const ir_builder *b,
                                             const ir_value *value, const char *what)
{
    const ir_var *var = ir_root_var(value);
    gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at,
             "'%s': %s has no textures or samplers %s", var ? var->name : value->type->name,
             c->stage->program->language.name, what);
}

/* ---- Pairs ---- */

static const link_item *first_of(const link_item *item)
{
    return item && item->peer ? item->peer : item;
}

/* A texture's first pair in the program takes its name, and the others add their sampler's. */
static void declare_uniform(combiner *c, const pair *p)
{
    link_item *texture = link_item_of(c->stage, p->texture);
    const link_item *sampler = link_item_of(c->stage, p->sampler);
    ir_var *var = p->combined;
    var->mode = IR_MODE_UNIFORM;
    var->at = p->texture->at;
    link_item *item = gll_link_add_item(c->stage, var, LINK_MADE, texture);
    item->was = texture->was;
    item->texture = texture;
    item->sampler = sampler;
    if (sampler && p->sampler->type->base == IR_ARRAY)
        gll_link_note(item, "has an element for each sampler%s",
                      p->texture->type->base == IR_ARRAY ? " of each texture in turn" : "");
    link_set_layout(item, IR_LAYOUT_SET, link_layout(p->texture, IR_LAYOUT_SET));
    link_set_layout(item, IR_LAYOUT_BINDING, link_layout(p->texture, IR_LAYOUT_BINDING));

    uintptr_t is_shadow = ir_without_arrays(var->type)->opaque.is_shadow;
    void **same =
        entry_of(c, c->shared, (pair_key){first_of(texture), first_of(sampler), is_shadow});
    item->peer = *same;
    *same = *same ? *same : item;
    void **is_named = entry_of(c, c->shared, (pair_key){.sampler = first_of(texture)});
    if (*is_named)
        var->name = gll_arena_format(c->stage->shader->arena, "%s_%s", p->texture->name,
                                     sampler ? p->sampler->name : "texels");
    *is_named = item;
}

static bool compares(const ir_type *combined)
{
    return ir_without_arrays(combined)->opaque.is_shadow;
}

static const pair *pair_of(combiner *c, ir_iter *it, ir_var *texture, ir_var *sampler,
                           bool is_shadow)
{
    bool is_local = ir_is_private(texture) || (sampler && ir_is_private(sampler));
    void **entry = entry_of(c, &c->pairs, (pair_key){texture, sampler, is_shadow});
    if (*entry)
        return *entry;

    ir_builder *b = &it->builder;
    ir_opaque opaque = ir_without_arrays(texture->type)->opaque;
    opaque.kind = GLL_OPAQUE_COMBINED;
    opaque.is_shadow = is_shadow;
    const ir_type *type = gll_ir_opaque_type(b->shader, b->at, opaque);
    if (sampler)
        type = gll_link_arrays_like(b, type, sampler->type);
    type = gll_link_arrays_like(b, type, texture->type);

    pair *p = *entry = UTIL_NEW(c->arena, pair);
    *p = (pair){texture, sampler, gll_ir_variable(b, texture->name, type, IR_MODE_IN)};
    p->combined->qualifiers = texture->qualifiers & (IR_HIGHP | IR_MEDIUMP | IR_LOWP);
    if (is_local)
        util_push(c->arena, &c->functions[it->function->id].pairs, p);
    else
        declare_uniform(c, p);
    const pair **plain = &c->vars[texture->id].plain;
    if (!is_local && (!sampler || sampler->type->base != IR_ARRAY) && (!*plain || !is_shadow))
        *plain = p;
    return p;
}

/* What a value stands for, through the locals that hold it. */
static halves resolve(combiner *c, ir_builder *b, ir_value *value)
{
    const ir_var *var = gll_link_indexed_var(value);
    if (!var && is_half(value->type))
        refuse(c, b, value, "in structs");
    if (!var || !is_holder(var))
        return (halves){value, NULL};
    halves held = c->vars[var->id].held;
    if (!held.texture)
        refuse(c, b, value, "in variables");
    held.texture = gll_link_index_like(b, held.texture, value);
    return held;
}

static ir_value *combine(combiner *c, ir_iter *it, halves h, bool is_shadow)
{
    ir_builder *b = &it->builder;
    ir_var *texture = gll_link_indexed_var(h.texture);
    if (!texture || (!h.sampler && !is_half(texture->type)))
        return h.texture;
    if (h.sampler && h.sampler->kind == IR_ARRAY_REF && h.texture->type->base == IR_ARRAY)
        refuse(c, b, h.sampler, "that are an element for a whole array of textures");

    ir_var *sampler = h.sampler ? gll_link_indexed_var(h.sampler) : NULL;
    const pair *p = c->vars[texture->id].plain;
    if (sampler || !p || compares(p->combined->type) != is_shadow)
        p = pair_of(c, it, texture, sampler, is_shadow);
    ir_value *element = gll_link_index_like(b, ir_load(b, p->combined), h.texture);
    return h.sampler ? gll_link_index_like(b, element, h.sampler) : element;
}

/* ---- Code ---- */

static void replace_operand(ir_iter *it, const ir_value *value, ir_value *operand)
{
    ir_value *lookup = gll_ir_copy_node(&it->builder, value);
    lookup->src[IR_TEXTURE_SAMPLER] = operand;
    ir_measure_height(lookup);
    gll_ir_replace(it, lookup);
}

/* DXC does not say which samplers compare, so the operation does. */
static void combine_operand(ir_iter *it, ir_value *value)
{
    if (value->kind != IR_TEXTURE)
        return;
    combiner *c = it->context;
    ir_value *operand = value->src[IR_TEXTURE_SAMPLER];
    halves h = resolve(c, &it->builder, operand);
    const ir_var *texture = gll_link_indexed_var(h.texture);
    bool can_wait = !h.sampler && texture && !ir_is_private(texture);
    ir_value *combined =
        can_wait ? h.texture : combine(c, it, h, value->src[IR_TEXTURE_COMPARATOR]);
    if (combined != operand)
        replace_operand(it, value, combined);
}

/* A fetch or a query needs no sampler, so it waits until it can borrow one. */
static void borrow_sampler(ir_iter *it, ir_value *value)
{
    if (value->kind != IR_TEXTURE || !is_half(value->src[IR_TEXTURE_SAMPLER]->type))
        return;
    combiner *c = it->context;
    ir_value *texture = value->src[IR_TEXTURE_SAMPLER];
    const pair *plain = c->vars[ir_root_var(texture)->id].plain;
    bool is_shadow =
        plain && compares(plain->combined->type) && value->texture_op != IR_TEXTURE_TXF;
    replace_operand(it, value, combine(c, it, (halves){texture, NULL}, is_shadow));
}

/* The same element, whatever becomes of its indices' variables. */
static ir_value *freeze(ir_iter *it, ir_value *chain)
{
    if (!chain || chain->kind != IR_ARRAY_REF)
        return chain;
    ir_builder *b = &it->builder;
    ir_value *array = freeze(it, chain->src[0]), *index = chain->src[1];
    if (!ir_is_constant(index)) {
        ir_var *kept = gll_ir_temporary(b, "index", index->type);
        gll_ir_insert_before(it, ir_assign(b, kept, index));
        index = ir_load(b, kept);
    }
    return gll_ir_array_ref(b, array, index);
}

static void hold(combiner *c, ir_iter *it, const ir_value *target, halves h)
{
    gll_ir_remove(it);
    if (!target)
        return;
    if (target->kind != IR_VAR_REF || !is_holder(target->var) ||
        c->vars[target->var->id].held.texture)
        refuse(c, &it->builder, target, "in variables");
    h.texture = freeze(it, h.texture);
    h.sampler = freeze(it, h.sampler);
    c->vars[target->var->id].held = h;
}

static const function_record *rewrite_function(combiner *c, ir_function *function);

/* What the caller has for a variable that the callee knows. */
static ir_value *callers_half(combiner *c, ir_builder *b, const ir_stmt *call, ir_var *var)
{
    if (!var || !ir_is_private(var))
        return var ? ir_load(b, var) : NULL;
    return resolve(c, b, call->src[c->vars[var->id].argument]).texture;
}

static void rewrite_call(combiner *c, ir_iter *it, const ir_stmt *call)
{
    ir_builder *b = &it->builder;
    const function_record *callee = rewrite_function(c, call->function);
    ir_value **arguments = UTIL_NEW_ARRAY(c->arena, ir_value *, call->count + callee->pairs.count);
    unsigned count = 0;
    for (unsigned i = 1; i < call->count; i++) {
        const ir_type *type = call->function->parameters.items[i - 1]->type;
        ir_value *argument = call->src[i];
        if (is_half(type))
            continue;
        if (ir_is_texture(ir_without_arrays(type)))
            argument = combine(c, it, resolve(c, b, argument), compares(type));
        arguments[count++] = argument;
    }
    util_for_each (p, &callee->pairs) {
        halves h = {callers_half(c, b, call, (*p)->texture),
                    callers_half(c, b, call, (*p)->sampler)};
        arguments[count++] = combine(c, it, h, compares((*p)->combined->type));
    }
    gll_ir_insert_before(it, gll_ir_call(b, callee->rewritten, call->src[0], count, arguments));
    gll_ir_remove(it);
}

static void rewrite_stmt(ir_iter *it, ir_stmt *stmt)
{
    combiner *c = it->context;
    ir_builder *b = &it->builder;
    if (stmt->kind == IR_DECLARE && is_holder(stmt->var)) {
        gll_ir_remove(it);
    } else if (stmt->kind == IR_ASSIGN && is_holder(ir_root_var(stmt->src[0]))) {
        hold(c, it, stmt->src[0], resolve(c, b, stmt->src[1]));
    } else if (stmt->kind == IR_CALL && !stmt->function->intrinsic) {
        rewrite_call(c, it, stmt);
    } else if (stmt->kind == IR_CALL && stmt->function->intrinsic == IR_INTRINSIC_combine_sampler) {
        ir_value *texture = resolve(c, b, stmt->src[1]).texture;
        hold(c, it, stmt->src[0], (halves){texture, resolve(c, b, stmt->src[2]).texture});
    }
}

/* Calls that are yet to be visited need the old signature, so a changed one is a new function. */
static const function_record *rewrite_function(combiner *c, ir_function *function)
{
    function_record *record = &c->functions[function->id];
    if (record->rewritten)
        return record;
    record->rewritten = function;
    bool takes_halves = false;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        c->vars[function->parameters.items[i]->id].argument = i + 1;
        takes_halves |= is_half(function->parameters.items[i]->type);
    }
    ir_shader *shader = c->stage->shader;
    gll_ir_iterate_function(shader, function, &(ir_visitor){combine_operand, rewrite_stmt, c});
    if (!takes_halves)
        return record;

    ir_builder b = {.shader = shader, .at = function->at};
    record->rewritten = gll_ir_function(&b, function->name, function->result_type);
    record->rewritten->body = function->body;
    util_for_each (parameter, &function->parameters) {
        if (!is_half((*parameter)->type))
            gll_ir_attach_parameter(&b, record->rewritten, *parameter);
    }
    util_for_each (p, &record->pairs)
        gll_ir_attach_parameter(&b, record->rewritten, (*p)->combined);
    return record;
}

static void combine_in_stage(link_stage *stage, util_map *shared)
{
    ir_shader *shader = stage->shader;
    combiner c = {.stage = stage, .arena = stage->program->arena, .shared = shared};
    c.functions = UTIL_NEW_ARRAY(c.arena, function_record, shader->function_count);
    c.vars = UTIL_NEW_ARRAY(c.arena, var_record, shader->var_count);
    stage->program->job->source = stage->source;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            stmt->function = rewrite_function(&c, stmt->function)->rewritten;
    }
    gll_ir_iterate(shader, &(ir_visitor){.value = borrow_sampler, .context = &c});
    link_for_each_item (item, stage) {
        if (is_half(item->var->type))
            gll_link_remove(item);
    }
}

void gll_link_combine_samplers(link_program *program)
{
    util_map shared = {0};
    link_for_each_stage (stage, program) {
        bool has_halves = false;
        link_for_each_item (item, stage)
            has_halves |= is_half(item->var->type);
        if (has_halves)
            combine_in_stage(stage, &shared);
    }
}
