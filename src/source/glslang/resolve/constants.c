/* Makes, converts, takes apart and spells constants. */
#include "source/glslang/resolve/constants.h"

#include "source/glslang/legacy.h"
#include "util/number.h"

#include <math.h>

resolve_constant *gll_constant_new(resolve_folder *f, const resolve_type *type)
{
    resolve_constant *c = UTIL_NEW(f->types->arena, resolve_constant);
    c->type = type;
    c->numbers = UTIL_NEW_ARRAY(f->types->arena, resolve_number, resolve_components(type));
    return c;
}

void gll_constant_set_real(resolve_folder *f, resolve_constant *c, unsigned index, double value)
{
    resolve_base base = c->type->base;
    unsigned width = resolve_width(base);
    if (resolve_is_float(base)) {
        c->numbers[index].real = util_float_value(util_float_round(value, width), width);
        f->has_rounded |= c->numbers[index].real != value;
        f->was_undefined |= isnan(value);
    } else if (base == BASE_BOOL) {
        c->numbers[index].integer = value != 0;
    } else {
        double end = ldexp(1, (int)width - resolve_is_signed(base));
        value = trunc(value);
        if (value >= (resolve_is_signed(base) ? -end : 0) && value < end)
            c->numbers[index].integer = value < 0 ? 0 - (uint64_t)-value : (uint64_t)value;
        else
            f->was_undefined = true;
    }
}

void gll_constant_set_integer(resolve_folder *f, resolve_constant *c, unsigned index,
                              uint64_t value, bool is_signed)
{
    switch (c->type->base) {
    case BASE_BOOL: c->numbers[index].integer = value != 0; break;
    case BASE_INT: c->numbers[index].integer = (uint64_t)(int64_t)(int32_t)value; break;
    case BASE_UINT: c->numbers[index].integer = (uint32_t)value; break;
    case BASE_INT64:
    case BASE_UINT64: c->numbers[index].integer = value; break;
    default: gll_constant_set_real(f, c, index, is_signed ? (double)(int64_t)value : (double)value);
    }
}

double gll_constant_real(const resolve_constant *c, unsigned index)
{
    resolve_number number = c->numbers[resolve_components(c->type) == 1 ? 0 : index];
    if (resolve_is_float(c->type->base))
        return number.real;
    return resolve_is_signed(c->type->base) ? (double)(int64_t)number.integer
                                            : (double)number.integer;
}

static resolve_base base_of_literal(scan_number number)
{
    bool is_wide = number.width == 64;
    switch (number.kind) {
    case SCAN_SIGNED: return is_wide ? BASE_INT64 : BASE_INT;
    case SCAN_UNSIGNED: return is_wide ? BASE_UINT64 : BASE_UINT;
    case SCAN_FLOAT: return is_wide ? BASE_DOUBLE : number.width == 16 ? BASE_HALF : BASE_FLOAT;
    default: return BASE_NONE;
    }
}

const resolve_constant *gll_constant_literal(resolve_folder *f, const scan_token *token)
{
    bool is_true = scan_is(token, "true");
    scan_number number = gll_scan_number(token);
    resolve_base base = is_true || scan_is(token, "false") ? BASE_BOOL : base_of_literal(number);
    if (base == BASE_NONE)
        return NULL;
    resolve_constant *c = gll_constant_new(f, resolve_vector(f->types, base, 1));
    if (resolve_is_float(base))
        c->numbers->real = util_float_value(number.bits, number.width);
    else
        gll_constant_set_integer(f, c, 0, number.bits + is_true, false);
    return c;
}

static void copy_component(resolve_folder *f, resolve_constant *to, unsigned index,
                           const resolve_constant *from, unsigned from_index)
{
    resolve_number number = from->numbers[from_index];
    if (resolve_is_float(from->type->base))
        gll_constant_set_real(f, to, index, number.real);
    else
        gll_constant_set_integer(f, to, index, number.integer, resolve_is_signed(from->type->base));
}

/* A scalar fills a vector, or the diagonal of a matrix. A matrix lies over the identity. */
static void spread(resolve_folder *f, resolve_constant *to, const resolve_constant *from)
{
    bool is_scalar = resolve_components(from->type) == 1;
    for (unsigned i = 0; i < resolve_components(to->type); i++) {
        unsigned column = i / to->type->rows, row = i % to->type->rows;
        if (is_scalar && (to->type->columns == 1 || row == column))
            copy_component(f, to, i, from, 0);
        else if (column < from->type->columns && row < from->type->rows)
            copy_component(f, to, i, from, column * from->type->rows + row);
        else
            gll_constant_set_real(f, to, i, row == column);
    }
}

const resolve_constant *gll_constant_construct(resolve_folder *f, const resolve_type *type,
                                               const resolve_constant *const *arguments,
                                               size_t count)
{
    resolve_constant *c = gll_constant_new(f, type);
    if (count == 1 && (resolve_components(arguments[0]->type) == 1 ||
                       (arguments[0]->type->columns > 1 && type->columns > 1))) {
        spread(f, c, arguments[0]);
        return c;
    }
    unsigned filled = 0, size = resolve_components(type);
    for (size_t i = 0; i < count; i++) {
        for (unsigned j = 0; j < resolve_components(arguments[i]->type) && filled < size; j++)
            copy_component(f, c, filled++, arguments[i], j);
    }
    return filled == size ? c : NULL;
}

resolve_constant gll_constant_part(resolve_types *types, const resolve_constant *whole,
                                   uint32_t index)
{
    if (whole->parts)
        return *whole->parts[index];
    const resolve_type *type = gll_resolve_part_type(types, whole->type, index);
    return (resolve_constant){.type = type, .numbers = whole->numbers + (size_t)index * type->rows};
}

const char *gll_constant_spell(util_arena *arena, const resolve_constant *c)
{
    static const char *const suffixes[BASE_COUNT] = {
        [BASE_UINT] = "u", [BASE_INT64] = "ul", [BASE_UINT64] = "ul", [BASE_DOUBLE] = "lf"};
    resolve_base base = c->type->base;
    util_text text = {.arena = arena};
    util_put(&text, c->type->name);
    for (unsigned i = 0; i < resolve_components(c->type); i++) {
        util_put_char(&text, i ? ',' : '(');
        if (resolve_is_float(base))
            gll_front_put_literal(&text, c->numbers[i].real);
        else if (base == BASE_INT)
            gll_text_signed(&text, (int64_t)c->numbers[i].integer);
        else
            gll_text_unsigned(&text, c->numbers[i].integer);
        util_put(&text, suffixes[base] ? suffixes[base] : "");
    }
    util_put_char(&text, ')');
    return gll_text_string(&text);
}
