/* Tries each value of a varying index into a vector, a matrix or a private array. Out of range none
 * fits, so a read gives zero and a write is dropped.
 *
 *     x = a[i];       becomes      t = 0;  t = i == 0 ? a[0] : t;  t = i == 1 ? a[1] : t;  x = t;
 *     a[i] = x;                    a[0] = i == 0 ? x : a[0];  a[1] = i == 1 ? x : a[1];
 *     buffer.v[i] = x;             if (i == 0) buffer.v[0] = x;  if (i == 1) buffer.v[1] = x;
 *
 * What other invocations share is touched only where the index points.
 */
#include "glsl/shape/common.h"
#include "ir/simplify.h"
#include "ir/typecheck.h"

/* For the limit on growth, beside the statement's own: its condition, and a select or an `if`. */
enum { NODES_PER_CHOICE = 8 };

/* ---- Which indices ---- */

/* An array of samplers or of a struct with them is the uniform itself, even as a parameter. */
static bool has_varying_index(const ir_value *value)
{
    if (value->kind != IR_ARRAY_REF || ir_is_constant(value->src[1]))
        return false;
    const ir_type *type = value->src[0]->type;
    const ir_var *var = ir_root_var(value);
    return ir_is_numeric(type) || (type->is_concrete && (!var || ir_is_private(var)));
}

/* An interpolation needs the input itself, and no copy, so it is chosen together with that. */
static bool interpolates(const ir_value *value)
{
    return value->kind == IR_EXPRESSION && gll_ir_ops[value->op].signature == IR_SIG_INTERPOLATE;
}

static bool selects_from_first(const ir_value *value)
{
    return split_is_part(value) || value->kind == IR_SWIZZLE || interpolates(value);
}

/* The link to the varying index in a reference that lies nearest to its root, or null. */
static ir_value **find_index(ir_value **link)
{
    ir_value **found = NULL;
    for (; *link && selects_from_first(*link); link = &(*link)->src[0])
        found = has_varying_index(*link) ? link : found;
    return found;
}

static ir_value **find_root(ir_value **link)
{
    while (selects_from_first(*link))
        link = &(*link)->src[0];
    return link;
}

/* ---- One statement, once for each value of its indices ---- */

typedef struct choice {
    ir_iter *it;
    ir_stmt *stmt;
    ir_value **reference; /* in the statement */
    bool is_select;
} choice;

static ir_value *fold_part(void *builder, const ir_value *value)
{
    bool is_constant = value->kind == IR_RECORD_REF ||
                       (value->kind == IR_ARRAY_REF && ir_is_constant(value->src[1]));
    ir_value *whole = !is_constant                    ? NULL
                      : ir_is_constant(value->src[0]) ? value->src[0]
                                                      : fold_part(builder, value->src[0]);
    if (!whole || !whole->type->is_concrete)
        return NULL;
    uint64_t index = value->kind == IR_RECORD_REF ? value->member : value->src[1]->bits[0];
    return index < shape_part_count(whole->type) ? gll_split_part(builder, whole, (uint32_t)index)
                                                 : gll_ir_constant(builder, value->type, NULL);
}

static void insert_copy(const choice *c, ir_value *condition)
{
    ir_builder *b = &c->it->builder;
    code_copier copier = {.b = b, .replace = fold_part, .context = b};
    ir_block *to = &c->it->inserted;
    if (!c->is_select) {
        gll_ir_insert_before(c->it, gll_ir_statement(b, IR_IF, condition));
        to = &to->last->blocks[0];
    }
    gll_copy_statement(&copier, to, c->stmt);
    if (c->is_select)
        gll_shape_make_conditional(b, to->last, condition);
}

static uint32_t choice_count(const ir_value *ref)
{
    uint64_t largest = ir_largest(ref->src[1]->type->base);
    return (uint32_t)UTIL_MIN(gll_ir_element_count(ref->src[0]->type), largest + 1);
}

static void insert_choices(const choice *c, ir_value *condition)
{
    ir_value **link = find_index(c->reference);
    if (!link) {
        insert_copy(c, condition);
        return;
    }
    ir_builder *b = &c->it->builder;
    ir_value *ref = *link, *index = ref->src[1];
    for (uint32_t i = 0, count = choice_count(ref); i < count; i++) {
        ir_value *fits = ir_equal_imm(b, index, i);
        ref->src[1] = ir_int(b, (int32_t)i);
        insert_choices(c, condition ? ir_logic_and(b, condition, fits) : fits);
    }
    ref->src[1] = index;
}

/* Moves a computation or a read of memory into a temporary, so that the choices share it. */
static void pin(ir_iter *it, ir_value **link, const char *name)
{
    ir_value *value = *link;
    if (!value->count && (value->kind != IR_VAR_REF || !ir_is_memory(value->var)))
        return;
    ir_builder *b = &it->builder;
    const ir_type *type = value->type->base == IR_UNKNOWN ? ir_scalar_type(IR_INT) : value->type;
    ir_var *temporary = ir_temporary_for(b, name, type, it->stmt);
    gll_ir_insert_before(it, ir_assign(b, temporary, value));
    *link = ir_load(b, temporary);
}

/* `stmt` is an assignment or an atomic that is not inserted itself. Its operand `which` has the
 * indices, and the others are pinned. */
