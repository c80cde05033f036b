/* Makes every value one that GLSL can spell. Where that takes a statement, it goes first:
 *
 *     x = frexp_exp(y);          becomes     frexp(y, exponent); x = exponent;
 *     x = c ? dFdx(y) : 0.0;                 tmp = dFdx(y); x = c ? tmp : 0.0;
 *     s = samplers[i]; texture(s, p)         tmp = i; texture(samplers[tmp], p)
 *
 * In the second, the tree evaluates both sides and GLSL only one, which would leave the derivative
 * without its neighbours. In the third, no variable may hold a sampler.
 */
#include "ir/arithmetic.h"
#include "source/write/code/tidy/resources.h"
#include "source/write/code/tidy/steps.h"

typedef struct legaliser {
    ir_builder b;
    const glsl_language *language;
    ir_value **aliases; /* by variable: what a local of an opaque type stands for */
    ir_block *block;
    ir_stmt *stmt;
    uint32_t derivatives; /* that are left in the statement so far */
    bool has_return;
} legaliser;

static ir_value *temporary(legaliser *l, const char *name, const ir_type *type)
{
    ir_var *var = gll_ir_variable(&l->b, name, type, IR_MODE_TEMPORARY);
    gll_ir_link(l->block, l->stmt, gll_ir_declare(&l->b, var));
    return ir_load(&l->b, var);
}

static ir_value *spill(legaliser *l, ir_value *value)
{
    ir_value *copy = temporary(l, "tmp", value->type);
    gll_ir_link(l->block, l->stmt, gll_tidy_assign(&l->b, copy, value));
    return copy;
}

/* Makes a place, or a sampler that is combined from two, independent of later assignments. */
static void spill_indices(legaliser *l, ir_value *value)
{
    if (value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]))
        value->src[1] = spill(l, value->src[1]);
    for (unsigned i = 0; i < value->count; i++)
        spill_indices(l, value->src[i]);
}

/* ---- Values ---- */

/* Calls the built-in that gives the operation's result in an out argument. */
static ir_value *through_argument(legaliser *l, const ir_value *value, unsigned op,
                                  const char *name)
{
    ir_value *result = temporary(l, name, value->type);
    ir_value *operands[IR_MAX_OPERANDS] = {value->src[0], value->src[value->count - 1]};
    unsigned count = value->count;
    operands[count++] = result;
    if (op == GLSL_mul_extended)
        operands[count++] = temporary(l, "low", value->type);
    const ir_type *type = op == GLSL_frexp ? operands[0]->type : value->type;
    ir_value *call = gll_tidy_operation(&l->b, op, type, count, operands);
    gll_ir_link(l->block, l->stmt, gll_tidy_assign(&l->b, NULL, call));
    return result;
}

/* One scalar operation for each component. */
static ir_value *split(legaliser *l, const ir_value *value)
{
    ir_value *wholes[IR_MAX_OPERANDS], *results[4];
    for (unsigned i = 0; i < value->count; i++)
        wholes[i] = value->src[i]->count ? spill(l, value->src[i]) : value->src[i];
    for (unsigned row = 0; row < value->type->rows; row++) {
        ir_value *parts[IR_MAX_OPERANDS];
        for (unsigned i = 0; i < value->count; i++)
            parts[i] =
                gll_tidy_swizzle(&l->b, wholes[i], ir_is_scalar(wholes[i]->type) ? 0 : row, 1);
        results[row] = gll_tidy_operation(&l->b, value->op, ir_scalar_type(value->type->base),
                                          value->count, parts);
    }
    return gll_tidy_node(&l->b, GLSL_CONSTRUCTOR, value->type, value->type->rows, results);
}

/* GLSL takes one offset and one length, as ints. */
static ir_value *legal_field(legaliser *l, ir_value *value)
{
    ir_value **offset = &value->src[value->count - 2], **length = offset + 1;
    *offset = gll_tidy_convert(&l->b, *offset, IR_INT);
    *length = gll_tidy_convert(&l->b, *length, IR_INT);
    return ir_is_scalar((*offset)->type) && ir_is_scalar((*length)->type) ? value : split(l, value);
}

/* A global with an initialiser is `const` if nothing writes to it. */
static bool may_be_constant(const ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        return ir_is_private(value->var) && ir_var_extras(value->var)->initializer;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i] && !may_be_constant(value->src[i]))
            return false;
    }
    return true;
}

/* A constant index out of range does not compile, so it goes into a variable. Arrays of resources
 * and of varyings may need the constant. */
