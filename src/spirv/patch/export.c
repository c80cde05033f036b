/* Writes the scratch shader's functions as SPIR-V. A variable that is assigned once, whole and in
 * the block that declares it, becomes an SSA value; any other an OpVariable. */
#include "spirv/patch/patcher.h"

typedef struct exported_variable {
    const ir_block *block; /* that declares it */
    uint32_t id;           /* of the value or of the pointer; 0 until there is one */
    bool is_assigned;
    bool in_memory;
} exported_variable;

typedef struct exporter {
    patcher *p;
    exported_variable *variables; /* by id */
    UTIL_ARRAY(const ir_var *) declared;
} exporter;

uint32_t gll_patch_function_id(patcher *p, ir_function *function)
{
    while (p->function_ids.count <= function->id)
        util_push(p->arena, &p->function_ids, 0);
    if (!p->function_ids.items[function->id]) {
        p->function_ids.items[function->id] = gll_patch_new_id(p);
        util_push(p->arena, &p->unexported, function);
    }
    return p->function_ids.items[function->id];
}

static _Noreturn void fail_unexportable(exporter *e, const char *what)
{
    gll_fail(e->p->module->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
             "a recipe has %s, which cannot be exported", what);
}

static bool is_whole(const ir_stmt *stmt)
{
    const ir_value *target = stmt->src[0];
    return stmt->kind == IR_CALL || !stmt->mask || stmt->mask == util_low_mask(target->type->rows);
}

static void survey(exporter *e, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        if (stmt->kind == IR_DECLARE) {
            e->variables[stmt->var->id].block = block;
            util_push(e->p->arena, &e->declared, stmt->var);
        } else if ((stmt->kind == IR_ASSIGN || stmt->kind == IR_CALL) && stmt->src[0]) {
            exported_variable *variable = &e->variables[ir_root_var(stmt->src[0])->id];
            variable->in_memory |= variable->is_assigned || variable->block != block ||
                                   stmt->src[0]->kind != IR_VAR_REF || !is_whole(stmt);
            variable->is_assigned = true;
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            survey(e, &stmt->blocks[i]);
    }
}

/* ---- Values ---- */

static uint32_t export_value(exporter *e, const ir_value *value);

/* gll_patch_type wraps an array that is an element in a struct. */
static bool is_wrapped(const ir_value *reference)
{
    return reference->kind == IR_ARRAY_REF && reference->type->base == IR_ARRAY;
}

static uint32_t gather_indices(exporter *e, const ir_value *place, patch_words *indices)
{
    patcher *p = e->p;
    if (place->kind == IR_VAR_REF)
        return e->variables[place->var->id].id;
    uint32_t root = gather_indices(e, place->src[0], indices);
    util_push(p->arena, indices,
              place->kind == IR_RECORD_REF ? gll_patch_uint(p, place->member)
                                           : export_value(e, place->src[1]));
    if (is_wrapped(place))
        util_push(p->arena, indices, gll_patch_uint(p, 0));
    return root;
}

static uint32_t export_pointer(exporter *e, const ir_value *place)
{
    patcher *p = e->p;
    patch_words indices = {0};
    uint32_t root = gather_indices(e, place, &indices);
    if (indices.count == 0)
        return root;
    uint32_t type =
        gll_patch_pointer_type(p, SpvStorageClassFunction, gll_patch_type(p, place->type));
    uint32_t id = gll_patch_value(p, SpvOpAccessChain, type, 1, &root);
    gll_patch_extend(p, &p->code, p->newest_value, indices.count, indices.items);
    return id;
}

static uint32_t export_reference(exporter *e, const ir_value *value)
{
    patcher *p = e->p;
    const ir_var *root = ir_root_var(value);
    if (value->kind == IR_VAR_REF && !e->variables[root->id].in_memory && e->variables[root->id].id)
        return e->variables[root->id].id;
    uint32_t type = gll_patch_type(p, value->type);
    if (root && e->variables[root->id].in_memory)
        return gll_patch_value(p, SpvOpLoad, type, PATCH_LIST(export_pointer(e, value)));
    if (value->kind == IR_VAR_REF)
        return gll_patch_intern_constant(p, SpvOpConstantNull, type, 0, NULL);

    if (value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]))
        fail_unexportable(e, "a variable index");
    uint32_t index =
        value->kind == IR_RECORD_REF ? value->member : (uint32_t)value->src[1]->bits[0];
    const uint32_t operands[] = {export_value(e, value->src[0]), index, 0};
    return gll_patch_value(p, SpvOpCompositeExtract, type, 2 + is_wrapped(value), operands);
}