static void choose(ir_iter *it, ir_stmt *stmt, unsigned which)
{
    ir_builder *b = &it->builder;
    ir_value **root = find_root(&stmt->src[which]);
    const ir_var *var = ir_root_var(*root);
    if (!var)
        pin(it, root, "indexed");

    uint64_t choices = 1;
    for (ir_value *part = stmt->src[which]; part != *root; part = part->src[0]) {
        if (part->count > 1)
            pin(it, &part->src[1], "index");
        choices *= has_varying_index(part) ? choice_count(part) : 1;
    }
    gll_shape_grow(b, choices * (2 * gll_statement_size(stmt) + NODES_PER_CHOICE),
                   var ? "trying each index of" : "trying each value of this index", var);

    bool is_select = stmt->kind == IR_ASSIGN && ir_is_scalar_or_vector(stmt->src[0]->type) &&
                     (!var || gll_shape_is_own(b->shader, var));
    insert_choices(&(choice){it, stmt, &stmt->src[which], is_select}, NULL);
}

/* ---- Reads ---- */

static ir_value *zeroed(ir_iter *it, const char *name, const ir_type *type)
{
    ir_builder *b = &it->builder;
    return gll_pin_value(b, &it->inserted, name, gll_ir_constant(b, type, NULL));
}

static void lower_read(ir_iter *it, ir_value **link);

static void lower_operands(ir_iter *it, ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++) {
        ir_value **link = &value->src[i];
        if (i > 0 || !selects_from_first(value) || !selects_from_first(*link))
            lower_read(it, link);
        else
            lower_operands(it, *link);
    }
    if (value->count)
        ir_measure_height(value);
}

/* A reference is chosen as a whole, so that only the part that it names is copied. */
static void lower_read(ir_iter *it, ir_value **link)
{
    if (!*link)
        return;
    lower_operands(it, *link);
    if (!find_index(link))
        return;
    ir_value *chosen = zeroed(it, "chosen", (*link)->type);
    choose(it, gll_ir_assign(&it->builder, chosen, *link), 1);
    *link = chosen;
}

/* ---- Statements ---- */

static void lower_vector_operation(ir_iter *it, ir_value *value)
{
    if (ir_is_op(value, IR_vector_insert) && !ir_is_constant(value->src[2]))
        gll_ir_replace(it, gll_shape_insert_by_select(&it->builder, value));
    if (!ir_is_op(value, IR_vector_extract) || ir_is_constant(value->src[1]))
        return;
    ir_builder *b = &it->builder;
    gll_ir_settle_operands(b, value);
    ir_value *vector = value->src[0];
    gll_ir_replace(it, ir_is_scalar(vector->type) ? ir_select(b, ir_equal_imm(b, value->src[1], 0),
                                                              vector, ir_imm(b, vector, 0))
                                                  : gll_ir_array_ref(b, vector, value->src[1]));
}

/* Where its index is out of range, an atomic gives zero. */
static void lower_atomic(ir_iter *it, ir_stmt *call)
{
    ir_builder *b = &it->builder;
    ir_value *target = call->src[0];
    if (target) {
        gll_pin_indices(b, &it->inserted, target, PIN_COMPUTED);
        call->src[0] = zeroed(it, "old", target->type);
    }
    for (unsigned i = 2; i < call->count; i++)
        pin(it, &call->src[i], "operand");
    choose(it, call, 1);
    if (target)
        gll_ir_insert_before(it, gll_ir_assign(b, target, call->src[0]));
}

static void lower_statement(ir_iter *it, ir_stmt *stmt)
{
    for (unsigned i = 0; i < stmt->count; i++) {
        if (stmt->src[i] && gll_ir_is_place(stmt, i))
            lower_operands(it, stmt->src[i]);
        else
            lower_read(it, &stmt->src[i]);
    }
    if (stmt->kind == IR_ASSIGN && find_index(&stmt->src[0])) {
        if (stmt->src[1]->type->base != IR_UNKNOWN)
            pin(it, &stmt->src[1], "stored");
        choose(it, stmt, 0);
        gll_ir_remove(it);
    } else if (stmt->kind == IR_CALL && stmt->function->intrinsic && stmt->count > 1 &&
               find_index(&stmt->src[1])) {
        lower_atomic(it, stmt);
        gll_ir_remove(it);
    } else if (stmt->kind == IR_CALL) {
        for (unsigned i = 0; i < stmt->count; i++)
            *(bool *)it->context |= find_index(&stmt->src[i]) != NULL;
    }
}

static split_use allowed_use(void *context, const ir_value *value)
{
    (void)context;
    return find_index(&(ir_value *){(ir_value *)value}) ? SPLIT_BY_COPY : SPLIT_FREELY;
}

/* A call must be made once, so it gets temporaries to write to. The next round copies those. */
static bool run(ir_shader *shader)
{
    bool calls_are_left = false;
    bool progress = gll_ir_iterate(
        shader, &(ir_visitor){lower_vector_operation, lower_statement, &calls_are_left});
    if (calls_are_left)
        gll_split_uses(shader, allowed_use, NULL);
    return progress || calls_are_left;
}

const lower_pass gll_pass_indices = {
    .name = "indices",
    .summary = "varying indices into vectors, matrices and private arrays",
    .accuracy = GLL_TIDYING,
    .runs_late = true,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
