/* Keeps small local variables in values for the length of a block. Code that reuses a variable then
 * shows which of its operations really depend on each other:
 *
 *     t.x = a * b;  u = t;              x0, y0 = t;  x1 = a * b;  x2 = c * d;
 *     t.x = c * d;           becomes    t = (x2, y0);  u = (x1, y0);
 */
#include "spirv/patch/sharing.h"

enum { MOST_SCALARS = 64, DEEPEST_TYPE = 8 };

typedef struct local {
    uint32_t id, type;
    bool escapes;      /* something but loads and stores at constant indices uses it */
    bool is_open;      /* `scalars` holds its value */
    bool is_written;   /* since it was opened */
    uint32_t *scalars; /* ids */
} local;

/* What is known of an id. */
typedef struct local_item {
    local *variable;  /* of a pointer */
    uint32_t pointee; /* its type */
    uint8_t first;    /* the variable's scalar at which it points */
    uint8_t size;     /* of a type, in scalars; 0 if it is too large or holds anything else */
    uint8_t height;   /* of a type, in levels */
    bool is_measured;
} local_item;

struct patch_locals {
    patcher *p;
    const patch_listing *listing;
    local_item *items;
    UTIL_ARRAY(local *) open;
};

/* ---- Types ---- */

/* 0 for all but a composite of a fixed length. */
static uint32_t part_count(const patch_locals *l, const uint32_t *type)
{
    switch (spirv_op(type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return type[3];
    case SpvOpTypeStruct: return spirv_length(type) - 2;
    case SpvOpTypeArray: {
        const uint32_t *length = patch_listed(l->listing, type[3], SpvOpConstant);
        return length ? length[3] : 0;
    }
    default: return 0;
    }
}

static uint32_t part_type(const uint32_t *type, uint32_t index)
{
    return type[spirv_op(type) == SpvOpTypeStruct ? 2 + index : 2];
}

static uint32_t measure(patch_locals *l, uint32_t id, unsigned depth)
{
    const uint32_t *type = l->listing->definitions[id];
    local_item *item = &l->items[id];
    if (!type || item->is_measured || depth > DEEPEST_TYPE)
        return item->size;
    item->is_measured = true;
    SpvOp op = spirv_op(type);
    uint32_t size = op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat;
    for (uint32_t i = 0; i < part_count(l, type); i++) {
        uint32_t part = measure(l, part_type(type, i), depth + 1);
        size += part;
        item->height = UTIL_MAX(item->height, l->items[part_type(type, i)].height + 1);
        if (part == 0 || size > MOST_SCALARS || item->height > DEEPEST_TYPE)
            return 0;
    }
    return item->size = (uint8_t)size;
}

/* ---- Finding the variables ---- */

static void note_variable(patch_locals *l, const uint32_t *instruction)
{
    const uint32_t *pointer = patch_listed(l->listing, instruction[1], SpvOpTypePointer);
    if (!pointer || !measure(l, pointer[3], 0))
        return;
    local *variable = UTIL_NEW(l->p->arena, local);
    *variable = (local){.id = instruction[2], .type = pointer[3]};
    l->items[variable->id] = (local_item){.variable = variable, .pointee = variable->type};
}

static void note_chain(patch_locals *l, const uint32_t *chain)
{
    local_item item = l->items[chain[3]];
    for (uint32_t word = 4; item.variable && word < spirv_length(chain); word++) {
        const uint32_t *type = l->listing->definitions[item.pointee];
        const uint32_t *index = patch_listed(l->listing, chain[word], SpvOpConstant);
        if (!index || index[3] >= part_count(l, type)) {
            item.variable->escapes = true;
            return;
        }
        for (uint32_t i = 0; i < index[3]; i++)
            item.first += l->items[part_type(type, i)].size;
        item.pointee = part_type(type, index[3]);
    }
    if (item.variable)
        l->items[chain[2]] = item;
}

static bool is_plain_chain(const uint32_t *instruction)
{
    return spirv_op(instruction) == SpvOpAccessChain ||
           spirv_op(instruction) == SpvOpInBoundsAccessChain;
}

/* The word with the pointer of a chain, or of a load or a store with no memory operands; or 0. */
static uint32_t pointer_word(const uint32_t *instruction)
{
    if (spirv_op(instruction) == SpvOpStore)
        return spirv_length(instruction) == 3;
    bool is_load = spirv_op(instruction) == SpvOpLoad && spirv_length(instruction) == 4;
    return is_load || is_plain_chain(instruction) ? 3 : 0;
}

static void note_escapes(patch_locals *l, const uint32_t *instruction)
{
    for (uint32_t word = 1; word < spirv_length(instruction); word++) {
        uint32_t id = instruction[word];
        if (id < l->listing->bound && l->items[id].variable && word != pointer_word(instruction) &&
            patch_may_be_id(instruction, word))
            l->items[id].variable->escapes = true;
    }
}

patch_locals *gll_patch_find_locals(patcher *p, const patch_listing *listing)
{
    patch_locals *l = UTIL_NEW(p->arena, patch_locals);
    *l = (patch_locals){p, listing, .items = UTIL_NEW_ARRAY(p->arena, local_item, listing->bound)};
    for (const uint32_t *at = listing->code; at < listing->end; at = spirv_next(at)) {
        if (spirv_op(at) == SpvOpVariable)
            note_variable(l, at);
        else if (is_plain_chain(at))
            note_chain(l, at);
    }
    for (const uint32_t *at = listing->code; at < listing->end; at = spirv_next(at)) {
        bool is_debug = spirv_op(at) == SpvOpExtInst && at[3] == p->module->debug_set;
        if (!is_debug)
            note_escapes(l, at);
    }
    return l;
}

/* ---- Rewriting ---- */

static void split(patch_locals *l, uint32_t type_id, uint32_t value, uint32_t *scalars)
{
    const uint32_t *type = l->listing->definitions[type_id];
    *scalars = value;
    for (uint32_t i = 0; i < part_count(l, type); i++) {
        uint32_t part = part_type(type, i);
        split(l, part, EMIT_VALUE(l->p->out, SpvOpCompositeExtract, part, value, i), scalars);
        scalars += l->items[part].size;
    }
}

static uint32_t join(patch_locals *l, uint32_t type_id, const uint32_t *scalars)
{
    const uint32_t *type = l->listing->definitions[type_id];
    uint32_t parts[MOST_SCALARS], count = part_count(l, type);
    if (count == 0)
        return *scalars;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = join(l, part_type(type, i), scalars);
        scalars += l->items[part_type(type, i)].size;
    }
    return gll_emit_value(l->p->out, SpvOpCompositeConstruct, type_id, count, parts);
}