static uint32_t export_swizzle(exporter *e, const ir_value *value)
{
    uint32_t vector = export_value(e, value->src[0]);
    uint32_t rows = value->type->rows;
    uint32_t operands[6] = {vector, vector, vector, vector};
    if (ir_is_scalar(value->src[0]->type) && rows == 1)
        return vector;
    uint32_t type = gll_patch_type(e->p, value->type);
    if (ir_is_scalar(value->src[0]->type))
        return gll_patch_value(e->p, SpvOpCompositeConstruct, type, rows, operands);
    for (unsigned i = 0; i < rows; i++)
        operands[2 + i] = ir_swizzle_component(value, i);
    return rows == 1 ? gll_patch_value(e->p, SpvOpCompositeExtract, type, 2, operands + 1)
                     : gll_patch_value(e->p, SpvOpVectorShuffle, type, 2 + rows, operands);
}

static uint32_t export_value(exporter *e, const ir_value *value)
{
    if (ir_is_constant(value))
        return gll_patch_constant(e->p, value->type, value->bits);
    if (value->kind == IR_SWIZZLE)
        return export_swizzle(e, value);
    if (value->kind != IR_EXPRESSION)
        return export_reference(e, value);
    uint32_t operands[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < value->count; i++)
        operands[i] = export_value(e, value->src[i]);
    return gll_patch_export_operation(e->p, value, operands);
}

/* ---- Statements ---- */

/* The target's old value, with the masked components replaced. */
static uint32_t merge_components(exporter *e, const ir_stmt *stmt, uint32_t value)
{
    const ir_type *type = stmt->src[0]->type;
    uint32_t operands[6] = {export_value(e, stmt->src[0]), value};
    uint32_t type_id = gll_patch_type(e->p, type);
    if (util_is_power_of_two(stmt->mask))
        return gll_patch_value(
            e->p, SpvOpCompositeInsert, type_id,
            PATCH_LIST(value, operands[0], (uint32_t)util_lowest_bit(stmt->mask)));
    for (uint32_t i = 0, next = type->rows; i < type->rows; i++)
        operands[2 + i] = stmt->mask >> i & 1 ? next++ : i;
    return gll_patch_value(e->p, SpvOpVectorShuffle, type_id, 2 + type->rows, operands);
}

static void assign(exporter *e, const ir_stmt *stmt, uint32_t value)
{
    exported_variable *variable = &e->variables[ir_root_var(stmt->src[0])->id];
    if (!variable->in_memory) {
        variable->id = value;
        return;
    }
    if (!is_whole(stmt))
        value = merge_components(e, stmt, value);
    gll_patch_put(e->p, &e->p->code, SpvOpStore,
                  PATCH_LIST(export_pointer(e, stmt->src[0]), value));
}

static void export_call(exporter *e, const ir_stmt *stmt)
{
    patcher *p = e->p;
    uint32_t *operands = UTIL_NEW_ARRAY(p->arena, uint32_t, stmt->count);
    operands[0] = gll_patch_function_id(p, stmt->function);
    for (unsigned i = 1; i < stmt->count; i++) {
        if (gll_ir_is_place(stmt, i))
            fail_unexportable(e, "an out parameter");
        operands[i] = export_value(e, stmt->src[i]);
    }
    uint32_t result =
        gll_patch_value(p, SpvOpFunctionCall, gll_patch_type(p, stmt->function->result_type),
                        stmt->count, operands);
    if (stmt->src[0])
        assign(e, stmt, result);
}

static bool export_block(exporter *e, const ir_block *block);

