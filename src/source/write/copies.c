/* In the tree, types mix if their shapes are equal, and a block is a value like any other. In GLSL
 * a struct goes only with its own name, and blocks and the driver's arrays go with nothing. So
 *
 *     shade(scene);          becomes     Scene_1 copy;
 *                                        copy.sun = scene.sun; copy.fog = scene.fog;
 *                                        shade(copy);
 */
#include "source/write/copies.h"

#include "ir/arithmetic.h"
#include "source/write/built_ins.h"
#include "source/write/names.h"
#include "source/write/require.h"
#include "source/write/types.h"

enum { LONGEST_UNROLLED = 8 }; /* as many as gl_ClipDistance has, which takes no varying index */

typedef struct splitter {
    glsl_writer *w;
    ir_builder b;
    const ir_function *function;
    bool may_compare;
    bool has_split;
} splitter;

/* A place among the statements. */
typedef struct cursor {
    ir_block *block;
    ir_stmt *before;
} cursor;

static void emit(cursor at, ir_stmt *stmt)
{
    gll_ir_link(at.block, at.before, stmt);
}

static ir_value *new_local(splitter *s, cursor at, const char *name, const ir_type *type)
{
    ir_var *var = gll_ir_variable(&s->b, name, type, IR_MODE_AUTO);
    emit(at, gll_ir_declare(&s->b, var));
    return ir_load(&s->b, var);
}

/* Whether it has no type that a variable could have. The driver decides the lengths of its own
 * arrays, and of the inputs of tessellation; and a block leaves out its empty structs. */
static bool is_tied(const splitter *s, const ir_value *value)
{
    const ir_var *root = value->type->depth ? ir_root_var(value) : NULL;
    if (value->kind == IR_RECORD_REF && ir_is_empty_struct(value->type))
        return true;
    if (!root || ir_is_private(root) || root->mode == IR_MODE_SHARED)
        return false;
    gll_stage stage = s->b.shader->stage;
    bool is_tessellated = stage == GLL_STAGE_TESS_CONTROL || stage == GLL_STAGE_TESS_EVALUATION;
    if (value->kind == IR_VAR_REF && value->type->base == IR_ARRAY &&
        (glsl_is_drivers(root->name) || (is_tessellated && root->mode == IR_MODE_INPUT)))
        return value->type->length > 0;
    if (value->type->base == IR_ARRAY && gll_glsl_is_built_in(root) &&
        gll_ir_is_per_vertex(s->b.shader, root))
        return value->type->length > 0;
    return ir_without_arrays(value->type)->is_block;
}

static bool serves_as(splitter *s, const ir_value *value, const ir_type *type)
{
    return !is_tied(s, value) && gll_glsl_is_one_type(s->w, value->type, type, s->b.at) &&
           !(ir_is_constant(value) && gll_glsl_is_padded(s->w, type));
}

/* ---- Copying by parts ---- */

/* Makes the indices of a chain leaves that nothing changes, or else the whole value one. */
static ir_value *pin(splitter *s, cursor at, ir_value *value, bool is_index)
{
    if (ir_is_constant(value) || (value->kind == IR_VAR_REF && !is_index))
        return value;
    if (is_index || (value->kind != IR_ARRAY_REF && value->kind != IR_RECORD_REF)) {
        ir_value *local = new_local(s, at, is_index ? "index" : "value", value->type);
        emit(at, gll_ir_assign(&s->b, local, value));
        return local;
    }
    for (unsigned i = 0; i < value->count; i++)
        value->src[i] = pin(s, at, value->src[i], i == 1);
    return value;
}

/* A member or an element; `skipped` counts the components of those before it. */
static ir_value *part_of(splitter *s, ir_value *whole, uint32_t index, uint32_t skipped)
{
    if (ir_is_constant(whole))
        return gll_ir_constant(&s->b, ir_part_type(whole->type, index), whole->bits + skipped);
    return gll_ir_part(&s->b, gll_ir_copy_tree(&s->b, whole), index);
}

static void copy(splitter *s, cursor at, ir_value *target, ir_value *source);

static void copy_in_loop(splitter *s, cursor at, ir_value *target, ir_value *source)
{
    ir_builder *b = &s->b;
    ir_value *i = new_local(s, at, "i", ir_scalar_type(IR_INT));
    ir_stmt *loop = gll_ir_statement(b, IR_LOOP, NULL);
    ir_stmt *test = gll_ir_statement(b, IR_IF, ir_gequal_imm(b, i, target->type->length));
    cursor body = {&loop->blocks[0], NULL};
    gll_ir_link(&test->blocks[0], NULL, gll_ir_statement(b, IR_BREAK, NULL));
    emit(body, test);
    copy(s, body, gll_ir_array_ref(b, target, i), gll_ir_array_ref(b, source, i));
    emit(body, gll_ir_assign(b, i, ir_add_imm(b, i, 1)));
    emit(at, gll_ir_assign(b, i, ir_int(b, 0)));
    emit(at, loop);
}

