/* Carries constants up through an expression, and hands them to glslang where that ends.
 *
 * glslang holds every constant as a double, so it would fold int(0.7 * 10.0) to 6. Where rounding
 * has made a difference, it is given the result. It still gets the expression, to check:
 *
 *     float a[int(0.7 * 10.0)];      becomes      float a[(true ? int(7) : int(0.7 * 10.0))];
 */
#include "source/glslang/resolve/resolver.h"

/* Of arrays and structs in a constant, since costs.c recurses on them. */
enum { MAX_DEPTH = GLL_MAX_NESTING };

void gll_resolve_settle(resolver *r, resolve_value *value)
{
    if (!value->is_rounded)
        return;
    const char *spelling = gll_constant_spell(r->arena, value->constant);
    gll_front_wrap(&r->edits, value->first, value->last,
                   UTIL_JOIN(r->arena, "(true ? ", spelling, " : "), ")");
    value->is_rounded = false;

    /* The choice has lost the precision that the expression lends to the operation around it. */
    if (value->is_high && value->type->base == BASE_FLOAT) {
        gll_front_wrap(&r->edits, value->first, value->last, "(" RESOLVE_HIGH_ONE " * ", ")");
        r->needs_high_one = true;
    }
}

void gll_resolve_use(resolver *r, resolve_value *value)
{
    gll_resolve_settle(r, value);
    if (value->constant)
        gll_resolve_count_constant(r, value);
    else if (value->is_in_block)
        gll_resolve_count_copy(r, value);
}

const resolve_constant *const *gll_resolve_constants(resolver *r, const resolve_value *operands,
                                                     size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!operands[i].constant)
            return NULL;
    }
    const resolve_constant **constants = UTIL_NEW_ARRAY(r->arena, const resolve_constant *, count);
    for (size_t i = 0; i < count; i++)
        constants[i] = operands[i].constant;
    return count > 0 ? constants : NULL;
}

resolve_value gll_resolve_result(resolver *r, const resolve_type *type,
                                 const resolve_constant *folded, resolve_value *operands,
                                 size_t count)
{
    resolve_value result = {.type = folded ? folded->type : type,
                            .constant = folded,
                            .first = count > 0 ? operands->first : r->last,
                            .last = r->last,
                            .is_rounded = r->folder.has_rounded,
                            .is_estimate = r->folder.was_undefined};
    r->folder.has_rounded = r->folder.was_undefined = false;
    for (size_t i = 0; i < count; i++) {
        result.is_rounded |= operands[i].is_rounded;
        result.is_estimate |= operands[i].is_estimate;
        result.is_high |= operands[i].is_high;
    }
    if (folded && folded->numbers && !result.is_estimate)
        return result;

    /* The result will not be spelt, so its operands are. */
    result.is_rounded = false;
    for (size_t i = 0; i < count; i++) {
        if (folded)
            gll_resolve_settle(r, &operands[i]);
        else
            gll_resolve_use(r, &operands[i]);
    }
    return result;
}

resolve_value gll_resolve_convert(resolver *r, resolve_value value, const resolve_type *type)
{
    resolve_base from = resolve_base_of(value.type), to = resolve_base_of(type);
    if (from == to || !resolve_converts(from, to))
        return value;
    resolve_value converted = gll_resolve_result(
        r, resolve_with_base(&r->types, value.type, to),
        value.constant ? constant_convert(&r->folder, value.constant, to) : NULL, &value, 1);
    converted.last = value.last;
    return converted;
}

/* An array's length, and those of its elements, come from the arguments. */
static resolve_value construct_aggregate(resolver *r, const resolve_type *type,
                                         resolve_value *arguments, size_t count)
{
    if (type->element && count > 0) {
        const resolve_type *element = type->element->element ? arguments->type : type->element;
        type =
            gll_resolve_array(&r->types, element ? element : type->element, (uint32_t)count, false);
    }
    bool fits = count == resolve_part_count(type) && type->depth <= MAX_DEPTH;
    for (size_t i = 0; i < count; i++) {
        const resolve_type *part = gll_resolve_part_type(&r->types, type, i);
        arguments[i] = gll_resolve_convert(r, arguments[i], part);
        fits &= arguments[i].type == part;
    }
    resolve_constant whole = {.type = type, .parts = gll_resolve_constants(r, arguments, count)};
    return gll_resolve_result(
        r, type, fits && whole.parts ? util_duplicate(r->arena, &whole, sizeof whole) : NULL,
        arguments, count);
}

resolve_value gll_resolve_construct(resolver *r, const resolve_type *type, resolve_value *arguments,
                                    size_t count)
{
    if (resolve_is_aggregate(type))
        return construct_aggregate(r, type, arguments, count);
    const resolve_constant *const *constants =
        resolve_base_of(type) ? gll_resolve_constants(r, arguments, count) : NULL;
    return gll_resolve_result(
        r, type, constants ? gll_constant_construct(&r->folder, type, constants, count) : NULL,
        arguments, count);
}
