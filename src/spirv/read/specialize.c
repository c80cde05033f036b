/* Sets specialisation constants, reading each value by its constant's type. */
#include "spirv/read/entry.h"

#include "util/map.h"
#include "util/number.h"

#include <math.h>

/* What the options say about one SpecId: text, or else bits. */
typedef struct request {
    uint32_t id;
    bool is_used;
    const char *text;
    uint64_t bits;
} request;

typedef UTIL_ARRAY(request) requests;

typedef struct scalar_type {
    enum { BOOL, SIGNED, UNSIGNED, FLOAT } kind;
    unsigned width;
} scalar_type;

static request read_request(const spirv_module *module, const char *item, size_t length)
{
    const char *sign = memchr(item, '=', length);
    bool negative;
    uint64_t id;
    if (!sign || !gll_parse_integer(item, (size_t)(sign - item), &negative, &id) || negative ||
        id > UINT32_MAX)
        gll_fail(module->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "a specialisation constant is given as ID=VALUE, not '%.*s'",
                 (int)UTIL_MIN(length, 80), item);
    const char *text =
        gll_arena_string(module->arena, sign + 1, length - (size_t)(sign + 1 - item));
    return (request){.id = (uint32_t)id, .text = text};
}

static requests gather_requests(const spirv_module *module, const gll_options *options)
{
    if (options->specialization_count && !options->specializations)
        gll_fail(module->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the specializations are null");
    requests all = {0};
    for (size_t i = 0; i < options->specialization_count; i++) {
        const gll_specialization *given = &options->specializations[i];
        util_push(module->arena, &all, (request){.id = given->id, .bits = given->bits});
    }
    for (const char *item = options->constants; item && *item; item += *item == ',') {
        size_t length = strcspn(item, ",");
        util_push(module->arena, &all, read_request(module, item, length));
        item += length;
    }
    return all;
}

static scalar_type type_of(const spirv_module *module, const uint32_t *constant)
{
    const uint32_t *type = spirv_definition(module, constant[1]);
    SpvOp op = spirv_op(type);
    if (spirv_op(constant) != SpvOpSpecConstant)
        return (scalar_type){BOOL, 1};
    if ((op != SpvOpTypeInt && op != SpvOpTypeFloat) || !util_is_power_of_two(type[2]) ||
        type[2] < (op == SpvOpTypeInt ? 8 : 16) || type[2] > 64)
        spirv_invalid(module, "%%%u: expected an integer or a float of up to 64 bits", constant[2]);
    return (scalar_type){op == SpvOpTypeFloat ? FLOAT : type[3] ? SIGNED : UNSIGNED, type[2]};
}

/* A number that overflows is no value of the type, though "inf" is one. */
static bool read_float(const char *text, unsigned width, uint64_t *bits)
{
    return gll_parse_float(text, strlen(text), width, bits) &&
           (!isinf(util_float_value(*bits, width)) || strpbrk(text, "iI"));
}

/* A hexadecimal integer with no sign gives the bits, whatever the type. */
static bool read_value(const char *text, scalar_type type, uint64_t *bits)
{
    if (type.kind == BOOL && (!strcmp(text, "true") || !strcmp(text, "false"))) {
        *bits = text[0] == 't';
        return true;
    }
    bool negative;
    bool is_integer = gll_parse_integer(text, strlen(text), &negative, bits);
    if (is_integer && text[0] == '0' && strpbrk(text, "xX"))
        return *bits <= util_low_mask(type.width);
    if (type.kind == FLOAT)
        return read_float(text, type.width, bits);

    uint64_t largest = type.kind == SIGNED ? util_low_mask(type.width - 1) + negative
                       : negative          ? 0
                                           : util_low_mask(type.width);
    if (!is_integer || *bits > largest)
        return false;
    *bits = negative ? -*bits : *bits;
    return true;
}

/* A signed integer is sign-extended, as in its words. */
static uint64_t value_of(const spirv_module *module, const request *asked, scalar_type type)
{
    static const char *const kinds[] = {
        [SIGNED] = "signed integer", [UNSIGNED] = "unsigned integer", [FLOAT] = "float"};
    uint64_t bits = asked->bits;
    if (asked->text && !read_value(asked->text, type, &bits))
        spirv_invalid(module, "specialisation constant %u: expected %s, found '%.80s'", asked->id,
                      type.kind == BOOL ? "true, false, 1 or 0"
                                        : gll_arena_format(module->arena, "a%s %u-bit %s",
                                                           type.width == 8 ? "n" : "", type.width,
                                                           kinds[type.kind]),
                      asked->text);
    if (type.kind == BOOL)
        return bits != 0;
    return type.kind == SIGNED ? (uint64_t)util_sign_extend(bits, type.width)
                               : bits & util_low_mask(type.width);
}

static void set_default(uint32_t *constant, uint64_t bits)
{
    if (spirv_op(constant) != SpvOpSpecConstant)
        constant[0] = (constant[0] & ~SpvOpCodeMask) |
                      (bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
    for (uint32_t word = 3; word < spirv_length(constant); word++, bits >>= 32)
        constant[word] = (uint32_t)bits;
}

void gll_spirv_set_defaults(spirv_module *module, const gll_options *options)
{
    module->current = NULL;
    requests all = gather_requests(module, options);
    if (all.count == 0)
        return;
    util_map latest = {0};
    util_for_each (asked, &all)
        *gll_map_entry(module->arena, &latest, &asked->id, sizeof asked->id) = asked;

    /* The copy is in the module's arena, since a failure is described from it. */
    uint32_t *words = util_duplicate(module->arena, module->words, spirv_size(module));
    module->functions = words + spirv_offset(module, module->functions);
    module->end = words + spirv_offset(module, module->end);
    module->words = words;
    spirv_for_each_global (at, module) {
        SpvOp op = spirv_op(at);
        if (op != SpvOpSpecConstant && op != SpvOpSpecConstantTrue && op != SpvOpSpecConstantFalse)
            continue;
        const spirv_decoration *id = spirv_find_decoration(module, at[2], SpvDecorationSpecId);
        request *asked = id ? gll_map_find(&latest, &id->value, sizeof id->value) : NULL;
        if (!asked)
            continue;
        asked->is_used = true;
        set_default(words + spirv_offset(module, at), value_of(module, asked, type_of(module, at)));
    }
    util_for_each (asked, &all) {
        const request *last = gll_map_find(&latest, &asked->id, sizeof asked->id);
        if (asked->text && !last->is_used)
            spirv_invalid(module, "no specialisation constant has the id %u", asked->id);
    }
}
