/* Values: constants, references, expressions and texture operations. */
#include "ir/text/parser.h"
#include "ir/texture.h"
#include "ir/typecheck.h"
#include "util/nearest.h"
#include "util/number.h"

/* ---- Constants ---- */

static uint64_t read_number(text_parser *p, ir_base base)
{
    text_span word = gll_text_atom(p, "a number");
    unsigned width = base == IR_BOOL ? 1 : ir_bit_width(base);
    uint64_t bits = 0;
    bool negative = false, fits;
    if (ir_is_float(base)) {
        fits = gll_parse_float(word.start, word.length, width, &bits);
    } else {
        /* A hexadecimal number may give a signed type's bits. */
        bool is_bits = word.length > 2 && (word.start[1] | 0x20) == 'x';
        fits = gll_parse_integer(word.start, word.length, &negative, &bits);
        uint64_t highest = util_low_mask(width - (ir_is_signed(base) && !is_bits));
        fits = fits && bits <= (!negative ? highest : ir_is_signed(base) ? highest + 1 : 0);
    }
    if (!fits)
        TEXT_FAIL(p, word.start, "'%.*s' is not a value of type %s", SPAN_ARGUMENTS(word),
                  ir_scalar_type(base)->name);
    return negative ? -bits : bits;
}

static const ir_type *read_constant_words(text_parser *p);

static void read_part(text_parser *p, const ir_type *wanted)
{
    gll_location at = text_location(p, p->at);
    const ir_type *found = read_constant_words(p);
    if (!gll_ir_same_type(wanted, found) || wanted->components != found->components)
        gll_ir_fail_type(p->job, at, "a constant's part", gll_ir_type_name(p->job->scratch, wanted),
                         found);
}

/* A constant of a struct that the dump never defines shows all its members. */
static const ir_type *read_implied_struct(text_parser *p, const ir_type *undefined)
{
    UTIL_ARRAY(ir_member) members = {0};
    while (text_accept(p, '(')) {
        const char *name = gll_text_name(p, gll_text_atom(p, "a member's name"));
        const ir_type *type = read_constant_words(p);
        util_push(p->job->scratch, &members, (ir_member){.name = name, .type = type});
        text_expect(p, ')');
    }
    return gll_ir_struct_type(p->b.shader, text_location(p, p->at), undefined->name, members.items,
                              members.count, IR_STRUCT_IMPLIED);
}

static const ir_type *read_array(text_parser *p, const ir_type *type)
{
    if (type->length == 0 || type->is_concrete) {
        for (uint32_t i = 0; i < type->length; i++)
            read_part(p, type->element);
        return type;
    }
    const ir_type *element = read_constant_words(p);
    for (uint32_t i = 1; i < type->length; i++)
        read_part(p, element);
    return gll_ir_array_type(p->b.shader, text_location(p, p->at), element, type->length, 0);
}

/* Appends a constant's components to p->words, and returns its type. */
static const ir_type *read_constant_words(text_parser *p)
{
    text_descend(p);
    if (!text_accept_exactly(p, "(constant ") && !gll_text_accept_head(p, "constant"))
        gll_text_fail_expected(p, "(constant ...)");
    const ir_type *type = gll_text_type(p);
    text_expect(p, '(');
    for (uint32_t i = 0; ir_is_numeric(type) && i < type->components; i++)
        util_push(p->job->scratch, &p->words, read_number(p, type->base));
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        text_expect(p, '(');
        text_span name = gll_text_atom(p, "a member's name");
        if (strcmp(gll_text_name(p, name), type->members[i].name) != 0)
            TEXT_FAIL(p, name.start, "expected the member '%s'", type->members[i].name);
        read_part(p, type->members[i].type);
        text_expect(p, ')');
    }
    if (type->base == IR_ARRAY)
        type = read_array(p, type);
    else if (type->base == IR_UNDEFINED)
        type = read_implied_struct(p, type);
    text_expect(p, ')');
    text_expect(p, ')');
    p->depth--;
    return type;
}

ir_value *gll_text_constant(text_parser *p)
{
    gll_location at = text_location(p, p->at);
    p->words.count = 0;
    const ir_type *type = read_constant_words(p);
    p->b.at = at;
    return gll_ir_constant(&p->b, type, p->words.items);
}

/* ---- Expressions ---- */

/* What a spelling means. A conversion's also names the operand's scalar type. */
typedef struct operation {
    ir_op op;
    ir_base from;
} operation;

static bool take_conversion_name(text_span *word, const char *ending, ir_base *base)
{
    static const ir_base LONGEST_FIRST[] = {IR_INT64, IR_UINT64, IR_FLOAT16, IR_INT,
                                            IR_UINT,  IR_FLOAT,  IR_DOUBLE,  IR_BOOL};
    for (size_t i = 0; i < UTIL_COUNT(LONGEST_FIRST); i++) {
        *base = LONGEST_FIRST[i];
        if (span_take(word, gll_ir_conversion_name(*base)))
            return span_take(word, ending);
    }
    return false;
}

