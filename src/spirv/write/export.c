/* Exports statements and references. A variable that is assigned once, whole and in the block that
 * declares it, becomes an SSA value; any other an OpVariable. */
#include "spirv/write/export.h"

typedef struct exported_variable {
    const ir_block *block; /* that declares it */
    uint32_t id;           /* of the value or of the pointer; 0 until there is one */
    bool is_assigned;
    bool in_memory;
} exported_variable;

typedef struct exporter {
    spirv_exporter *to;
    spirv_emitter *out;
    exported_variable *variables; /* by id */
    UTIL_ARRAY(const ir_var *) declared;
} exporter;

uint32_t gll_export_function_id(spirv_exporter *to, ir_function *function)
{
    while (to->function_ids.count <= function->id)
        util_push(to->out->arena, &to->function_ids, 0);
    if (!to->function_ids.items[function->id]) {
        to->function_ids.items[function->id] = gll_emit_new_id(to->out);
        util_push(to->out->arena, &to->functions, function);
    }
    return to->function_ids.items[function->id];
}

static _Noreturn void fail_unexportable(exporter *e, const char *what)
{
    gll_fail(e->out->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
             "a recipe has %s, which cannot be exported", what);
}

static bool is_whole(const ir_stmt *stmt)
{
    const ir_value *target = stmt->src[0];
    return stmt->kind == IR_CALL || !stmt->mask || stmt->mask == util_low_mask(target->type->rows);
}

static void find_variables(exporter *e, const ir_block *block)
{
    ir_for_each_stmt (stmt, block) {
        if (stmt->kind == IR_DECLARE) {
            e->variables[stmt->var->id].block = block;
            util_push(e->out->arena, &e->declared, stmt->var);
        } else if ((stmt->kind == IR_ASSIGN || stmt->kind == IR_CALL) && stmt->src[0]) {
            exported_variable *variable = &e->variables[ir_root_var(stmt->src[0])->id];
            variable->in_memory |= variable->is_assigned || variable->block != block ||
                                   stmt->src[0]->kind != IR_VAR_REF || !is_whole(stmt);
            variable->is_assigned = true;
        }
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            find_variables(e, &stmt->blocks[i]);
    }
}

/* ---- Values ---- */

static uint32_t export_value(exporter *e, const ir_value *value);

/* gll_emit_type wraps an array that is an element in a struct. */
static bool is_wrapped(const ir_value *reference)
{
    return reference->kind == IR_ARRAY_REF && reference->type->base == IR_ARRAY;
}

static uint32_t gather_indices(exporter *e, const ir_value *place, spirv_words *indices)
{
    if (place->kind == IR_VAR_REF)
        return e->variables[place->var->id].id;
    uint32_t root = gather_indices(e, place->src[0], indices);
    util_push(e->out->arena, indices,
              place->kind == IR_RECORD_REF ? emit_uint(e->out, place->member)
                                           : export_value(e, place->src[1]));
    if (is_wrapped(place))
        util_push(e->out->arena, indices, emit_uint(e->out, 0));
    return root;
}

static uint32_t export_pointer(exporter *e, const ir_value *place)
{
    spirv_words indices = {0};
    uint32_t root = gather_indices(e, place, &indices);
    if (indices.count == 0)
        return root;
    uint32_t type =
        emit_pointer_type(e->out, SpvStorageClassFunction, gll_emit_type(e->out, place->type));
    uint32_t id = EMIT_VALUE(e->out, SpvOpAccessChain, type, root);
    gll_emit_more(&e->out->code, indices.count, indices.items);
    return id;
}