static ir_value *legal_element(legaliser *l, ir_value *element)
{
    const ir_value *whole = element->src[0];
    ir_value **index = &element->src[1];
    if (!ir_base_in((*index)->type->base, IR_TYPES_INT32))
        *index = gll_tidy_convert(&l->b, *index, IR_INT);
    uint32_t count = gll_ir_element_count(whole->type);
    if (ir_is_constant(*index) ? (*index)->bits[0] < (count ? count : INT32_MAX)
                               : !may_be_constant(*index))
        return element;
    const ir_var *root = ir_root_var(whole);
    bool is_varying = root && (root->mode == IR_MODE_INPUT || root->mode == IR_MODE_OUTPUT);
    if (whole->type->base != IR_ARRAY ||
        (element->type->is_concrete && !element->type->is_block && !is_varying))
        *index = spill(l, *index);
    return element;
}

static ir_value *inserted(legaliser *l, const ir_value *value)
{
    ir_value *vector = spill(l, value->src[0]);
    ir_value *operands[] = {vector, value->src[2]};
    ir_value *component =
        legal_element(l, gll_tidy_node(&l->b, IR_ARRAY_REF, value->src[1]->type, 2, operands));
    gll_ir_link(l->block, l->stmt, gll_tidy_assign(&l->b, component, value->src[1]));
    return vector;
}

static ir_value *legal_expression(legaliser *l, ir_value *value)
{
    ir_builder *b = &l->b;
    const ir_type *type = value->type;
    ir_value **x = value->src;
    switch (value->op) {
    case IR_vector: return gll_tidy_node(b, GLSL_CONSTRUCTOR, type, value->count, x);
    case IR_vector_extract: return legal_element(l, gll_tidy_node(b, IR_ARRAY_REF, type, 2, x));
    case IR_vector_insert: return inserted(l, value);
    case IR_abs:
    case IR_sign:
    case IR_round_even:
    case IR_mod:
        if (tidy_is_misfolded(value) && may_be_constant(value))
            x[0] = spill(l, x[0]);
        return value;
    case IR_bitfield_extract:
    case IR_bitfield_insert: return legal_field(l, value);
    case IR_logic_and:
    case IR_logic_or: return ir_is_scalar(type) ? value : split(l, value);
    case IR_csel: {
        bool can_mix = ir_is_float(type->base) || glsl_has(l->language, 450, 310);
        return can_mix || ir_is_scalar(x[0]->type) ? value : split(l, value);
    }
    case IR_mul_wide:
        x[0] = gll_tidy_convert(b, x[0], type->base);
        x[1] = gll_tidy_convert(b, x[1], type->base);
        return gll_tidy_operation(b, IR_mul, type, 2, x);
    case IR_rcp:
        return gll_tidy_operation(b, IR_div, type, 2, (ir_value *[]){ir_imm(b, value, 1), x[0]});
    case IR_sat:
        return gll_tidy_operation(b, GLSL_clamp, type, 3,
                                  (ir_value *[]){x[0], ir_imm(b, value, 0), ir_imm(b, value, 1)});
    case IR_frexp_sig: {
        ir_value *exponent = temporary(l, "exponent", ir_with_base(type, IR_INT));
        return spill(l, gll_tidy_operation(b, GLSL_frexp, type, 2, (ir_value *[]){x[0], exponent}));
    }
    case IR_frexp_exp: return through_argument(l, value, GLSL_frexp, "exponent");
    case IR_imul_high: return through_argument(l, value, GLSL_mul_extended, "high");
    case IR_carry:
    case IR_borrow:
        return through_argument(l, value, value->op == IR_carry ? GLSL_add_carry : GLSL_sub_borrow,
                                gll_ir_ops[value->op].name);
    case IR_shl:
    case IR_shr: /* Mesa takes only 32-bit counts */
        if (!ir_base_in(x[1]->type->base, IR_TYPES_INT32))
            x[1] = gll_tidy_convert(b, x[1], IR_INT);
        return value;
    case IR_interpolate_at_sample: x[1] = gll_tidy_convert(b, x[1], IR_INT); return value;
    default: return value;
    }
}

static ir_value *legal_node(legaliser *l, ir_value *value);

/* Half of all values are leaves, which are not worth a call. */
static inline ir_value *legal_value(legaliser *l, ir_value *value)
{
    if (value->count)
        return legal_node(l, value);
    ir_value *alias = value->kind == IR_VAR_REF ? l->aliases[value->var->id] : NULL;
    return alias ? gll_ir_copy_tree(&l->b, alias) : value;
}

