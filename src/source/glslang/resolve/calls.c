/* Finds the overload that a call means.
 *
 * glslang sees every source as the newest version, in which an int argument matches a uint
 * parameter. Where that could change which overload an older source calls, the conversions that the
 * source relies on are written out:
 *
 *     int f(uint x);  int f(float x);
 *     f(i);                                becomes      f(float(i));
 */
#include "source/glslang/resolve/resolver.h"

/* From worst to best. */
typedef enum match { NO_MATCH, MATCH_SINCE_400, MATCH_AS_FLOAT, EXACT_MATCH } match;

/* What is unknown matches anything. */
static match match_argument(const resolve_type *argument, const resolve_type *parameter)
{
    if (!argument || argument == parameter)
        return EXACT_MATCH;
    if (argument->element && parameter->element) /* whose lengths may be estimates */
        return match_argument(argument->element, parameter->element) == EXACT_MATCH ? EXACT_MATCH
                                                                                    : NO_MATCH;
    if (!argument->base || !resolve_converts(argument->base, parameter->base) ||
        argument->columns != parameter->columns ||
        (argument->rows != parameter->rows && argument->rows != 0))
        return NO_MATCH;
    if (argument->base == parameter->base)
        return EXACT_MATCH;
    return resolve_is_float(parameter->base) ? MATCH_AS_FLOAT : MATCH_SINCE_400;
}

static match match_overload(const resolve_overload *overload, const resolve_value *arguments,
                            size_t count)
{
    match worst = overload->parameters.count == count ? EXACT_MATCH : NO_MATCH;
    for (size_t i = 0; i < count && worst != NO_MATCH; i++) {
        resolve_parameter parameter = overload->parameters.items[i];
        match next = parameter.is_out && arguments[i].type
                         ? match_argument(parameter.type, arguments[i].type)
                         : match_argument(arguments[i].type, parameter.type);
        worst = UTIL_MIN(worst, next);
    }
    return worst;
}

/* As a prototype and its definition have. */
static bool have_same_parameters(const resolve_overload *a, const resolve_overload *b)
{
    for (uint32_t i = 0; i < a->parameters.count; i++) {
        if (a->parameters.items[i].type != b->parameters.items[i].type)
            return false;
    }
    return true;
}

static void convert_integer(resolver *r, resolve_value *argument, const resolve_type *type)
{
    resolve_base base = resolve_base_of(argument->type);
    if (base == BASE_NONE || resolve_is_float(base) || !resolve_is_float(type->base))
        return;
    *argument = gll_resolve_convert(r, *argument, type);
    gll_front_wrap(&r->edits, argument->first, argument->last, UTIL_JOIN(r->arena, type->name, "("),
                   ")");
}

typedef struct choice {
    const resolve_overload *best; /* null if none matches */
    match match;
    bool is_ambiguous;
    bool has_newer_match; /* one overload matches only since 4.00 */
} choice;

static choice choose(const resolve_symbol *function, const resolve_value *arguments, size_t count)
{
    choice c = {.match = NO_MATCH};
    util_for_each (overload, &function->overloads) {
        match found = match_overload(overload, arguments, count);
        c.has_newer_match |= found == MATCH_SINCE_400;
        if (found > c.match)
            c = (choice){overload, found, false, c.has_newer_match};
        else if (c.best && found == c.match)
            c.is_ambiguous |= !have_same_parameters(c.best, overload);
    }
    return c;
}

/* Returns the type of the result, unless only glslang can tell. */
static const resolve_type *call_own(resolver *r, choice c, resolve_value *arguments, size_t count)
{
    bool has_rival = c.has_newer_match && c.match == MATCH_AS_FLOAT;
    if (c.is_ambiguous || (has_rival && !r->rules.has_older_overloading))
        return NULL;
    for (size_t i = 0; has_rival && i < count; i++) {
        if (!c.best->parameters.items[i].is_out)
            convert_integer(r, &arguments[i], c.best->parameters.items[i].type);
    }
    return c.best->result;
}

/* These built-ins have overloads for ints, uints and floats, so only the last takes a mixture. */
static void convert_mixed_integers(resolver *r, const scan_token *name, resolve_value *arguments,
                                   size_t count)
{
    unsigned bases = 0;
    for (size_t i = 0; i < count; i++)
        bases |=
            1u << (resolve_components(arguments[i].type) ? arguments[i].type->base : BASE_NONE);
    if (bases != (1u << BASE_INT | 1u << BASE_UINT) ||
        !gll_scan_is_any(name, "min max clamp equal notEqual lessThan lessThanEqual greaterThan "
                               "greaterThanEqual"))
        return;
    for (size_t i = 0; i < count; i++)
        convert_integer(r, &arguments[i],
                        resolve_with_base(&r->types, arguments[i].type, BASE_FLOAT));
}

resolve_value gll_resolve_call(resolver *r, const scan_token *name, resolve_value *arguments,
                               size_t count)
{
    const resolve_symbol *own = scan_find(&r->symbols, name);
    choice c = own ? choose(own, arguments, count) : (choice){0};
    if (c.best)
        return gll_resolve_result(r, call_own(r, c, arguments, count), NULL, arguments, count);

    if (r->rules.has_older_overloading)
        convert_mixed_integers(r, name, arguments, count);
    const resolve_type *given[CONSTANT_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < count && i < CONSTANT_MAX_ARGUMENTS; i++)
        given[i] = arguments[i].type;
    const resolve_type *type = gll_constant_built_in_type(&r->types, name, given, count);
    const resolve_constant *const *constants =
        type ? gll_resolve_constants(r, arguments, count) : NULL;
    resolve_value result = gll_resolve_result(
        r, type, constants ? gll_constant_built_in(&r->folder, type, name, constants, count) : NULL,
        arguments, count);

    /* Only since release 16 does glslang take these for constants. */
    if (result.constant && !result.is_estimate && resolve_base_of(type) != BASE_DOUBLE &&
        gll_scan_is_any(name, "sinh cosh tanh asinh acosh atanh")) {
        gll_front_edit(&r->edits, name, r->last, gll_constant_spell(r->arena, result.constant));
        result.is_rounded = false;
    }
    return result;
}