/* Both are pinned. */
static void copy(splitter *s, cursor at, ir_value *target, ir_value *source)
{
    const ir_type *type = target->type;
    s->has_split = true;
    if (ir_is_empty_struct(type))
        return;
    if (!is_tied(s, target) && serves_as(s, source, type)) {
        emit(at, gll_ir_assign(&s->b, target, source));
        return;
    }
    if (!type->is_concrete)
        gll_glsl_lacks(s->w, s->b.at, "way to copy this block or struct");
    if (type->base == IR_ARRAY && type->length > LONGEST_UNROLLED && !ir_is_constant(source)) {
        copy_in_loop(s, at, target, source);
        return;
    }
    for (uint32_t i = 0, skipped = 0; i < type->length; i++) {
        ir_value *part = part_of(s, target, i, 0);
        copy(s, at, part, part_of(s, source, i, skipped));
        skipped += part->type->components;
    }
}

/* ---- Where whole values are used ---- */

static ir_value *as_type(splitter *s, cursor at, ir_value *value, const ir_type *type)
{
    if (ir_is_constant(value) && value->type != type)
        value = gll_ir_constant(&s->b, type, value->bits);
    if (serves_as(s, value, type))
        return value;
    value = pin(s, at, value, false);
    ir_value *local = new_local(s, at, "copy", type);
    copy(s, at, local, value);
    return local;
}

static bool holds_operands(const ir_value *value)
{
    return value && value->count;
}

static void split_comparisons(splitter *s, cursor at, ir_value *value)
{
    if (!holds_operands(value))
        return;
    for (unsigned i = 0; i < value->count; i++)
        split_comparisons(s, at, value->src[i]);
    if ((!ir_is_op(value, IR_all_equal) && !ir_is_op(value, IR_any_nequal)) ||
        !value->src[0]->type->depth)
        return;
    const ir_type *type = value->src[0]->type;
    if (gll_glsl_is_padded(s->w, type))
        gll_glsl_lacks(s->w, s->b.at, "way to compare structs that need padding");
    for (unsigned i = 0; i < 2; i++)
        value->src[i] = as_type(s, at, value->src[i], type);
}

static void split_assignment(splitter *s, cursor at)
{
    ir_value *target = at.before->src[0], **source = &at.before->src[1];
    if (ir_is_constant(*source))
        *source = gll_ir_constant(&s->b, target->type, (*source)->bits);
    if (!is_tied(s, target) && serves_as(s, *source, target->type))
        return;
    target = pin(s, at, target, false);
    copy(s, at, target, pin(s, at, *source, false));
    gll_ir_unlink(at.block, at.before);
}

/* What a call writes goes through a local, and from there to its place afterwards. */
static void split_call(splitter *s, cursor at)
{
    ir_stmt *call = at.before;
    cursor after = {at.block, call->next};
    for (unsigned n = 1; n <= call->count; n++) {
        unsigned i = n % call->count; /* the result is stored last */
        ir_value *value = call->src[i];
        if (!value || !value->type->depth)
            continue;
        const ir_var *parameter = i ? call->function->parameters.items[i - 1] : NULL;
        const ir_type *type = parameter ? parameter->type : call->function->result_type;
        if (!gll_ir_is_place(call, i)) {
            call->src[i] = as_type(s, at, value, type);
        } else if (!serves_as(s, value, type)) {
            value = pin(s, at, value, false);
            call->src[i] = new_local(s, at, "copy", type);
            if (parameter && parameter->mode == IR_MODE_INOUT)
                copy(s, at, call->src[i], gll_ir_copy_tree(&s->b, value));
            copy(s, after, value, call->src[i]);
        }
    }
}

static void split_block(splitter *s, ir_block *block)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        s->b.at = stmt->at;
        cursor at = {block, stmt};
        for (unsigned i = 0; s->may_compare && i < stmt->count; i++)
            split_comparisons(s, at, stmt->src[i]);
        if (stmt->kind == IR_ASSIGN && stmt->src[0]->type->depth)
            split_assignment(s, at);
        else if (stmt->kind == IR_RETURN && stmt->count && stmt->src[0]->type->depth)
            stmt->src[0] = as_type(s, at, stmt->src[0], s->function->result_type);
        else if (stmt->kind == IR_CALL && !stmt->function->intrinsic)
            split_call(s, at);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            split_block(s, &stmt->blocks[i]);
    }
}

bool gll_glsl_split_copies(glsl_writer *w, const glsl_reach *reach, ir_function *function)
{
    splitter s = {w, {.shader = w->shader}, function, reach->compares_aggregates, false};
    split_block(&s, &function->body);
    return s.has_split;
}
