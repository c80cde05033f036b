/* The formulas are those of GLSL 4.60, section 8, as the importer writes them. */
#include "source/write/code/tidy/idioms.h"

#include "util/number.h"

#include <math.h>

/* A pattern is in prefix order, and has operations and these: */
enum {
    X = GLSL_OP_COUNT, /* the built-in's arguments, each the same value wherever it stands */
    Y,
    Z,
    T,    /* likewise, but no argument */
    ZERO, /* constants, in every component */
    ONE,
    TWO,
    THREE,
    INFINITE,
    YZX, /* swizzles of the pattern that follows */
    ZXY,
    SPILLED, /* T, which the statement before assigns with the pattern that follows */
};

enum { LONGEST_PATTERN = 20, ARGUMENTS = 3 };

typedef struct matcher {
    const uint8_t *next;
    const ir_stmt *previous;
    ir_value *bound[T - X + 1];
    const ir_value *repeats[LONGEST_PATTERN]; /* which the built-in no longer evaluates */
    unsigned repeat_count;
    unsigned spilled_reads;
} matcher;

typedef struct idiom {
    uint8_t op;
    bool (*applies)(ir_value *const *x, const ir_value *whole); /* null for always */
    uint8_t pattern[LONGEST_PATTERN];
} idiom;

static double number(const ir_value *constant, unsigned index)
{
    ir_base base = constant->type->base;
    uint64_t bits = ir_constant_bits(constant, index);
    if (ir_is_float(base))
        return util_float_value(bits, ir_bit_width(base));
    return ir_is_signed(base) ? (double)(int64_t)bits : (double)bits;
}

/* Otherwise clamp is undefined, where min and max are not. */
static bool has_ordered_bounds(ir_value *const *x, const ir_value *whole)
{
    bool is_ordered = ir_is_constant(x[1]) && ir_is_constant(x[2]) &&
                      !ir_base_in(whole->type->base, IR_TYPES_INT64);
    for (unsigned i = 0; is_ordered && i < whole->type->rows; i++)
        is_ordered = number(x[1], i) <= number(x[2], i);
    return is_ordered;
}

static bool takes_floats(ir_value *const *x, const ir_value *whole)
{
    return ir_is_float(x[0]->type->base) && x[0]->type->rows == whole->type->rows;
}

static bool gives_same_floats(ir_value *const *x, const ir_value *whole)
{
    return ir_is_float(whole->type->base) && x[1]->type == whole->type;
}

static bool keeps_type(ir_value *const *x, const ir_value *whole)
{
    return ir_is_float(whole->type->base) && x[0]->type == whole->type &&
           (!x[1] || x[1]->type == whole->type) && (!x[2] || x[2]->type == whole->type);
}

static bool takes_alike(ir_value *const *x, const ir_value *whole)
{
    (void)whole;
    return x[0]->type == x[1]->type;
}

static bool takes_bools(ir_value *const *x, const ir_value *whole)
{
    (void)whole;
    return x[0]->type->base == IR_BOOL && x[0]->type->rows > 1;
}

/* clang-format off */
#define OTHER_LEG IR_sqrt, IR_mul, IR_sub, ONE, X, IR_add, X, ONE

static const idiom IDIOMS[] = {
    {GLSL_length,      NULL,               {IR_sqrt, IR_dot, X, X}},
    {GLSL_distance,    takes_alike,        {GLSL_length, IR_sub, X, Y}},
    {GLSL_normalize,   NULL,               {IR_mul, X, IR_rsq, IR_dot, X, X}},
    {GLSL_cross,       keeps_type,         {IR_sub, IR_mul, YZX, X, ZXY, Y, IR_mul, ZXY, X, YZX, Y}},
    {GLSL_reflect,     NULL,               {IR_sub, X, IR_mul, IR_mul, IR_dot, Y, X, TWO, Y}},
    {GLSL_faceforward, keeps_type,         {IR_csel, IR_less, IR_dot, Z, Y, ZERO, X, IR_neg, X}},
    {GLSL_tan,         NULL,               {IR_div, IR_sin, X, IR_cos, X}},
    {GLSL_asin,        keeps_type,         {IR_atan2, X, OTHER_LEG}},
    {GLSL_acos,        keeps_type,         {IR_atan2, OTHER_LEG, X}},
    {GLSL_clamp,       has_ordered_bounds, {IR_min, IR_max, X, Y, Z}},
    {GLSL_step,        gives_same_floats,  {IR_convert, IR_logic_not, IR_less, Y, X}},
    {GLSL_smoothstep,  NULL,               {IR_mul, IR_mul, SPILLED, GLSL_clamp, IR_div, IR_sub, Z, X,
                                            IR_sub, Y, X, ZERO, ONE, T, IR_sub, THREE, IR_mul, T, TWO}},
    {GLSL_fwidth,      NULL,               {IR_add, IR_abs, IR_dfdx, X, IR_abs, IR_dfdy, X}},
    {GLSL_isnan,       takes_floats,       {IR_nequal, X, X}},
    {GLSL_isinf,       takes_floats,       {IR_equal, IR_abs, X, INFINITE}},
    {IR_all_equal,     takes_alike,        {IR_all_equal, IR_equal, X, Y, ONE}},
    {IR_any_nequal,    takes_alike,        {IR_any_nequal, IR_nequal, X, Y, ZERO}},
    {GLSL_all,         takes_bools,        {IR_all_equal, X, ONE}},
    {GLSL_any,         takes_bools,        {IR_any_nequal, X, ZERO}},
};
/* clang-format on */