static ir_value *legal_node(legaliser *l, ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++) {
        if (value->kind == IR_TEXTURE && !value->src[i])
            continue;
        uint32_t before = l->derivatives;
        value->src[i] = legal_value(l, value->src[i]);
        if (l->derivatives != before && glsl_is_conditional(value, i)) {
            value->src[i] = spill(l, value->src[i]);
            l->derivatives = before;
        }
    }
    l->derivatives += tidy_is_derivative(value);
    l->b.at = value->at;
    switch (value->kind) {
    case IR_EXPRESSION: return legal_expression(l, value);
    case IR_TEXTURE: return gll_tidy_fit_lookup(&l->b, value);
    case IR_SWIZZLE:
        if (ir_is_scalar_or_vector(value->src[0]->type) && !ir_is_scalar(value->src[0]->type))
            return value;
        return gll_tidy_swizzle(&l->b, value->src[0], value->swizzle, value->type->rows);
    case IR_ARRAY_REF: return legal_element(l, value);
    default: return value;
    }
}

/* ---- Statements ---- */

/* Drivers differ on whether they evaluate a target's indices before the call or after it. */
static ir_stmt *call_as_value(legaliser *l, const ir_stmt *stmt)
{
    const ir_function *callee = stmt->function;
    ir_value *target = stmt->src[0];
    ir_value *call = gll_tidy_call(&l->b, callee, target ? target->type : &gll_ir_void_type,
                                   stmt->count - 1u, stmt->src + 1);
    if (target)
        spill_indices(l, target);
    return gll_tidy_assign(&l->b, target,
                           callee->intrinsic ? gll_tidy_fit_intrinsic(&l->b, call) : call);
}

static bool is_opaque_local(const ir_var *var)
{
    return var && ir_is_private(var) && !var->type->is_concrete;
}

static void check_target(legaliser *l, const ir_value *target)
{
    const ir_var *var = ir_root_var(target);
    if (!is_opaque_local(var) || target->type->is_concrete)
        return;
    if (target->kind != IR_VAR_REF || var->mode > IR_MODE_TEMPORARY || l->aliases[var->id])
        gll_fail(l->b.shader->job, GLL_ERROR_UNSUPPORTED, l->stmt->at,
                 "'%s': GLSL cannot assign a %s", var->name,
                 gll_ir_type_name(l->b.shader->arena, target->type));
}

static void legalise_stmt(legaliser *l, ir_stmt *stmt)
{
    if ((stmt->kind == IR_ASSIGN || stmt->kind == IR_CALL) && stmt->src[0])
        check_target(l, stmt->src[0]);
    for (unsigned i = 0; i < stmt->count; i++)
        stmt->src[i] = stmt->src[i] ? legal_value(l, stmt->src[i]) : NULL;
    l->b.at = stmt->at;
    l->has_return |= stmt->kind == IR_RETURN;

    if (stmt->kind == IR_CALL) {
        l->stmt = call_as_value(l, stmt);
        gll_tidy_replace(l->block, stmt, l->stmt);
    } else if (stmt->kind == IR_EMIT_VERTEX || stmt->kind == IR_END_PRIMITIVE) {
        stmt->src[0] = gll_tidy_convert(&l->b, stmt->src[0], IR_INT);
    } else if (stmt->kind == IR_DECLARE && ir_var_extras(stmt->var)->initializer) {
        ir_var_extra *extra = gll_ir_edit_extras(l->b.shader, stmt->var);
        gll_ir_link(l->block, stmt->next, ir_assign(&l->b, stmt->var, extra->initializer));
        extra->initializer = NULL;
    }

    const ir_var *var = tidy_assigned(l->stmt);
    if (is_opaque_local(var)) {
        spill_indices(l, l->stmt->src[1]);
        l->aliases[var->id] = l->stmt->src[1];
        gll_ir_unlink(l->block, l->stmt);
    }
}

static void legalise_block(legaliser *l, ir_block *block)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        l->block = block;
        l->stmt = stmt;
        legalise_stmt(l, stmt);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            legalise_block(l, &stmt->blocks[i]);
    }
}

/* A function with a result needs a return, even if it never gets there. */
static void legalise_function(legaliser *l, ir_function *function)
{
    l->has_return = false;
    legalise_block(l, &function->body);
    if (l->has_return || function->result_type->base == IR_VOID)
        return;
    ir_value *zero = gll_ir_constant(&l->b, function->result_type, NULL);
    gll_ir_link(&function->body, NULL, gll_ir_statement(&l->b, IR_RETURN, zero));
}

void gll_tidy_legalise(ir_shader *shader, const glsl_language *language)
{
    ir_function *main = gll_ir_find_main(shader);
    if (main)
        gll_ir_move_into_main(shader, main);
    legaliser l = {
        .b = {.shader = shader},
        .language = language,
        .aliases = UTIL_NEW_ARRAY(shader->job->scratch, ir_value *, shader->var_count),
    };
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION && stmt->function->body.first)
            legalise_function(&l, stmt->function);
    }
}