static uint32_t export_reference(exporter *e, const ir_value *value)
{
    const ir_var *root = ir_root_var(value);
    if (value->kind == IR_VAR_REF && !e->variables[root->id].in_memory && e->variables[root->id].id)
        return e->variables[root->id].id;
    uint32_t type = gll_emit_type(e->out, value->type);
    if (root && e->variables[root->id].in_memory)
        return EMIT_VALUE(e->out, SpvOpLoad, type, export_pointer(e, value));
    if (value->kind == IR_VAR_REF)
        return gll_emit_intern_constant(e->out, SpvOpConstantNull, type, 0, NULL);

    if (value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]))
        fail_unexportable(e, "a variable index");
    uint32_t index =
        value->kind == IR_RECORD_REF ? value->member : (uint32_t)value->src[1]->bits[0];
    const uint32_t operands[] = {export_value(e, value->src[0]), index, 0};
    return gll_emit_value(e->out, SpvOpCompositeExtract, type, 2 + is_wrapped(value), operands);
}

static uint32_t export_swizzle(exporter *e, const ir_value *value)
{
    uint32_t vector = export_value(e, value->src[0]);
    uint32_t rows = value->type->rows;
    uint32_t operands[6] = {vector, vector, vector, vector};
    if (ir_is_scalar(value->src[0]->type) && rows == 1)
        return vector;
    uint32_t type = gll_emit_type(e->out, value->type);
    if (ir_is_scalar(value->src[0]->type))
        return gll_emit_value(e->out, SpvOpCompositeConstruct, type, rows, operands);
    for (unsigned i = 0; i < rows; i++)
        operands[2 + i] = ir_swizzle_component(value, i);
    return rows == 1 ? gll_emit_value(e->out, SpvOpCompositeExtract, type, 2, operands + 1)
                     : gll_emit_value(e->out, SpvOpVectorShuffle, type, 2 + rows, operands);
}

static uint32_t export_value(exporter *e, const ir_value *value)
{
    if (ir_is_constant(value))
        return gll_emit_constant(e->out, value->type, value->bits);
    if (value->kind == IR_SWIZZLE)
        return export_swizzle(e, value);
    if (value->kind != IR_EXPRESSION)
        return export_reference(e, value);
    uint32_t operands[IR_MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < value->count; i++)
        operands[i] = export_value(e, value->src[i]);
    return gll_export_operation(e->to, value, operands);
}

/* ---- Statements ---- */

/* The target's old value, with the masked components replaced. */
static uint32_t merge_components(exporter *e, const ir_stmt *stmt, uint32_t value)
{
    const ir_type *type = stmt->src[0]->type;
    uint32_t operands[6] = {export_value(e, stmt->src[0]), value};
    uint32_t type_id = gll_emit_type(e->out, type);
    if (util_is_power_of_two(stmt->mask))
        return EMIT_VALUE(e->out, SpvOpCompositeInsert, type_id, value, operands[0],
                          (uint32_t)util_lowest_bit(stmt->mask));
    for (uint32_t i = 0, next = type->rows; i < type->rows; i++)
        operands[2 + i] = stmt->mask >> i & 1 ? next++ : i;
    return gll_emit_value(e->out, SpvOpVectorShuffle, type_id, 2 + type->rows, operands);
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
    EMIT(&e->out->code, SpvOpStore, export_pointer(e, stmt->src[0]), value);
}

static void export_call(exporter *e, const ir_stmt *stmt)
{
    uint32_t *operands = UTIL_NEW_ARRAY(e->out->arena, uint32_t, stmt->count);
    operands[0] = gll_export_function_id(e->to, stmt->function);
    for (unsigned i = 1; i < stmt->count; i++) {
        if (gll_ir_is_place(stmt, i))
            fail_unexportable(e, "an out parameter");
        operands[i] = export_value(e, stmt->src[i]);
    }
    uint32_t result =
        gll_emit_value(e->out, SpvOpFunctionCall,
                       gll_emit_type(e->out, stmt->function->result_type), stmt->count, operands);
    if (stmt->src[0])
        assign(e, stmt, result);
}

static bool export_block(exporter *e, const ir_block *block);

