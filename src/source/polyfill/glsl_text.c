/* Prints the IR of a recipe as GLSL. */
#include "source/polyfill/glsl_text.h"

#include "util/number.h"

#include <math.h>

/* In place of a component's index: print the whole value. */
enum { WHOLE = -1 };

enum { INDENT = 4, TALLEST_ON_ONE_LINE = 4 };

typedef struct printer {
    util_text *out;
    uint32_t *numbers; /* by variable: its number among the function's temporaries */
    uint32_t count;
    int indent;
} printer;

static const char component_names[] = "xyzw";

static const char *const infix_operators[IR_OP_COUNT] = {
    [IR_add] = "+",        [IR_sub] = "-",         [IR_mul] = "*",        [IR_div] = "/",
    [IR_less] = "<",       [IR_gequal] = ">=",     [IR_equal] = "==",     [IR_nequal] = "!=",
    [IR_logic_and] = "&&", [IR_logic_or] = "||",   [IR_logic_xor] = "^^", [IR_bit_and] = "&",
    [IR_bit_or] = "|",     [IR_bit_xor] = "^",     [IR_shl] = "<<",       [IR_shr] = ">>",
    [IR_all_equal] = "==", [IR_any_nequal] = "!=",
};

static const char *const prefix_operators[IR_OP_COUNT] = {
    [IR_neg] = "-", [IR_bit_not] = "~", [IR_logic_not] = "!"};

static const char *const functions[IR_OP_COUNT] = {
    [IR_abs] = "abs",
    [IR_sign] = "sign",
    [IR_min] = "min",
    [IR_max] = "max",
    [IR_floor] = "floor",
    [IR_ceil] = "ceil",
    [IR_trunc] = "trunc",
    [IR_round_even] = "roundEven",
    [IR_sat] = "clamp",
    [IR_pack_double_2x32] = "packDouble2x32",
    [IR_pack_int_2x32] = "packInt2x32",
    [IR_pack_uint_2x32] = "packUint2x32",
    [IR_unpack_double_2x32] = "unpackDouble2x32",
    [IR_unpack_int_2x32] = "unpackInt2x32",
    [IR_unpack_uint_2x32] = "unpackUint2x32",
};

static _Noreturn void fail_unprintable(util_text *out, const char *what)
{
    gll_fail(out->arena->job, GLL_ERROR_INTERNAL, GLL_NOWHERE,
             "a recipe has '%s', which GLSL 1.30 cannot say", what);
}

void gll_polyfill_put_type(util_text *out, const ir_type *type)
{
    if (ir_base_in(type->base, IR_TYPES_INT32 | IR_TYPES_FLOAT32))
        util_put(out, "highp ");
    util_put(out, type->name);
}

/* ---- Constants ---- */

/* printf would take a quarter of the time that the layer adds to a shader. */
static void put_hexadecimal(util_text *out, uint64_t bits)
{
    util_put(out, "0x");
    for (int digit = util_highest_bit(bits | 1) / 4; digit >= 0; digit--)
        util_put_char(out, "0123456789abcdef"[bits >> 4 * digit & 15]);
}

static void put_unsigned(util_text *out, uint64_t bits, unsigned width)
{
    if (bits < 128)
        gll_text_unsigned(out, bits);
    else
        put_hexadecimal(out, bits);
    util_put(out, width == 64 ? "ul" : "u");
}

static void put_signed(util_text *out, uint64_t bits, ir_base base)
{
    unsigned width = ir_bit_width(base);
    /* The smallest number has no literal, since its magnitude does not fit. */
    if (bits == ~util_low_mask(width - 1)) {
        gll_text_format(out, "%s(", ir_scalar_type(base)->name);
        put_unsigned(out, bits & util_low_mask(width), width);
        util_put_char(out, ')');
        return;
    }
    if ((int64_t)bits > 0xffff)
        put_hexadecimal(out, bits);
    else
        gll_text_signed(out, (int64_t)bits);
    util_put(out, width == 64 ? "l" : "");
}

static void put_float(util_text *out, uint64_t bits, unsigned width)
{
    if (isfinite(util_float_value(bits, width))) {
        gll_text_float(out, bits, width);
        util_put(out, width == 64 ? "lf" : "");
    } else if (width == 64) {
        gll_text_format(out, "packDouble2x32(uvec2(0x%xu, 0x%xu))", (unsigned)bits,
                        (unsigned)(bits >> 32));
    } else {
        gll_text_format(out, "uintBitsToFloat(0x%xu)", (unsigned)bits);
    }
}

static void put_scalar(util_text *out, ir_base base, uint64_t bits)
{
    if (base == IR_BOOL)
        util_put(out, bits ? "true" : "false");
    else if (ir_is_float(base))
        put_float(out, bits, ir_bit_width(base));
    else if (ir_is_signed(base))
        put_signed(out, bits, base);
    else
        put_unsigned(out, bits, ir_bit_width(base));
}

