/* Spells values, with the brackets that precedence asks for. */
#include "ir/opaque.h"
#include "ir/simplify.h"
#include "source/write/code/code.h"
#include "source/write/code/operations.h"
#include "source/write/require.h"

enum { LARGEST_ON_ONE_LINE = 20 }; /* in nodes */

static const char COMPONENTS[] = "xyzw";

/* ---- Scalars among vectors ---- */

static bool is_splat(const ir_value *value)
{
    if (ir_is_constant(value))
        return gll_glsl_is_splat(value);
    return ir_is_scalar(value->type) || (value->kind == GLSL_CONSTRUCTOR && value->count == 1 &&
                                         ir_is_scalar_or_vector(value->type));
}

/* Puts the one value that a splat has. */
static void put_narrowed(glsl_writer *w, const ir_value *splat, glsl_precedence least, bool is_mask)
{
    if (ir_is_constant(splat))
        gll_glsl_put_literal(w, splat->at, splat->type->base, splat->bits[0], is_mask);
    else
        gll_glsl_put_value(w, ir_is_scalar(splat->type) ? splat : splat->src[0], least);
}

/* Gives a scalar as many components as `whole` has. */
static void put_widened(glsl_writer *w, const ir_value *value, const ir_value *whole,
                        glsl_precedence least)
{
    if (!ir_is_scalar(value->type) || whole->type->rows <= 1) {
        gll_glsl_put_value(w, value, least);
        return;
    }
    gll_glsl_put_type(w, ir_vector_type(value->type->base, whole->type->rows), whole->at);
    util_put_char(w->out, '(');
    gll_glsl_put_value(w, value, GLSL_ANY);
    util_put_char(w->out, ')');
}

/* ---- Operators ---- */

static bool is_bitwise(glsl_precedence precedence)
{
    return precedence >= GLSL_BIT_OR && precedence <= GLSL_BIT_AND;
}

/* Few readers know how bitwise operators rank, so their brackets stay, but in a | b | c. */
static glsl_precedence operand_precedence(const ir_value *value, unsigned index,
                                          glsl_precedence own)
{
    if (is_bitwise(own) && index == 0 && ir_is_op(value->src[0], value->op))
        return own;
    if (is_bitwise(own) || own == GLSL_SHIFT)
        return GLSL_PREFIX;
    bool is_associative = own == GLSL_AND || own == GLSL_OR;
    return index == 0 || is_associative ? own : own + 1;
}

static void put_operand(glsl_writer *w, const ir_value *value, unsigned index, glsl_precedence own,
                        glsl_precedence least)
{
    const ir_value *operand = value->src[index], *other = value->src[!index];
    bool is_shifted = own == GLSL_SHIFT && index == 0;
    bool mixes = own != GLSL_EQUALITY && value->op != IR_mat_mul && !is_shifted;
    bool other_is_wide = other->type->rows > 1 && (index == 1 || !is_splat(other));
    if (is_shifted)
        put_widened(w, operand, value, least);
    else if (is_splat(operand) && (ir_is_scalar(operand->type) || (mixes && other_is_wide)))
        put_narrowed(w, operand, least, is_bitwise(own));
    else
        gll_glsl_put_value(w, operand, least);
}

/* 2 for a constant, 1 for a uniform or an input, and 0 for the rest. */
static unsigned constancy(const ir_value *value)
{
    const ir_var *var = ir_root_var(value->kind == IR_SWIZZLE ? value->src[0] : value);
    return ir_is_constant(value)
               ? 2
               : var && (var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_INPUT);
}

/* The tree has only < and >=, but people write x > 0 and not 0 < x. Among equals, the locations
 * tell which the source had first; but a leaf's is that of its declaration. */
static bool is_turned_round(const ir_value *relation)
{
    const ir_value *left = relation->src[0], *right = relation->src[1];
    if (constancy(left) != constancy(right))
        return constancy(left) > constancy(right);
    return left->count && right->count && left->at > right->at;
}