static bool find_conversion(text_span word, operation *found)
{
    ir_base to;
    found->op = span_take(&word, "bitcast_") ? IR_bitcast : IR_convert;
    if (!take_conversion_name(&word, "2", &found->from) || !take_conversion_name(&word, "", &to))
        return false;
    if (found->op == IR_convert && span_take(&word, "mp"))
        found->op = IR_to_mediump;
    return word.length == 0;
}

static operation find_operation(text_parser *p, text_span word)
{
    operation found = {0};
    util_nearest nearest = {.wanted = word.start, .length = word.length};
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (!ir_is_conversion(op) && span_is(word, gll_ir_ops[op].spelling))
            return (operation){.op = op};
    }
    if (find_conversion(word, &found))
        return found;
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (!ir_is_conversion(op))
            gll_nearest_offer(&nearest, gll_ir_ops[op].spelling);
    }
    TEXT_FAIL(p, word.start, "unknown operator '%.*s'; did you mean '%s'?", SPAN_ARGUMENTS(word),
              nearest.best);
}

static operation read_operation(text_parser *p, text_span word)
{
    void **entry = gll_map_entry(p->job->scratch, &p->operations, word.start, word.length);
    if (!*entry) {
        operation found = find_operation(p, word);
        *entry = util_duplicate(p->job->scratch, &found, sizeof found);
    }
    return *(operation *)*entry;
}

/* Only the types tell what `*` means. */
static ir_op choose_product(const ir_type *result, const ir_type *left, const ir_type *right)
{
    if (ir_base_in(result->base, IR_TYPES_INT64) &&
        (ir_base_in(left->base, IR_TYPES_INT32) || ir_base_in(right->base, IR_TYPES_INT32)))
        return IR_mul_wide;
    bool has_matrix = ir_is_matrix(left) || ir_is_matrix(right);
    return has_matrix && !ir_is_scalar(left) && !ir_is_scalar(right) ? IR_mat_mul : IR_mul;
}

static void check_conversion_name(text_parser *p, const ir_value *expr, text_span word)
{
    char name[IR_CONVERSION_NAME_SIZE];
    gll_ir_spell_conversion(expr, name);
    if (!span_is(word, name))
        TEXT_FAIL(p, word.start, "the conversion from %s to %s is spelt '%s', not '%.*s'",
                  expr->src[0]->type->name, expr->type->name, name, SPAN_ARGUMENTS(word));
}

static ir_value *read_expression(text_parser *p, gll_location at)
{
    const ir_type *type = gll_text_type(p);
    text_span word = gll_text_atom(p, "an operator");
    operation found = read_operation(p, word);
    ir_value *operands[IR_MAX_OPERANDS];
    unsigned count = 0;
    while (count < IR_MAX_OPERANDS && !text_at(p, ')'))
        operands[count++] = gll_text_value(p);

    /* Mesa 22 leaves this of frexp on a scalar double. */
    if (found.op == IR_vector && count == 1 && ir_is_scalar(type) && operands[0]->type == type)
        return operands[0];
    if (found.op == IR_mul && count == 2)
        found.op = choose_product(type, operands[0]->type, operands[1]->type);
    p->b.at = at;
    if (ir_is_conversion(found.op) && count == 1 && ir_is_unknown(operands[0])) {
        if (!ir_is_numeric(type) || !ir_with_base(type, found.from)->name)
            gll_ir_fail_type(p->job, at, "a conversion's result", "a scalar or a vector", type);
        /* `i2i` and `u2u` always change the width. */
        bool is_from_narrow = found.from == type->base && ir_base_in(found.from, IR_TYPES_INT32);
        operands[0]->type = ir_with_base(
            type, is_from_narrow ? ir_integer_base(16, found.from == IR_INT) : found.from);
    }
    ir_value *expr = gll_ir_expression(&p->b, found.op, type, count, operands);
    if (ir_is_conversion(found.op))
        check_conversion_name(p, expr, word);
    return expr;
}

/* ---- Texture operations ---- */

enum { MOST_TEXTURE_ITEMS = 8 };

/* A value, the two gradients, a bare number or "()". Their count tells the layout. */
typedef struct texture_item {
    const char *start;
    ir_value *values[2];
    text_span word;
} texture_item;

static void read_texture_item(text_parser *p, texture_item *item)
{
    *item = (texture_item){.start = p->at, .word = {"()", 2}};
    if (!text_at(p, '(')) {
        item->word = gll_text_atom(p, "an operand or ')'");
    } else if (gll_text_peek_head(p).length) {
        item->values[0] = gll_text_value(p);
    } else {
        text_expect(p, '(');
        for (unsigned i = 0; i < 2 && !text_at(p, ')'); i++)
            item->values[i] = gll_text_value(p);
        text_expect(p, ')');
    }
}