static void open_variable(patch_locals *l, local *variable, bool is_overwritten)
{
    if (!variable->scalars)
        variable->scalars = UTIL_NEW_ARRAY(l->p->arena, uint32_t, l->items[variable->type].size);
    if (!is_overwritten)
        split(l, variable->type, EMIT_VALUE(l->p->out, SpvOpLoad, variable->type, variable->id),
              variable->scalars);
    variable->is_open = true;
    util_push(l->p->arena, &l->open, variable);
}

static void access(patch_locals *l, const uint32_t *instruction, const local_item *pointer)
{
    local *variable = pointer->variable;
    bool stores = spirv_op(instruction) == SpvOpStore;
    if (!variable->is_open)
        open_variable(l, variable, stores && pointer->pointee == variable->type);
    variable->is_written |= stores;
    uint32_t *scalars = variable->scalars + pointer->first;
    if (stores)
        split(l, pointer->pointee, instruction[2], scalars);
    else
        EMIT(&l->p->out->code, SpvOpCopyObject, instruction[1], instruction[2],
             join(l, pointer->pointee, scalars));
}

void gll_patch_bypass_locals(patch_locals *l, const uint32_t *first, const uint32_t *end)
{
    spirv_stream *code = &l->p->out->code;
    for (const uint32_t *at = first; at < end; at = spirv_next(at)) {
        uint32_t word = is_plain_chain(at) ? 0 : pointer_word(at);
        const local_item *pointer = word ? &l->items[at[word]] : NULL;
        if (pointer && pointer->variable && !pointer->variable->escapes)
            access(l, at, pointer);
        else
            gll_emit_copy(code, at);
    }
    while (l->open.count > 0) {
        local *variable = util_pop(&l->open);
        if (variable->is_written)
            EMIT(code, SpvOpStore, variable->id, join(l, variable->type, variable->scalars));
        variable->is_open = variable->is_written = false;
    }
}