/* Only scalars, but for bools: a wider constant could be what gives the formula its size. */
static bool is_number(const ir_value *value, double wanted)
{
    bool is_equal = ir_is_constant(value) && (ir_is_scalar(value->type) || wanted == INFINITY ||
                                              value->type->base == IR_BOOL);
    for (unsigned i = 0; is_equal && i < value->type->rows; i++)
        is_equal = number(value, i) == wanted;
    return is_equal;
}

static bool bind(matcher *m, unsigned name, ir_value *value)
{
    ir_value **bound = &m->bound[name - X];
    m->spilled_reads += name == T;
    if (!*bound) {
        *bound = value;
        return true;
    }
    if (name != T)
        m->repeats[m->repeat_count++] = value;
    return gll_glsl_same_value(*bound, value);
}

static bool match(matcher *m, ir_value *value)
{
    enum { YZX_BITS = 1 | 2 << 2, ZXY_BITS = 2 | 1 << 4 };
    unsigned item = *m->next++;
    if (item >= X && item <= T)
        return bind(m, item, value);
    if (item >= ZERO && item <= INFINITE)
        return is_number(value, item == INFINITE ? INFINITY : (double)(item - ZERO));
    if (item == YZX || item == ZXY)
        return value->kind == IR_SWIZZLE && value->type->rows == 3 &&
               value->swizzle == (item == YZX ? YZX_BITS : ZXY_BITS) && match(m, value->src[0]);
    if (item == SPILLED)
        return tidy_is_read_of(value, tidy_assigned(m->previous)) && bind(m, T, value) &&
               match(m, m->previous->src[1]);

    bool matches = value->kind == IR_EXPRESSION && value->op == item;
    for (unsigned i = 0; matches && i < value->count; i++)
        matches = match(m, value->src[i]);
    return matches;
}

/* Whether nothing but the formula uses the statement before, if the formula does. */
static bool owns_spill(const tidy_usage *usage, const matcher *m)
{
    if (!m->spilled_reads)
        return true;
    const tidy_variable *variable = tidy_variable_of(usage, m->bound[T - X]->var);
    return variable->is_temporary && variable->reads == m->spilled_reads && variable->writes == 1;
}

ir_value *gll_tidy_find_idiom(tidy_usage *usage, ir_block *block, ir_stmt *stmt, ir_value *value)
{
    for (const idiom *row = IDIOMS; row < IDIOMS + UTIL_COUNT(IDIOMS); row++) {
        if (row->pattern[0] != value->op)
            continue;
        if (row->pattern[1] < GLSL_OP_COUNT && !ir_is_op(value->src[0], row->pattern[1]))
            continue;
        matcher m = {.next = row->pattern, .previous = block ? stmt->previous : NULL};
        if (!match(&m, value) || (row->applies && !row->applies(m.bound, value)) ||
            !owns_spill(usage, &m) || gll_tidy_is_hidden(usage, row->op))
            continue;
        for (unsigned i = 0; i < m.repeat_count; i++)
            gll_tidy_count_reads(usage, m.repeats[i], -1);
        if (m.spilled_reads)
            gll_ir_unlink(block, stmt->previous);
        unsigned count = 0;
        while (count < ARGUMENTS && m.bound[count])
            count++;
        usage->b.at = value->at;
        return gll_tidy_operation(&usage->b, row->op, value->type, count, m.bound);
    }
    return value;
}