static ir_value *read_texture(text_parser *p, ir_texture_op op, gll_location at)
{
    const ir_texture_form *form = &gll_ir_texture_forms[op];
    const ir_type *type = gll_text_type(p);
    texture_item *items = UTIL_NEW_ARRAY(p->job->scratch, texture_item, MOST_TEXTURE_ITEMS);
    size_t count = 0;
    while (count < MOST_TEXTURE_ITEMS && !text_at(p, ')'))
        read_texture_item(p, &items[count++]);

    const char *layout = NULL;
    size_t expected = strlen(form->layouts[0]);
    for (size_t i = 0; i < IR_TEXTURE_LAYOUTS && form->layouts[i]; i++)
        layout = strlen(form->layouts[i]) == count ? form->layouts[i] : layout;
    if (!layout)
        gll_fail(p->job, GLL_ERROR_INVALID, at, "operands of '%s': expected %zu, found %zu",
                 form->name, expected, count);

    ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {0};
    bool is_sparse = false;
    for (const texture_item *item = items; *layout; layout++, item++) {
        bool fits = !item->values[1] == (*layout != 'G');
        if (*layout == 's') {
            is_sparse = span_is(item->word, "1");
            fits = is_sparse || span_is(item->word, "0");
        } else if (item->values[0]) {
            memcpy(&operands[gll_ir_texture_operand(*layout)], item->values,
                   (*layout == 'G' ? 2 : 1) * sizeof *operands);
        } else {
            fits = *layout > 'Z' && span_is(item->word, gll_ir_texture_absence(*layout));
        }
        if (!fits)
            TEXT_FAIL(p, item->start, "'%s' does not take this operand here", form->name);
    }
    p->b.at = at;
    ir_value *texture = gll_ir_texture(&p->b, op, type, operands);
    texture->flags |= is_sparse ? IR_VALUE_SPARSE : 0;
    return texture;
}

/* ---- References ---- */

unsigned gll_text_components(text_parser *p, text_span letters)
{
    unsigned swizzle;
    if (!ir_read_swizzle(letters.start, letters.length, &swizzle))
        TEXT_FAIL(p, letters.start, "expected up to four of the letters xyzw, found '%.*s'",
                  SPAN_ARGUMENTS(letters));
    return swizzle;
}

static ir_value *read_var_ref(text_parser *p, gll_location at)
{
    p->b.at = at;
    return gll_ir_load(&p->b, gll_text_find_variable(p, gll_text_atom(p, "a variable")));
}

static ir_value *read_swizzle(text_parser *p, gll_location at)
{
    text_span letters = gll_text_atom(p, "components");
    unsigned swizzle = gll_text_components(p, letters);
    ir_value *vector = gll_text_value(p);
    p->b.at = at;
    return gll_ir_swizzle(&p->b, vector, swizzle, (unsigned)letters.length);
}

static ir_value *read_array_ref(text_parser *p, gll_location at)
{
    ir_value *array = gll_text_value(p);
    ir_value *index = gll_text_value(p);
    p->b.at = at;
    return gll_ir_array_ref(&p->b, array, index);
}

/* Where members share a name, "name@2" means the third member. */
static ir_value *read_record_ref(text_parser *p, gll_location at)
{
    ir_value *record = gll_text_value(p);
    text_span spelling = gll_text_atom(p, "a member's name");
    size_t skipped = gll_text_stem_length(spelling) + 1;
    p->b.at = at;
    if (skipped > spelling.length)
        return gll_ir_record_ref_by_name(&p->b, record, gll_text_name(p, spelling));
    text_span digits = {spelling.start + skipped, spelling.length - skipped};
    return gll_ir_record_ref(&p->b, record, gll_text_number(p, digits));
}

static ir_value *read_form(text_parser *p, text_span head, gll_location at)
{
    if (span_is(head, "var_ref"))
        return read_var_ref(p, at);
    if (span_is(head, "expression"))
        return read_expression(p, at);
    if (span_is(head, "swiz"))
        return read_swizzle(p, at);
    if (span_is(head, "array_ref"))
        return read_array_ref(p, at);
    if (span_is(head, "record_ref"))
        return read_record_ref(p, at);
    for (ir_texture_op op = 0; op < IR_TEXTURE_OP_COUNT; op++) {
        if (span_is(head, gll_ir_texture_forms[op].name))
            return read_texture(p, op, at);
    }
    if (span_is(head, "samples"))
        return read_texture(p, IR_TEXTURE_SAMPLES, at);
    TEXT_FAIL(p, head.start, "expected a value such as 'expression' or 'var_ref', found '%.*s'",
              SPAN_ARGUMENTS(head));
}

ir_value *gll_text_value(text_parser *p)
{
    gll_location at = text_location(p, p->at);
    bool is_expression = text_accept_exactly(p, "(expression ");
    bool is_var_ref = !is_expression && text_accept_exactly(p, "(var_ref ");
    if (!is_expression && !is_var_ref) {
        if (span_is(gll_text_peek_head(p), "constant"))
            return gll_text_constant(p);
        if (!text_accept(p, '('))
            gll_text_fail_expected(p, "a value");
    }
    text_descend(p);
    ir_value *value = is_expression ? read_expression(p, at)
                      : is_var_ref  ? read_var_ref(p, at)
                                    : read_form(p, gll_text_atom(p, "a kind of value"), at);
    text_expect(p, ')');
    p->depth--;
    return value;
}