void gll_polyfill_put_constant(util_text *out, const ir_value *constant)
{
    util_put(out, constant->type->name);
    for (unsigned i = 0; i < constant->type->rows; i++) {
        util_put(out, i ? ", " : "(");
        put_scalar(out, constant->type->base, constant->bits[i]);
    }
    util_put_char(out, ')');
}

/* ---- Values ---- */

static void put_value(printer *p, const ir_value *value, int component);

static void put_name(const printer *p, const ir_var *var)
{
    util_put(p->out, var->name);
    util_put_char(p->out, '_');
    if (p->numbers[var->id])
        gll_text_unsigned(p->out, p->numbers[var->id]);
}

static bool is_shift(const ir_value *value)
{
    return value->op == IR_shl || value->op == IR_shr;
}

/* GLSL's comparisons, logic and ?: take only scalars, and most functions want equal sizes. */
static bool needs_splitting(const ir_value *value)
{
    if (value->kind == IR_SWIZZLE)
        return value->src[0]->type->rows == 1 && value->type->rows > 1;
    if (value->kind != IR_EXPRESSION || value->type->rows == 1 ||
        (gll_ir_ops[value->op].flags & IR_OP_WHOLE))
        return false;
    if (value->op == IR_csel || (value->type->base == IR_BOOL && value->op != IR_convert))
        return true;
    return value->src[0]->type->rows == 1 && (is_shift(value) || !infix_operators[value->op]);
}

/* Looks through the nodes that only pick a component. */
static const ir_value *pick(const ir_value *value, int *component)
{
    for (;;) {
        if (value->type->rows == 1)
            *component = 0;
        if (*component == WHOLE)
            return value;
        if (value->kind == IR_SWIZZLE) {
            *component = (int)ir_swizzle_component(value, (unsigned)*component);
            value = value->src[0];
        } else if (ir_is_op(value, IR_vector)) {
            value = value->src[*component];
        } else {
            return value;
        }
    }
}

static bool is_compound(const ir_value *value, int component)
{
    if (ir_is_constant(value))
        return component != WHOLE && value->type->base != IR_BOOL &&
               ir_base_in(value->type->base, IR_TYPES_SIGNED | IR_TYPES_FLOAT) &&
               (value->bits[component] >> (ir_bit_width(value->type->base) - 1) & 1);
    return value->kind == IR_EXPRESSION && !(component == WHOLE && needs_splitting(value)) &&
           (infix_operators[value->op] || value->op == IR_csel || value->op == IR_neg);
}

/* Parentheses stand wherever a reader might need them: all but in a + b + c and a * b + c. */
static void put_operand(printer *p, const ir_value *parent, unsigned index, int component)
{
    const ir_value *operand = pick(parent->src[index], &component);
    bool is_sum = ir_is_op(parent, IR_add) || ir_is_op(parent, IR_sub);
    bool is_chain = index == 0 && parent->kind == IR_EXPRESSION && parent->count == 2 &&
                    (gll_ir_ops[parent->op].flags & IR_OP_COMMUTES) &&
                    ir_is_op(operand, parent->op);
    bool is_bare =
        !is_compound(operand, component) || is_chain || (is_sum && ir_is_op(operand, IR_mul));
    util_put(p->out, is_bare ? "" : "(");
    put_value(p, operand, component);
    util_put(p->out, is_bare ? "" : ")");
}

static const char *bitcast_function(ir_base from, ir_base to)
{
    switch (ir_is_float(from) ? to : from) {
    case IR_INT: return ir_is_float(from) ? "floatBitsToInt" : "intBitsToFloat";
    case IR_UINT: return ir_is_float(from) ? "floatBitsToUint" : "uintBitsToFloat";
    case IR_INT64: return ir_is_float(from) ? "doubleBitsToInt64" : "int64BitsToDouble";
    default: return ir_is_float(from) ? "doubleBitsToUint64" : "uint64BitsToDouble";
    }
}

static void put_call(printer *p, const ir_value *call, int component)
{
    const char *name = functions[call->op];
    if (call->op == IR_bitcast)
        name = bitcast_function(call->src[0]->type->base, call->type->base);
    else if (call->op == IR_convert || call->op == IR_vector)
        name = (component == WHOLE ? call->type : ir_scalar_type(call->type->base))->name;
    if (!name)
        fail_unprintable(p->out, gll_ir_ops[call->op].name);

    util_put(p->out, name);
    for (unsigned i = 0; i < call->count; i++) {
        util_put(p->out, i ? ", " : "(");
        put_value(p, call->src[i], component);
    }
    util_put(p->out, call->op == IR_sat ? ", 0.0, 1.0)" : ")");
}

