/* Variables, and random paths into them. */
#include "generator.h"

ir_value *invocation_index(generator *g)
{
    return ir_component(g->b, ir_load(g->b, g->index), 0);
}

void add_root(generator *g, ir_var *var, const ir_type *type, root_kind kind)
{
    util_push(g->arena, &g->roots, (root){var, type, .kind = kind});
}

ir_var *add_local(generator *g, const char *name, const ir_type *type)
{
    ir_var *var = gll_ir_variable(g->b, name, type, IR_MODE_AUTO);
    var->numbered = true;
    emit(&g->declarations, gll_ir_declare(g->b, var));
    emit(&g->declarations, ir_assign(g->b, var, random_constant(g, type)));
    return var;
}

typedef bool root_test(const root *candidate, const ir_type *type);

static bool is_private_of_type(const root *candidate, const ir_type *type)
{
    return candidate->kind == ROOT_PRIVATE && candidate->type == type;
}

static bool holds_base_of(const root *candidate, const ir_type *type)
{
    return ir_base_in(type->base, candidate->type->contains);
}

static bool may_be_written(const root *candidate, const ir_type *type)
{
    (void)type;
    return is_writable(candidate);
}

/* Its `var` is null if none passes the test. */
static root pick_root(generator *g, root_test *test, const ir_type *type)
{
    uint32_t count = 0;
    util_for_each (candidate, &g->roots)
        count += test(candidate, type);
    uint32_t skipped = pick(g, count);
    util_for_each (candidate, &g->roots) {
        if (test(candidate, type) && skipped-- == 0)
            return *candidate;
    }
    return (root){0};
}

ir_value *variable_of(generator *g, const ir_type *type)
{
    root found = pick_root(g, is_private_of_type, type);
    if (!found.var) {
        found.var = add_local(g, "v", type);
        add_root(g, found.var, type, ROOT_PRIVATE);
    }
    return ir_load(g->b, found.var);
}

/* Indices that a back end tells apart: consecutive, strided, uniform and scattered. */
static ir_value *input_index(generator *g, unsigned depth)
{
    if (!one_in(g, 3))
        return invocation_index(g);
    if (one_in(g, 2))
        return random_index(g, MOST_INVOCATIONS, depth);
    ir_value *strided = ir_mul_imm(g->b, invocation_index(g), 1 + pick(g, 4));
    return ir_add_imm(g->b, strided, pick(g, 4));
}

ir_value *start_at(generator *g, root start, unsigned depth)
{
    ir_value *value = ir_load(g->b, start.var);
    if (start.kind == ROOT_READ_ONLY || start.kind == ROOT_PRIVATE)
        return value;
    if (value->type->is_block)
        value = gll_ir_record_ref(g->b, value, 0);
    if (start.per_cell)
        return gll_ir_array_ref(g->b, value, own_element_index(g, start));
    return gll_ir_array_ref(
        g->b, value, start.kind == ROOT_OWN_BUFFER ? invocation_index(g) : input_index(g, depth));
}

/* A member, an element, a column or a component, that holds one of the types. */
static ir_value *step_into(generator *g, ir_value *value, ir_type_set wanted, unsigned depth)
{
    const ir_type *type = value->type;
    if (type->base != IR_STRUCT)
        return gll_ir_array_ref(g->b, value, random_index(g, gll_ir_element_count(type), depth));
    uint32_t member = pick(g, type->length);
    while (!(type->members[member].type->contains & wanted))
        member = (member + 1) % type->length;
    return gll_ir_record_ref(g->b, value, member);
}

static ir_value *reshape(generator *g, ir_value *vector, unsigned rows, unsigned depth)
{
    if (vector->type->rows == rows && (rows == 1 || !one_in(g, 3)))
        return vector;
    if (rows == 1 && one_in(g, 5))
        return step_into(g, vector, IR_TYPES_ALL, depth);
    unsigned swizzle = 0;
    for (unsigned i = 0; i < rows; i++)
        swizzle |= pick(g, vector->type->rows) << (2 * i);
    return gll_ir_swizzle(g->b, vector, swizzle, rows);
}

ir_value *random_read(generator *g, const ir_type *type, unsigned depth)
{
    root start = pick_root(g, holds_base_of, type);
    if (!start.var) {
        ir_value *word = random_read(g, ir_with_base(type, IR_INT), depth);
        return ir_convert(g->b, word, type->base);
    }
    ir_value *value = start_at(g, start, depth);
    while (!ir_is_scalar_or_vector(value->type))
        value = step_into(g, value, IR_TYPE_BIT(type->base), depth);
    return reshape(g, value, type->rows, depth);
}

ir_value *random_place(generator *g)
{
    ir_value *place = start_at(g, pick_root(g, may_be_written, NULL), 0);
    while (!ir_is_scalar(place->type) && one_in(g, 5) == ir_is_scalar_or_vector(place->type))
        place = step_into(g, place, IR_TYPES_ALL, 1);
    return place;
}