static void put_infix(glsl_writer *w, const ir_value *value, glsl_operation row)
{
    unsigned first = row.precedence == GLSL_RELATION && is_turned_round(value);
    put_operand(w, value, first, row.precedence, operand_precedence(value, 0, row.precedence));
    util_put_char(w->out, ' ');
    util_put(w->out, !first ? row.symbol : value->op == IR_less ? ">" : "<=");
    util_put_char(w->out, ' ');
    put_operand(w, value, !first, row.precedence, operand_precedence(value, 1, row.precedence));
}

static bool is_negative_literal(const ir_value *value)
{
    return ir_is_scalar(value->type) && glsl_is_negative(value);
}

static void put_prefix(glsl_writer *w, const ir_value *value, glsl_operation row)
{
    const ir_value *operand = value->src[0];
    bool would_decrement =
        value->op == IR_neg && (ir_is_op(operand, IR_neg) || is_negative_literal(operand));
    util_put(w->out, row.symbol);
    gll_glsl_put_value(w, operand, would_decrement ? GLSL_POSTFIX : GLSL_PREFIX);
}

/* What is left of `budget` after one for each node; it stops counting at 0. */
static unsigned spend(const ir_value *value, unsigned budget)
{
    budget--;
    for (unsigned i = 0; budget && i < value->count; i++)
        budget = value->src[i] ? spend(value->src[i], budget) : budget;
    return budget;
}

static unsigned indentation_of_last_line(const util_text *out)
{
    size_t start = out->size;
    while (start > 0 && out->bytes[start - 1] != '\n')
        start--;
    size_t end = start;
    while (end < out->size && out->bytes[end] == ' ')
        end++;
    return (unsigned)(end - start) / GLSL_INDENT;
}

/* A large choice gives each side a line. */
static void put_choice(glsl_writer *w, const ir_value *choice)
{
    unsigned depth = spend(choice, LARGEST_ON_ONE_LINE) ? 0 : indentation_of_last_line(w->out) + 1;
    gll_glsl_put_value(w, choice->src[0], GLSL_OR);
    for (unsigned side = 1; side <= 2; side++) {
        util_put_char(w->out, depth ? '\n' : ' ');
        glsl_put_indent(w, depth);
        util_put(w->out, side == 1 ? "? " : ": ");
        put_widened(w, choice->src[side], choice, side == 1 ? GLSL_OR : GLSL_CHOICE);
    }
}

/* ---- Functions ---- */

void gll_glsl_put_arguments(glsl_writer *w, const ir_value *call)
{
    util_put_char(w->out, '(');
    for (unsigned i = 0; i < call->count; i++) {
        util_put(w->out, i ? ", " : "");
        gll_glsl_put_value(w, call->src[i], GLSL_ANY);
    }
    util_put_char(w->out, ')');
}

static void put_constructor(glsl_writer *w, const ir_value *value)
{
    gll_glsl_put_type(w, value->type, value->at);
    gll_glsl_put_arguments(w, value);
}

/* A function may be all that shows a type, which then needs its extension. */
static void need_type(glsl_writer *w, const ir_value *value)
{
    size_t start = w->out->size;
    if (ir_bit_width(value->type->base) != 32)
        gll_glsl_put_type(w, value->type, value->at);
    w->out->size = start;
}

static void put_built_in(glsl_writer *w, const ir_value *call, glsl_operation row)
{
    gll_glsl_need_feature(w, call->at, row.function, row.feature);
    need_type(w, call);
    bool narrows = true;
    for (unsigned i = 0; i < call->count; i++)
        narrows &= !(row.scalars >> i & 1) || is_splat(call->src[i]);

    util_put(w->out, row.function);
    for (unsigned i = 0; i < call->count; i++) {
        util_put(w->out, i ? ", " : "(");
        if (narrows && row.scalars >> i & 1)
            put_narrowed(w, call->src[i], GLSL_ANY, false);
        else if (row.vectors >> i & 1)
            put_widened(w, call->src[i], call, GLSL_ANY);
        else
            gll_glsl_put_value(w, call->src[i], GLSL_ANY);
    }
    util_put_char(w->out, ')');
}

static void put_mix(glsl_writer *w, const ir_value *choice)
{
    for (unsigned i = 3; i-- > 0;) {
        util_put(w->out, i == 2 ? "mix(" : ", ");
        put_widened(w, choice->src[i], choice, GLSL_ANY);
    }
    util_put_char(w->out, ')');
}

