/* Declarations and their qualifiers. */
#include "ir/arithmetic.h"
#include "ir/format.h"
#include "ir/simplify.h"
#include "ir/text/parser.h"
#include "util/nearest.h"
#include "util/number.h"

static ir_var_extra *extras(text_parser *p, ir_var *var)
{
    return gll_ir_edit_extras(p->b.shader, var);
}

/* Mesa prints a block's streams as "stream(0,1,0,0)". */
static int32_t streams_by_component(text_parser *p)
{
    text_expect(p, '(');
    text_span list = gll_text_atom(p, "four streams");
    int32_t streams = IR_STREAM_BY_COMPONENT;
    for (size_t i = 0; i < 4; i++) {
        if (list.length != 7 || list.start[2 * i] < '0' || list.start[2 * i] > '3')
            TEXT_FAIL(p, list.start, "expected four streams from 0 to 3");
        streams |= (list.start[2 * i] - '0') << (2 * i);
    }
    text_expect(p, ')');
    return streams;
}

static void read_format(text_parser *p, ir_var *var, text_span word)
{
    const ir_format *format = gll_ir_find_format(word.start, word.length);
    const char *hexadecimal = gll_arena_format(p->job->scratch, "0x%.*s", SPAN_ARGUMENTS(word));
    bool negative;
    uint64_t number;
    if (format)
        extras(p, var)->image_format = format;
    else if (gll_parse_integer(hexadecimal, strlen(hexadecimal), &negative, &number) &&
             number <= INT32_MAX)
        extras(p, var)->layout[IR_LAYOUT_FORMAT] = (int32_t)number;
    else
        TEXT_FAIL(p, word.start, "unknown image format '%.*s'", SPAN_ARGUMENTS(word));
}

static bool read_layout(text_parser *p, ir_var *var, text_span word)
{
    size_t layout = 0;
    while (layout < IR_LAYOUT_COUNT && !span_take(&word, gll_ir_layout_names[layout]))
        layout++;
    if (layout == IR_LAYOUT_FORMAT)
        read_format(p, var, word);
    else if (layout == IR_LAYOUT_STREAM && word.length == 0)
        extras(p, var)->layout[layout] = streams_by_component(p);
    else if (layout == IR_LAYOUT_STREAM)
        extras(p, var)->layout[layout] = (int32_t)gll_text_number(p, word) & 3;
    else if (layout < IR_LAYOUT_COUNT)
        extras(p, var)->layout[layout] = (int32_t)gll_text_number(p, word);
    return layout < IR_LAYOUT_COUNT;
}

static bool read_flag(ir_var *var, text_span word)
{
    int bit = gll_ir_find_name(gll_ir_qualifier_names, word);
    if (bit >= 0)
        var->qualifiers |= 1u << bit;
    return bit >= 0;
}

/* Mesa runs the precision on without a blank: "flathighp". */
static bool read_interpolation(text_parser *p, ir_var *var, text_span word)
{
    for (size_t i = GLL_INTERPOLATION_SMOOTH; gll_ir_interpolation_names[i]; i++) {
        if (span_take(&word, gll_ir_interpolation_names[i])) {
            extras(p, var)->interpolation = (gll_interpolation)i;
            return word.length == 0 || read_flag(var, word);
        }
    }
    return false;
}

static void read_qualifiers(text_parser *p, ir_var *var)
{
    text_expect(p, '(');
    while (!text_accept(p, ')')) {
        text_span word = gll_text_atom(p, "a qualifier or ')'");
        int mode = gll_ir_find_name(gll_ir_mode_names, word);
        if (mode > 0 && var->mode)
            TEXT_FAIL(p, word.start, "'%s' conflicts with '%s'", gll_ir_mode_names[mode],
                      gll_ir_mode_names[var->mode]);
        if (mode > 0)
            var->mode = (uint8_t)mode;
        if (mode < 0 && !read_flag(var, word) && !read_interpolation(p, var, word) &&
            !read_layout(p, var, word))
            TEXT_FAIL(p, word.start, "unknown qualifier '%.*s'", SPAN_ARGUMENTS(word));
    }
}

/* Any word may name a block that the dump never defines. But such a type is met first on a uniform
 * or the like, so a near miss on an ordinary variable is a typing mistake. */
static void check_for_misspelt_type(text_parser *p, const ir_type *type, const char *at)
{
    type = ir_without_arrays(type);
    if (type->base != IR_UNDEFINED || strchr(type->name, '@'))
        return;
    util_nearest nearest = {.wanted = type->name, .length = strlen(type->name)};
    for (unsigned base = 0; base < IR_SCALAR_COUNT; base++) {
        for (unsigned shape = 0; shape < 4 * 4; shape++) {
            const char *name = gll_ir_numeric_types[base][shape / 4][shape % 4].name;
            if (name)
                gll_nearest_offer(&nearest, name);
        }
    }
    if (nearest.distance <= 2 && nearest.length > 2)
        TEXT_FAIL(p, at, "unknown type '%s'; did you mean '%s'?", type->name, nearest.best);
}

/* Mesa keeps an initialiser as it was written, ahead of GLSL's implicit conversion. */
static ir_value *read_initializer(text_parser *p, const ir_type *type)
{
    ir_value *constant = gll_text_constant(p);
    const ir_type *written = constant->type;
    if (!ir_is_numeric(type) || type->rows != written->rows || type->columns != written->columns)
        return constant;
    return gll_ir_simplify(&p->b, ir_convert(&p->b, constant, type->base));
}

ir_var *gll_text_declaration(text_parser *p, bool is_global)
{
    ir_var *var = gll_ir_variable(&p->b, "", &gll_ir_void_type, IR_MODE_AUTO);
    read_qualifiers(p, var);
    const char *type_start = p->at;
    uint32_t types_before = p->types.count;
    var->type = gll_text_type(p);
    p->b.shader->scalar_types |= var->type->contains;
    if (ir_is_private(var) && p->types.count > types_before)
        check_for_misspelt_type(p, var->type, type_start);

    text_span spelling = gll_text_atom(p, "the variable's name");
    var->name = gll_text_name(p, spelling);
    gll_built_in built_in = gll_ir_find_built_in(var->name);
    if (built_in)
        extras(p, var)->built_in = built_in;
    var->numbered = gll_text_stem_length(spelling) < spelling.length;
    text_expect(p, ')');

    if (span_is(gll_text_peek_head(p), "constant"))
        extras(p, var)->initializer = read_initializer(p, var->type);
    if (span_is(gll_text_peek_head(p), "constant"))
        extras(p, var)->constant_value = gll_text_constant(p);
    gll_text_bind(p, var, spelling, is_global);
    return var;
}