/* Returns whether control may go on past it. */
static bool export_if(exporter *e, const ir_stmt *stmt)
{
    patcher *p = e->p;
    uint32_t condition = export_value(e, stmt->src[0]);
    uint32_t merge = gll_patch_new_id(p);
    uint32_t arms[2];
    arms[0] = gll_patch_new_id(p);
    arms[1] = stmt->blocks[1].first ? gll_patch_new_id(p) : merge;
    gll_patch_put(p, &p->code, SpvOpSelectionMerge, PATCH_LIST(merge, SpvSelectionControlMaskNone));
    gll_patch_put(p, &p->code, SpvOpBranchConditional, PATCH_LIST(condition, arms[0], arms[1]));

    bool goes_on = arms[1] == merge;
    for (unsigned i = 0; i < 2 && arms[i] != merge; i++) {
        gll_patch_put(p, &p->code, SpvOpLabel, 1, &arms[i]);
        if (export_block(e, &stmt->blocks[i])) {
            gll_patch_put(p, &p->code, SpvOpBranch, 1, &merge);
            goes_on = true;
        }
    }
    gll_patch_put(p, &p->code, SpvOpLabel, 1, &merge);
    if (!goes_on)
        gll_patch_put(p, &p->code, SpvOpUnreachable, 0, NULL);
    return goes_on;
}

static bool export_block(exporter *e, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        switch (stmt->kind) {
        case IR_DECLARE: break;
        case IR_ASSIGN: assign(e, stmt, export_value(e, stmt->src[1])); break;
        case IR_CALL: export_call(e, stmt); break;
        case IR_IF:
            if (!export_if(e, stmt))
                return false;
            break;
        case IR_RETURN:
            gll_patch_put(e->p, &e->p->code, SpvOpReturnValue,
                          PATCH_LIST(export_value(e, stmt->src[0])));
            return false;
        default: fail_unexportable(e, "a loop or an effect");
        }
    }
    return true;
}

/* ---- Functions ---- */

static void export_signature(exporter *e, ir_function *function)
{
    patcher *p = e->p;
    uint32_t count = function->parameters.count;
    uint32_t *types = UTIL_NEW_ARRAY(p->arena, uint32_t, 1 + count);
    for (uint32_t i = 0; i <= count; i++)
        types[i] =
            gll_patch_type(p, i ? function->parameters.items[i - 1]->type : function->result_type);
    uint32_t id = gll_patch_function_id(p, function);
    gll_patch_name(p, id, SPIRV_WHOLE, function->name);
    gll_patch_put(p, &p->code, SpvOpFunction,
                  PATCH_LIST(types[0], id, SpvFunctionControlMaskNone,
                             gll_patch_intern_type(p, SpvOpTypeFunction, 1 + count, types)));
    for (uint32_t i = 0; i < count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        e->variables[parameter->id].id =
            gll_patch_value(p, SpvOpFunctionParameter, types[1 + i], 0, NULL);
        gll_patch_name(p, e->variables[parameter->id].id, SPIRV_WHOLE, parameter->name);
        util_push(p->arena, &e->declared, parameter);
    }
}

/* Variables must open the first block; a parameter that is assigned to is copied into its own. */
static void export_variables(exporter *e)
{
    patcher *p = e->p;
    patch_words copies = {0};
    util_for_each (var, &e->declared) {
        exported_variable *variable = &e->variables[(*var)->id];
        if (!variable->in_memory)
            continue;
        uint32_t argument = variable->id;
        uint32_t type =
            gll_patch_pointer_type(p, SpvStorageClassFunction, gll_patch_type(p, (*var)->type));
        variable->id = gll_patch_value(p, SpvOpVariable, type, PATCH_LIST(SpvStorageClassFunction));
        if (argument)
            gll_patch_put(p, &copies, SpvOpStore, PATCH_LIST(variable->id, argument));
    }
    gll_patch_append(p, &p->code, copies.count, copies.items);
}

void gll_patch_export_functions(patcher *p)
{
    exporter e = {.p = p,
                  .variables = UTIL_NEW_ARRAY(p->arena, exported_variable, p->b.shader->var_count)};
    for (uint32_t i = 0; i < p->unexported.count; i++) {
        ir_function *function = p->unexported.items[i];
        e.declared.count = 0;
        export_signature(&e, function);
        survey(&e, &function->body);
        gll_patch_put(p, &p->code, SpvOpLabel, PATCH_LIST(gll_patch_new_id(p)));
        export_variables(&e);
        if (export_block(&e, &function->body))
            gll_patch_put(p, &p->code, SpvOpUnreachable, 0, NULL);
        gll_patch_put(p, &p->code, SpvOpFunctionEnd, 0, NULL);
    }
}
