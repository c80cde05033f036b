/* Blocks that end in an unsized array cannot lie end to end, so in an array each becomes a buffer
 * of its own. An index that varies becomes branches:
 *
 *     buffer B { float d[]; } b[2];       buffer B { float d[]; } b0, b1;
 *     x = b[i].d[j];                      x = 0;
 *                                         if (i == 0) x = b0.d[j];
 *                                         if (i == 1) x = b1.d[j];
 *
 * What this leaves, such as an array of unknown length, unsupported.c refuses.
 */
#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"

typedef struct splitter {
    ir_var ***elements; /* by the id of an array, once it is used */
} splitter;

static bool is_split(const ir_var *var)
{
    const ir_type *type = var->type;
    return var->mode == IR_MODE_STORAGE && type->base == IR_ARRAY && type->length > 0 &&
           type->length <= ABI_MAX_SLOTS && type->element->is_block && !type->is_concrete;
}

static ir_var *make_element(ir_builder *b, const ir_var *array, uint32_t index)
{
    const char *name = gll_arena_format(b->shader->arena, "%s[%u]", array->name, index);
    ir_var *element = gll_ir_variable(b, name, array->type->element, array->mode);
    element->qualifiers = array->qualifiers;
    element->at = array->at;
    ir_var_extra *extras = gll_ir_edit_extras(b->shader, element);
    *extras = *ir_var_extras(array);
    extras->layout[ABI_LAYOUT_ELEMENT] = (int32_t)index;
    if (extras->declared_type)
        extras->declared_type = extras->declared_type->element;
    return element;
}

static ir_var **elements_of(ir_iter *it, const ir_var *array)
{
    ir_var ***elements = &((splitter *)it->context)->elements[array->id];
    if (!*elements) {
        *elements = UTIL_NEW_ARRAY(it->builder.shader->job->scratch, ir_var *, array->type->length);
        for (uint32_t i = 0; i < array->type->length; i++)
            (*elements)[i] = make_element(&it->builder, array, i);
    }
    return *elements;
}

/* ---- Accesses: references to a part of such an array, and lengths ---- */

static bool is_access(const ir_value *value)
{
    const ir_value *reference = ir_is_op(value, IR_unsized_array_length) ? value->src[0] : value;
    const ir_var *root = ir_root_var(reference);
    return root && is_split(root) && value->type->is_concrete && reference->count > 0;
}

/* The `b[i]` at its start. */
static const ir_value *block_of(const ir_value *access)
{
    return access->src[0]->kind == IR_VAR_REF ? access : block_of(access->src[0]);
}

/* The same access to one element. Its indices must be leaves. */
static ir_value *in_element(ir_builder *b, const ir_value *access, ir_var *element)
{
    if (access->src[0]->kind == IR_VAR_REF)
        return ir_load(b, element);
    ir_value *copy = gll_ir_copy_node(b, access);
    copy->src[0] = in_element(b, access->src[0], element);
    ir_measure_height(copy);
    return copy;
}

static ir_value *without_accesses(ir_iter *it, ir_value *value);

static void keep_indices(ir_iter *it, ir_value *access)
{
    for (ir_value *part = access; part->count > 0; part = part->src[0])
        if (part->kind == IR_ARRAY_REF)
            part->src[1] = without_accesses(it, part->src[1]);
    gll_pin_indices(&it->builder, &it->inserted, access, PIN_VARIABLES_TOO);
}

/* ---- Statements ---- */

/* Inserts a copy of a statement for each element that its operand, an access, may mean. Its other
 * operands must be leaves. */
static void insert_for_each_element(ir_iter *it, const ir_stmt *stmt, unsigned operand)
{
    ir_builder *b = &it->builder;
    const ir_value *block = block_of(stmt->src[operand]);
    ir_var **elements = elements_of(it, block->src[0]->var);
    ir_value *index = block->src[1];
    for (uint32_t i = 0; i < block->src[0]->type->length; i++) {
        if (ir_is_constant(index) && index->bits[0] != i)
            continue;
        ir_stmt *copy = gll_ir_unchecked_stmt(b, stmt->kind, stmt->count);
        copy->function = stmt->function;
        copy->mask = stmt->mask;
        for (unsigned j = 0; j < stmt->count; j++)
            copy->src[j] = j == operand ? in_element(b, stmt->src[j], elements[i]) : stmt->src[j];
        ir_stmt *branch = gll_ir_statement(b, IR_IF, ir_equal_imm(b, index, i));
        gll_ir_link(&branch->blocks[0], NULL, copy);
        gll_ir_insert_before(it, branch);
    }
}

/* Outside the array, a read gives zero. */
static ir_value *zeroed_result(ir_iter *it, const ir_type *type)
{
    ir_builder *b = &it->builder;
    ir_var *result = gll_ir_temporary(b, "element", type);
    gll_ir_insert_before(it, ir_assign(b, result, gll_ir_constant(b, type, NULL)));
    return ir_load(b, result);
}

static ir_value *without_accesses(ir_iter *it, ir_value *value)
{
    if (!value || value->count == 0)
        return value;
    if (is_access(value)) {
        keep_indices(it, value);
        ir_value *result = zeroed_result(it, value->type);
        insert_for_each_element(it, gll_ir_assign(&it->builder, result, value), 1);
        return result;
    }
    for (unsigned i = 0; i < value->count; i++)
        value->src[i] = without_accesses(it, value->src[i]);
    ir_measure_height(value);
    return value;
}

/* An assignment to an access, or an atomic on one. */
static void split_write(ir_iter *it, ir_stmt *stmt, unsigned place)
{
    keep_indices(it, stmt->src[place]);
    for (unsigned i = place + 1; i < stmt->count; i++)
        stmt->src[i] = abi_keep(it, stmt->src[i]);
    ir_value *target = stmt->kind == IR_CALL ? stmt->src[0] : NULL;
    if (target)
        stmt->src[0] = zeroed_result(it, target->type);
    insert_for_each_element(it, stmt, place);
    if (target)
        gll_ir_insert_before(it, gll_ir_assign(&it->builder, target, stmt->src[0]));
    gll_ir_remove(it);
}

static void split_statement(ir_iter *it, ir_stmt *stmt)
{
    for (unsigned i = 0; i < stmt->count; i++)
        if (stmt->src[i] && !(gll_ir_is_place(stmt, i) && is_access(stmt->src[i])))
            stmt->src[i] = without_accesses(it, stmt->src[i]);
    bool is_atomic = abi_calls(stmt, IR_FAMILY_ATOMIC);
    unsigned place = is_atomic ? 1 : 0;
    if ((is_atomic || stmt->kind == IR_ASSIGN) && is_access(stmt->src[place]))
        split_write(it, stmt, place);
}

void gll_abi_split_block_arrays(ir_shader *shader)
{
    bool has_any = false;
    ir_for_each_stmt (stmt, &shader->body)
        has_any |= stmt->kind == IR_DECLARE && is_split(stmt->var);
    if (!has_any)
        return;

    splitter s = {UTIL_NEW_ARRAY(shader->job->scratch, ir_var **, shader->var_count)};
    gll_ir_iterate(shader, &(ir_visitor){.stmt = split_statement, .context = &s});
    ir_for_each_stmt (stmt, &shader->body) {
        const ir_var *array = abi_declared_as(stmt, IR_MODE_STORAGE);
        ir_builder b = {.shader = shader, .at = stmt->at};
        for (uint32_t i = 0; array && s.elements[array->id] && i < array->type->length; i++)
            gll_ir_link(&shader->body, stmt, gll_ir_declare(&b, s.elements[array->id][i]));
    }
}