/* Returns whether control may go on past it. */
static bool export_if(exporter *e, const ir_stmt *stmt)
{
    uint32_t condition = export_value(e, stmt->src[0]);
    uint32_t merge = gll_emit_new_id(e->out);
    uint32_t arms[2];
    arms[0] = gll_emit_new_id(e->out);
    arms[1] = stmt->blocks[1].first ? gll_emit_new_id(e->out) : merge;
    EMIT(&e->out->code, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    EMIT(&e->out->code, SpvOpBranchConditional, condition, arms[0], arms[1]);

    bool goes_on = arms[1] == merge;
    for (unsigned i = 0; i < 2 && arms[i] != merge; i++) {
        EMIT(&e->out->code, SpvOpLabel, arms[i]);
        if (export_block(e, &stmt->blocks[i])) {
            EMIT(&e->out->code, SpvOpBranch, merge);
            goes_on = true;
        }
    }
    EMIT(&e->out->code, SpvOpLabel, merge);
    if (!goes_on)
        gll_emit(&e->out->code, SpvOpUnreachable, 0, NULL);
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
            EMIT(&e->out->code, SpvOpReturnValue, export_value(e, stmt->src[0]));
            return false;
        default: fail_unexportable(e, "a loop or an effect");
        }
    }
    return true;
}

/* ---- Functions ---- */

static void export_signature(exporter *e, ir_function *function)
{
    uint32_t count = function->parameters.count;
    uint32_t *types = UTIL_NEW_ARRAY(e->out->arena, uint32_t, 1 + count);
    for (uint32_t i = 0; i <= count; i++)
        types[i] = gll_emit_type(e->out, i ? function->parameters.items[i - 1]->type
                                           : function->result_type);
    uint32_t id = gll_export_function_id(e->to, function);
    gll_emit_name(e->out, id, SPIRV_WHOLE, function->name);
    EMIT(&e->out->code, SpvOpFunction, types[0], id, SpvFunctionControlMaskNone,
         gll_emit_intern_type(e->out, SpvOpTypeFunction, 1 + count, types));
    for (uint32_t i = 0; i < count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        e->variables[parameter->id].id =
            gll_emit_value(e->out, SpvOpFunctionParameter, types[1 + i], 0, NULL);
        gll_emit_name(e->out, e->variables[parameter->id].id, SPIRV_WHOLE, parameter->name);
        util_push(e->out->arena, &e->declared, parameter);
    }
}

/* Variables must open the first block; a parameter that is assigned to is copied into its own. */
static void export_variables(exporter *e)
{
    spirv_stream copies = {.job = e->out->job};
    util_for_each (var, &e->declared) {
        exported_variable *variable = &e->variables[(*var)->id];
        if (!variable->in_memory)
            continue;
        uint32_t argument = variable->id;
        uint32_t type =
            emit_pointer_type(e->out, SpvStorageClassFunction, gll_emit_type(e->out, (*var)->type));
        variable->id = EMIT_VALUE(e->out, SpvOpVariable, type, SpvStorageClassFunction);
        if (argument)
            EMIT(&copies, SpvOpStore, variable->id, argument);
    }
    gll_emit_words(&e->out->code, copies.words.count, copies.words.items);
}

void gll_export_functions(spirv_exporter *to)
{
    gll_export_choose_opcodes(to);
    exporter e = {.to = to, .out = to->out};
    e.variables = UTIL_NEW_ARRAY(e.out->arena, exported_variable, to->b->shader->var_count);
    for (uint32_t i = 0; i < to->functions.count; i++) {
        ir_function *function = to->functions.items[i];
        e.declared.count = 0;
        export_signature(&e, function);
        find_variables(&e, &function->body);
        EMIT(&to->out->code, SpvOpLabel, gll_emit_new_id(to->out));
        export_variables(&e);
        if (export_block(&e, &function->body))
            gll_emit(&to->out->code, SpvOpUnreachable, 0, NULL);
        gll_emit(&to->out->code, SpvOpFunctionEnd, 0, NULL);
    }
}
