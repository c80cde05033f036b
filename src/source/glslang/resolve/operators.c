/* The types and values that GLSL's operators give. */
#include "source/glslang/resolve/constants.h"

#include <math.h>

static bool is_shift(const scan_token *symbol)
{
    return gll_scan_is_any(symbol, "<< >>");
}

static bool is_comparison(const scan_token *symbol)
{
    return gll_scan_is_any(symbol, "== != < > <= >=");
}

static bool is_matrix_product(const scan_token *symbol, const resolve_type *left,
                              const resolve_type *right)
{
    return scan_is(symbol, "*") && left->columns + right->columns > 2 &&
           resolve_components(left) != 1 && resolve_components(right) != 1;
}

const resolve_type *gll_constant_binary_type(resolve_types *types, const scan_token *symbol,
                                             const resolve_type *left, const resolve_type *right)
{
    if (is_comparison(symbol))
        return resolve_vector(types, BASE_BOOL, 1);
    if (!resolve_base_of(left) || !resolve_base_of(right))
        return NULL;
    if (is_shift(symbol))
        return left;
    resolve_base base = resolve_common_base(left->base, right->base);
    if (!is_matrix_product(symbol, left, right))
        return resolve_with_base(types, resolve_components(left) == 1 ? right : left, base);
    return left->columns == 1 ? resolve_vector(types, base, right->columns)
                              : gll_resolve_numeric(types, base, right->columns, left->rows);
}

/* A vector on the left is a row. */
static const resolve_constant *multiply(resolve_folder *f, const resolve_type *type,
                                        const resolve_constant *left, const resolve_constant *right)
{
    unsigned rows = left->type->columns > 1 ? left->type->rows : 1, terms = right->type->rows;
    if (resolve_components(left->type) != rows * terms)
        return NULL;
    resolve_constant *product = gll_constant_new(f, type);
    for (unsigned i = 0; i < resolve_components(type); i++) {
        double sum = 0;
        for (unsigned k = 0; k < terms; k++)
            sum +=
                left->numbers[k * rows + i % rows].real * right->numbers[i / rows * terms + k].real;
        gll_constant_set_real(f, product, i, sum);
    }
    return product;
}

static double on_reals(char symbol, double a, double b)
{
    switch (symbol) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    default: return NAN;
    }
}

/* On bools, `&&` is `&`, and so on. */
static uint64_t on_integers(resolve_folder *f, char symbol, resolve_base base, uint64_t a,
                            uint64_t b)
{
    bool a_is_negative = resolve_is_signed(base) && (int64_t)a < 0;
    bool b_is_negative = resolve_is_signed(base) && (int64_t)b < 0;
    bool divides = symbol == '/' || symbol == '%', shifts = symbol == '<' || symbol == '>';
    if ((divides && b == 0) || (shifts && b >= resolve_width(base))) {
        f->was_undefined = true;
        return 0;
    }
    switch (symbol) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;

    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '<': return a << b;
    case '>': return a_is_negative ? ~(~a >> b) : a >> b;
    default: break;
    }
    uint64_t quotient = (a_is_negative ? 0 - a : a) / (b_is_negative ? 0 - b : b);
    quotient = a_is_negative != b_is_negative ? 0 - quotient : quotient;
    return symbol == '/' ? quotient : a - quotient * b;
}

/* Negative, zero or positive. */
static int order_of(resolve_base base, resolve_number a, resolve_number b)
{
    if (resolve_is_float(base))
        return (a.real > b.real) - (a.real < b.real);
    uint64_t bias = resolve_is_signed(base) ? UINT64_C(1) << 63 : 0;
    return (a.integer + bias > b.integer + bias) - (a.integer + bias < b.integer + bias);
}

/* The order of the first components that differ, in constants of one type. */
static int order_of_first(const resolve_constant *a, const resolve_constant *b)
{
    int order = 0;
    for (uint32_t i = 0; a->parts && a != b && i < resolve_part_count(a->type) && order == 0; i++)
        order = order_of_first(a->parts[i], b->parts[i]);
    for (unsigned i = 0; i < resolve_components(a->type) && order == 0; i++)
        order = order_of(a->type->base, a->numbers[i], b->numbers[i]);
    return order;
}

static const resolve_constant *compare(resolve_folder *f, const resolve_type *type,
                                       const scan_token *symbol, const resolve_constant *left,
                                       const resolve_constant *right)
{
    if (left->type != right->type)
        return NULL;
    int order = order_of_first(left, right);
    resolve_constant *truth = gll_constant_new(f, type);
    truth->numbers->integer = gll_scan_is_any(symbol, order < 0   ? "< <= !="
                                                      : order > 0 ? "> >= !="
                                                                  : "== <= >=");
    return truth;
}

const resolve_constant *gll_constant_binary(resolve_folder *f, const resolve_type *type,
                                            const scan_token *symbol, const resolve_constant *left,
                                            const resolve_constant *right)
{
    if (!is_shift(symbol) && left->type != right->type) {
        resolve_base base = resolve_common_base(left->type->base, right->type->base);
        if (base == BASE_NONE)
            return NULL;
        left = constant_convert(f, left, base);
        right = constant_convert(f, right, base);
    }
    if (is_comparison(symbol))
        return compare(f, type, symbol, left, right);
    if (is_matrix_product(symbol, left->type, right->type))
        return multiply(f, type, left, right);

    bool has_one_left = resolve_components(left->type) == 1;
    bool has_one_right = resolve_components(right->type) == 1;
    if (!has_one_right && resolve_components(right->type) != resolve_components(type))
        return NULL;
    resolve_constant *c = gll_constant_new(f, type);
    for (unsigned i = 0; i < resolve_components(type); i++) {
        resolve_number a = left->numbers[has_one_left ? 0 : i];
        resolve_number b = right->numbers[has_one_right ? 0 : i];
        if (resolve_is_float(type->base))
            gll_constant_set_real(f, c, i, on_reals(*symbol->text, a.real, b.real));
        else
            gll_constant_set_integer(
                f, c, i, on_integers(f, *symbol->text, type->base, a.integer, b.integer), false);
    }
    return c;
}

const resolve_constant *gll_constant_unary(resolve_folder *f, const scan_token *symbol,
                                           const resolve_constant *operand)
{
    if (operand->parts || symbol->length > 1)
        return NULL;
    if (scan_is(symbol, "+"))
        return operand;
    resolve_constant *c = gll_constant_new(f, operand->type);
    for (unsigned i = 0; i < resolve_components(c->type); i++) {
        uint64_t a = operand->numbers[i].integer;
        if (resolve_is_float(c->type->base))
            c->numbers[i].real = -operand->numbers[i].real;
        else if (scan_is(symbol, "!"))
            c->numbers[i].integer = !a;
        else
            gll_constant_set_integer(f, c, i, scan_is(symbol, "-") ? 0 - a : ~a, false);
    }
    return c;
}