/* ---- Parts ---- */

/* For other languages, prepare/indices.c has left no such choice. */
static bool is_non_uniform(const glsl_writer *w, const ir_value *value)
{
    if (!w->language->vulkan || value->kind != IR_ARRAY_REF)
        return false;
    return gll_ir_chooses_freely(w->shader, value) || is_non_uniform(w, value->src[0]);
}

static void open_non_uniform(glsl_writer *w, gll_location at)
{
    gll_glsl_need_feature(w, at, "nonuniformEXT", GLSL_NON_UNIFORM);
    util_put(w->out, "nonuniformEXT(");
}

/* An index out of range gives an undefined result, but a constant one would not even compile. */
static void put_element(glsl_writer *w, const ir_value *ref)
{
    const ir_value *whole = ref->src[0], *index = ref->src[1];
    uint32_t count = gll_ir_element_count(whole->type);
    if (whole->kind == IR_SWIZZLE && !ir_is_constant(index)) {
        /* Else an index beyond the swizzle could reach a component that it leaves out. */
        gll_glsl_put_type(w, whole->type, whole->at);
        util_put_char(w->out, '(');
        gll_glsl_put_value(w, whole, GLSL_ANY);
        util_put_char(w->out, ')');
    } else {
        gll_glsl_put_value(w, whole, GLSL_POSTFIX);
    }
    if (ir_is_scalar(whole->type))
        return;
    util_put_char(w->out, '[');
    if (ir_is_constant(index)) {
        gll_text_unsigned(w->out, UTIL_MIN(index->bits[0], count ? count - 1 : INT32_MAX));
    } else if (w->language->vulkan && gll_ir_chooses_freely(w->shader, ref)) {
        open_non_uniform(w, ref->at);
        gll_glsl_put_value(w, index, GLSL_ANY);
        util_put_char(w->out, ')');
    } else {
        gll_glsl_put_value(w, index, GLSL_ANY);
    }
    util_put_char(w->out, ']');
}

static void put_member(glsl_writer *w, const ir_value *ref)
{
    const ir_value *record = ref->src[0];
    if (record->type->base != IR_STRUCT)
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, ref->at, "the type of '%s' is not known",
                 ref->name);
    if (record->kind != IR_VAR_REF || !gll_glsl_is_bare(w, record->var)) {
        gll_glsl_put_value(w, record, GLSL_POSTFIX);
        util_put_char(w->out, '.');
    }
    gll_glsl_put_member(w, record->type, ref->member);
}

static void put_swizzle(glsl_writer *w, const ir_value *swizzle)
{
    gll_glsl_put_value(w, swizzle->src[0], GLSL_POSTFIX);
    util_put_char(w->out, '.');
    for (unsigned i = 0; i < swizzle->type->rows; i++)
        util_put_char(w->out, COMPONENTS[ir_swizzle_component(swizzle, i)]);
}

/* ---- Values ---- */

static void put_special(glsl_writer *w, const ir_value *value)
{
    switch (value->op) {
    case IR_convert: put_constructor(w, value); break;
    case IR_csel: (glsl_is_conditional(value, 1) ? put_choice : put_mix)(w, value); break;
    case IR_implicit_array_length:
    case IR_unsized_array_length:
        if (value->op == IR_implicit_array_length && !value->src[0]->type->length)
            gll_glsl_lacks(w, value->at, "length of an array that is sized by its use");
        gll_glsl_put_value(w, value->src[0], GLSL_POSTFIX);
        util_put(w->out, ".length()");
        break;
    default:
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, value->at, "%s has no '%s' of %s",
                 w->language->name, gll_ir_ops[value->op].name,
                 gll_ir_type_name(w->arena, value->src[0]->type));
    }
}

static void put_expression(glsl_writer *w, const ir_value *value, glsl_precedence least)
{
    glsl_operation row = gll_glsl_operation(value);
    bool is_choice = value->op == IR_csel && glsl_is_conditional(value, 1);
    bool is_bracketed = (is_choice ? GLSL_CHOICE : row.precedence) < least;
    if (is_bracketed)
        util_put_char(w->out, '(');
    if (row.symbol)
        (value->count == 1 ? put_prefix : put_infix)(w, value, row);
    else if (row.function)
        put_built_in(w, value, row);
    else
        put_special(w, value);
    if (is_bracketed)
        util_put_char(w->out, ')');
}

