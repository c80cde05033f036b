/* Makes a variable of each part of a private struct or array whose indices are all constant:
 *
 *     float a[2] = b;      becomes      float a_0 = b[0];  float a_1 = b[1];
 *     x = a[1];                         x = a_1;
 *
 * A run takes off one level, and the driver repeats it. What a call or a return takes whole stays.
 */
#include "glsl/opt/body.h"
#include "glsl/shape/common.h"

/* For the limit on growth: a declaration, an assignment or a comparison of one part. */
enum { NODES_PER_PART = 8 };

typedef struct candidate {
    bool stays_whole;
    ir_var **parts; /* null unless it is split */
} candidate;

typedef struct splitter {
    candidate *variables; /* by id */
    uint32_t count;
    bool splits_globals;
} splitter;

/* ---- Which variables ---- */

static bool has_known_parts(const ir_value *value)
{
    return value->type->is_concrete && !value->type->is_implied && value->kind != IR_TEXTURE;
}

/* Whether the two can be assigned or compared part by part. */
static bool go_by_parts(ir_value *const *pair)
{
    return has_known_parts(pair[0]) && has_known_parts(pair[1]);
}

static void keep_whole(splitter *s, ir_value *const *operands, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (operands[i] && operands[i]->kind == IR_VAR_REF)
            s->variables[operands[i]->var->id].stays_whole = true;
}

static void judge_value(ir_iter *it, ir_value *value)
{
    bool names_part = value->kind == IR_RECORD_REF ||
                      (value->kind == IR_ARRAY_REF && ir_is_constant(value->src[1]));
    if (!names_part && !(shape_compares_wholes(value) && go_by_parts(value->src)))
        keep_whole(it->context, value->src, value->count);
}

/* A member that a Mesa dump never defines can be indexed, if it is known to be an array. */
static bool copies_unknown_array(ir_value *const *pair)
{
    return (pair[0]->type->base == IR_ARRAY && pair[1]->type->base == IR_UNKNOWN) ||
           (pair[1]->type->base == IR_ARRAY && pair[0]->type->base == IR_UNKNOWN);
}

static void judge_statement(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind != IR_ASSIGN || !(go_by_parts(stmt->src) || copies_unknown_array(stmt->src)))
        keep_whole(it->context, stmt->src, stmt->count);
}

/* ---- Declarations ---- */

static ir_var *new_part(ir_builder *b, const ir_var *whole, uint32_t index)
{
    const ir_type *type = whole->type;
    util_arena *arena = b->shader->arena;
    const ir_member *member = type->base == IR_STRUCT ? &type->members[index] : NULL;
    const char *name = member ? gll_arena_format(arena, "%.200s_%.200s", whole->name, member->name)
                              : gll_arena_format(arena, "%.200s_%u", whole->name, index);
    ir_var *part = gll_ir_variable(b, name, member ? member->type : type->element, whole->mode);
    part->qualifiers = whole->qualifiers;
    part->numbered = whole->numbered;
    ir_value *initializer = ir_var_extras(whole)->initializer;
    if (initializer)
        gll_ir_edit_extras(b->shader, part)->initializer = gll_split_part(b, initializer, index);
    return part;
}

static void split_declaration(ir_iter *it, ir_stmt *stmt)
{
    splitter *s = it->context;
    ir_builder *b = &it->builder;
    const ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
    if (!var || !ir_is_private(var) || ir_is_numeric(var->type) || !var->type->is_concrete ||
        var->type->is_implied || s->variables[var->id].stays_whole ||
        (!it->function && !s->splits_globals && var->mode != IR_MODE_TEMPORARY))
        return;

    uint32_t count = var->type->length;
    gll_shape_grow(b, (uint64_t)count * NODES_PER_PART, "splitting", var);
    ir_var **parts = UTIL_NEW_ARRAY(b->shader->job->scratch, ir_var *, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = new_part(b, var, i);
        gll_ir_insert_before(it, gll_ir_declare(b, parts[i]));
    }
    gll_ir_remove(it);
    s->variables[var->id].parts = parts;
}

/* ---- Uses ---- */

static ir_var **parts_of(const splitter *s, const ir_value *value)
{
    bool is_old = value->kind == IR_VAR_REF && value->var->id < s->count;
    return is_old ? s->variables[value->var->id].parts : NULL;
}

/* Whether one of the two is split. If so, the nodes that their parts will take are counted. */
static bool needs_parts(ir_iter *it, ir_value *const *pair)
{
    const ir_value *split = pair[parts_of(it->context, pair[0]) ? 0 : 1];
    if (!parts_of(it->context, split))
        return false;
    uint64_t each = NODES_PER_PART + 2u * UTIL_MAX(pair[0]->height, pair[1]->height);
    gll_shape_grow(&it->builder, split->type->length * each, "splitting", split->var);
    return true;
}

static void expand_comparison(ir_iter *it, ir_value *value)
{
    if (shape_compares_wholes(value) && needs_parts(it, value->src))
        gll_ir_replace(it, gll_shape_compare_parts(&it->builder, value));
}

static void expand_assignment(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind != IR_ASSIGN || !needs_parts(it, stmt->src))
        return;
    ir_builder *b = &it->builder;
    ir_value *to = stmt->src[0], *from = stmt->src[1];
    gll_pin_indices(b, &it->inserted, to, PIN_COMPUTED);
    gll_pin_indices(b, &it->inserted, from, PIN_COMPUTED);
    for (uint32_t i = 0; i < UTIL_MAX(to->type->length, from->type->length); i++)
        gll_ir_insert_before(
            it, gll_ir_assign(b, gll_split_part(b, to, i), gll_split_part(b, from, i)));
    gll_ir_remove(it);
}

/* Out of range, a zeroed temporary gives the read and takes the write. */
static void name_part(ir_iter *it, ir_value *value)
{
    ir_var **parts = split_is_part(value) ? parts_of(it->context, value->src[0]) : NULL;
    if (!parts)
        return;
    ir_builder *b = &it->builder;
    uint64_t index = value->kind == IR_RECORD_REF ? value->member : value->src[1]->bits[0];
    if (index < value->src[0]->type->length)
        gll_ir_replace(it, ir_load(b, parts[index]));
    else
        gll_ir_replace(
            it, gll_pin_value(b, &it->inserted, "outside", gll_ir_constant(b, value->type, NULL)));
}

static bool run(ir_shader *shader)
{
    splitter s = {
        .variables = UTIL_NEW_ARRAY(shader->job->scratch, candidate, shader->var_count),
        .count = shader->var_count,
        .splits_globals = opt_main_of_whole_program(shader),
    };
    gll_ir_iterate(shader, &(ir_visitor){judge_value, judge_statement, &s});
    if (!gll_ir_iterate(shader, &(ir_visitor){NULL, split_declaration, &s}))
        return false;
    gll_ir_iterate(shader, &(ir_visitor){expand_comparison, expand_assignment, &s});
    gll_ir_iterate(shader, &(ir_visitor){name_part, NULL, &s});
    return true;
}

const lower_pass gll_pass_split = {
    .name = "split",
    .summary = "private structs and arrays whose indices are all constant",
    .accuracy = GLL_TIDYING,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