/* A large choice gives each side a line. */
static void put_choice(printer *p, const ir_value *choice, int component)
{
    bool is_large = choice->height > TALLEST_ON_ONE_LINE;
    put_operand(p, choice, 0, component);
    p->indent += INDENT;
    for (unsigned side = 1; side <= 2; side++) {
        gll_text_format(p->out, "%s%*s ", is_large ? "\n" : " ", is_large ? p->indent + 1 : 0,
                        side == 1 ? "?" : ":");
        put_operand(p, choice, side, component);
    }
    p->indent -= INDENT;
}

static void put_expression(printer *p, const ir_value *value, int component)
{
    if (prefix_operators[value->op]) {
        util_put(p->out, prefix_operators[value->op]);
        put_operand(p, value, 0, component);
    } else if (infix_operators[value->op]) {
        put_operand(p, value, 0, component);
        util_put_char(p->out, ' ');
        util_put(p->out, infix_operators[value->op]);
        util_put_char(p->out, ' ');
        /* Mesa takes only 32-bit shift counts. */
        bool narrows = is_shift(value) && ir_bit_width(value->src[1]->type->base) == 64;
        util_put(p->out, narrows ? "int(" : "");
        put_operand(p, value, 1, component);
        util_put(p->out, narrows ? ")" : "");
    } else if (value->op == IR_csel) {
        put_choice(p, value, component);
    } else {
        put_call(p, value, component);
    }
}

static void put_component_name(const printer *p, const ir_value *value, int component)
{
    if (component == WHOLE || value->type->rows == 1)
        return;
    util_put_char(p->out, '.');
    util_put_char(p->out, component_names[component]);
}

static void put_value(printer *p, const ir_value *value, int component)
{
    value = pick(value, &component);
    if (component == WHOLE && (needs_splitting(value) || ir_is_constant(value))) {
        util_put(p->out, value->type->name);
        for (int i = 0; i < value->type->rows; i++) {
            util_put(p->out, i ? ", " : "(");
            put_value(p, value, i);
        }
        util_put_char(p->out, ')');
    } else if (ir_is_constant(value)) {
        put_scalar(p->out, value->type->base, value->bits[component]);
    } else if (value->kind == IR_VAR_REF) {
        put_name(p, value->var);
        put_component_name(p, value, component);
    } else if (value->kind == IR_SWIZZLE) {
        put_operand(p, value, 0, WHOLE);
        util_put_char(p->out, '.');
        for (unsigned i = 0; i < value->type->rows; i++)
            util_put_char(p->out, component_names[ir_swizzle_component(value, i)]);
    } else if (value->kind != IR_EXPRESSION) {
        fail_unprintable(p->out, "an array or a struct");
    } else if (gll_ir_ops[value->op].flags & IR_OP_WHOLE) {
        put_expression(p, value, WHOLE);
        put_component_name(p, value, component);
    } else {
        put_expression(p, value, component);
    }
}

/* ---- Statements ---- */

static bool initializes(const ir_stmt *stmt, const ir_var *var)
{
    return stmt && stmt->kind == IR_ASSIGN && stmt->src[0]->kind == IR_VAR_REF &&
           stmt->src[0]->var == var && stmt->src[1]->type == var->type;
}

static void put_assignment(printer *p, const ir_stmt *stmt)
{
    put_value(p, stmt->src[0], WHOLE);
    if (stmt->src[0]->type != stmt->src[1]->type) {
        util_put_char(p->out, '.');
        for (unsigned mask = stmt->mask; mask; mask &= mask - 1)
            util_put_char(p->out, component_names[util_lowest_bit(mask)]);
    }
    util_put(p->out, " = ");
    put_value(p, stmt->src[1], WHOLE);
}

void gll_glsl_put_body(util_text *out, const ir_shader *shader, const ir_function *function)
{
    printer p = {out, UTIL_NEW_ARRAY(out->arena, uint32_t, shader->var_count), 0, INDENT};
    ir_for_each_stmt (stmt, &function->body) {
        util_put(out, "    ");
        if (stmt->kind == IR_DECLARE) {
            p.numbers[stmt->var->id] = ++p.count;
            gll_polyfill_put_type(out, stmt->var->type);
            util_put_char(out, ' ');
            if (initializes(stmt->next, stmt->var)) {
                stmt = stmt->next;
                put_assignment(&p, stmt);
            } else {
                put_name(&p, stmt->var);
            }
        } else if (stmt->kind == IR_ASSIGN) {
            put_assignment(&p, stmt);
        } else if (stmt->kind == IR_RETURN) {
            util_put(out, "return ");
            put_value(&p, stmt->src[0], WHOLE);
        } else {
            fail_unprintable(out, "control flow");
        }
        util_put(out, ";\n");
    }
}