/* Vulkan wants the mark on the combined sampler too, if one of its halves has it. */
static void put_call(glsl_writer *w, const ir_value *call)
{
    if (call->callee->intrinsic == IR_INTRINSIC_combine_sampler &&
        (is_non_uniform(w, call->src[0]) || is_non_uniform(w, call->src[1]))) {
        open_non_uniform(w, call->at);
        gll_glsl_put_intrinsic(w, call);
        util_put_char(w->out, ')');
        return;
    }
    if (call->callee->intrinsic) {
        gll_glsl_put_intrinsic(w, call);
        return;
    }
    gll_glsl_put_function_name(w, call->callee);
    gll_glsl_put_arguments(w, call);
}

void gll_glsl_put_value(glsl_writer *w, const ir_value *value, glsl_precedence least)
{
    switch (value->kind) {
    case IR_VAR_REF: gll_glsl_put_variable(w, value->var); break;
    case IR_ARRAY_REF: put_element(w, value); break;
    case IR_RECORD_REF: put_member(w, value); break;
    case IR_SWIZZLE: put_swizzle(w, value); break;
    case IR_EXPRESSION: put_expression(w, value, least); break;
    case IR_TEXTURE: gll_glsl_put_texture(w, value); break;
    case GLSL_CONSTRUCTOR: put_constructor(w, value); break;
    case GLSL_CALL: put_call(w, value); break;
    default: {
        bool is_bracketed = least > GLSL_PREFIX && is_negative_literal(value);
        util_put(w->out, is_bracketed ? "(" : "");
        gll_glsl_put_constant(w, value);
        util_put(w->out, is_bracketed ? ")" : "");
    }
    }
}

/* ---- Assignments ---- */

/* Whether `value` reads just the components that the assignment writes. */
static bool reads_target(const ir_stmt *assignment, const ir_value *value)
{
    if (glsl_writes_whole(assignment))
        return gll_glsl_same_value(assignment->src[0], value);
    if (value->kind != IR_SWIZZLE || value->type != assignment->src[1]->type)
        return false;
    unsigned i = 0;
    for (unsigned mask = assignment->mask; mask; mask &= mask - 1) {
        if (ir_swizzle_component(value, i++) != (unsigned)util_lowest_bit(mask))
            return false;
    }
    return gll_glsl_same_value(assignment->src[0], value->src[0]);
}

/* The row of an operator that has a form with `=`, if the assignment can use that. */
static glsl_operation compound_operator(const ir_stmt *assignment)
{
    const ir_value *value = assignment->src[1];
    if (assignment->kind != IR_ASSIGN || value->kind != IR_EXPRESSION || value->count != 2)
        return (glsl_operation){0};
    glsl_operation row = gll_glsl_operation(value);
    bool is_arithmetic = is_bitwise(row.precedence) || row.precedence >= GLSL_SHIFT;
    return is_arithmetic && reads_target(assignment, value->src[0]) ? row : (glsl_operation){0};
}

void gll_glsl_put_update(glsl_writer *w, const ir_stmt *assignment)
{
    const ir_value *value = assignment->src[1];
    if (!glsl_writes_whole(assignment)) {
        util_put_char(w->out, '.');
        for (unsigned mask = assignment->mask; mask; mask &= mask - 1)
            util_put_char(w->out, COMPONENTS[util_lowest_bit(mask)]);
    }
    glsl_operation row = compound_operator(assignment);
    if (!row.symbol) {
        util_put(w->out, " = ");
        gll_glsl_put_value(w, value, GLSL_ANY);
    } else if (row.precedence == GLSL_SUM && ir_is_integer(value->type->base) &&
               gll_ir_is_splat(value->src[1], 1)) {
        util_put(w->out, value->op == IR_add ? "++" : "--");
    } else {
        util_put_char(w->out, ' ');
        util_put(w->out, row.symbol);
        util_put(w->out, "= ");
        put_operand(w, value, 1, row.precedence, GLSL_ANY);
    }
}
