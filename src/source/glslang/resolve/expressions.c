/* Reads expressions, by recursive descent. */
#include "source/glslang/resolve/resolver.h"

static resolve_value read_unary(resolver *r);

static resolve_value spanning(resolver *r, const scan_token *first, resolve_value value)
{
    value.first = first;
    value.last = r->last;
    return value;
}

static resolve_value of_constant(const resolve_constant *constant)
{
    return (resolve_value){.type = constant ? constant->type : NULL, .constant = constant};
}

/* ---- Lists ---- */

/* Reads items onto the stack of operands, up to and with the closing bracket. A list in braces has
 * the type that it initialises. */
static size_t read_items(resolver *r, const char *closing, const resolve_type *whole)
{
    size_t count = 0;
    while (!scan_is(r->at, closing)) {
        resolve_value item =
            gll_resolve_initializer(r, gll_resolve_part_type(&r->types, whole, count++));
        util_push(r->arena, &r->operands, item);
        if (!resolve_accept(r, ","))
            break;
    }
    resolve_accept(r, closing);
    return count;
}

/* They stay valid until more is read. */
static resolve_value *pop_items(resolver *r, size_t count)
{
    r->operands.count -= (uint32_t)count;
    return count > 0 ? r->operands.items + r->operands.count : NULL;
}

resolve_value gll_resolve_initializer(resolver *r, const resolve_type *type)
{
    const scan_token *first = r->at;
    if (!resolve_accept(r, "{"))
        return gll_resolve_convert(r, gll_resolve_assignment(r), type);
    resolve_enter(r);
    size_t count = read_items(r, "}", type);
    resolve_value *items = pop_items(r, count);
    for (size_t i = 0; i < count; i++) /* since the braces are no expression */
        gll_resolve_settle(r, &items[i]);
    r->depth--;
    return spanning(r, first, gll_resolve_construct(r, type, items, count));
}

/* ---- Operands ---- */

/* Reads from after the opening parenthesis. */
static resolve_value read_construction(resolver *r, const resolve_type *type)
{
    size_t count = read_items(r, ")", NULL);
    return gll_resolve_construct(r, type, pop_items(r, count), count);
}

static resolve_value read_word(resolver *r)
{
    const resolve_type *type = gll_resolve_named_type(r, r->at);
    const scan_token *name = resolve_advance(r);
    if (type)
        type = gll_resolve_dimensions(r, type);
    if (resolve_accept(r, "(")) {
        if (type)
            return read_construction(r, type);
        resolve_accept(r, "void");
        size_t count = read_items(r, ")", NULL);
        return gll_resolve_call(r, name, pop_items(r, count), count);
    }
    resolve_value variable = gll_resolve_variable(r, name);
    gll_resolve_count_variable(r, &variable);
    return variable.type ? variable : of_constant(gll_constant_literal(&r->folder, name));
}

static resolve_value read_primary(resolver *r)
{
    const scan_token *first = r->at;
    resolve_value value = {0};
    if (first->kind == SCAN_WORD) {
        value = read_word(r);
    } else if (first->kind == SCAN_NUMBER || first->kind == SCAN_STRING) {
        value = of_constant(gll_constant_literal(&r->folder, resolve_advance(r)));
    } else if (resolve_accept(r, "(")) {
        value = gll_resolve_expression(r);
        resolve_accept(r, ")");
    }
    return spanning(r, first, value);
}

/* `operands` are the whole and any index. Only the part is copied from a block. */
static resolve_value part_of(resolver *r, resolve_value *operands, size_t count,
                             const uint64_t *index)
{
    resolve_value whole = *operands;
    operands->is_in_block = false;
    resolve_constant *folded = NULL;
    if (whole.constant && index && *index < resolve_part_count(whole.type)) {
        folded = UTIL_NEW(r->arena, resolve_constant);
        *folded = gll_constant_part(&r->types, whole.constant, (uint32_t)*index);
    }
    const resolve_type *type = gll_resolve_part_type(&r->types, whole.type, index ? *index : 0);
    resolve_value part = gll_resolve_result(r, type, folded, operands, count);
    part.is_in_block = whole.is_in_block || (whole.type && whole.type->is_block);
    return part;
}

static resolve_value read_index(resolver *r, resolve_value whole)
{
    resolve_value operands[] = {whole, gll_resolve_expression(r)};
    resolve_accept(r, "]");
    const resolve_constant *index = operands[1].constant;
    return part_of(r, operands, 2, index && index->numbers ? &index->numbers->integer : NULL);
}

static resolve_value swizzle(resolver *r, resolve_value vector, const scan_token *letters)
{
    static const char names[] = "xyzwrgbastpq";
    const resolve_type *type = resolve_vector(&r->types, vector.type->base, letters->length);
    resolve_constant *chosen = type && vector.constant ? gll_constant_new(&r->folder, type) : NULL;
    for (unsigned i = 0; chosen && i < letters->length; i++) {
        const char *name = memchr(names, letters->text[i], sizeof names - 1);
        if (name && (name - names) % 4 < (ptrdiff_t)vector.type->rows)
            chosen->numbers[i] = vector.constant->numbers[(name - names) % 4];
        else
            chosen = NULL;
    }
    return gll_resolve_result(r, type, chosen, &vector, 1);
}

static resolve_value length_of(resolver *r, resolve_value whole)
{
    const resolve_type *type = resolve_vector(&r->types, BASE_INT, 1);
    resolve_constant *length = gll_constant_new(&r->folder, type);
    length->numbers->integer = resolve_part_count(whole.type);
    bool is_known = length->numbers->integer > 0;
    return (resolve_value){.type = type,
                           .constant = is_known ? length : NULL,
                           .is_estimate = is_known && whole.type->has_estimated_length};
}

static resolve_value read_field(resolver *r, resolve_value whole)
{
    const scan_token *name = resolve_advance(r);
    if (resolve_accept(r, "(") && resolve_accept(r, ")"))
        return length_of(r, whole);
    if (resolve_base_of(whole.type) && name->kind == SCAN_WORD)
        return swizzle(r, whole, name);
    const uint32_t *member = whole.type ? scan_find(&whole.type->member_indices, name) : NULL;
    return member ? part_of(r, &whole, 1, &(uint64_t){*member}) : (resolve_value){0};
}

static resolve_value read_postfix(resolver *r)
{
    const scan_token *first = r->at;
    for (resolve_value value = read_primary(r);; value = spanning(r, first, value)) {
        if (resolve_accept(r, "["))
            value = read_index(r, value);
        else if (resolve_accept(r, "."))
            value = read_field(r, value);
        else if (resolve_accept(r, "(")) /* after an array of a type that is not followed */
            value = read_construction(r, NULL);
        else if (resolve_accept(r, "++") || resolve_accept(r, "--"))
            value = gll_resolve_result(r, value.type, NULL, &value, 1);
        else
            return value;
    }
}

static resolve_value read_prefixed(resolver *r)
{
    const scan_token *symbol = resolve_advance(r);
    resolve_value operand = read_unary(r);
    const resolve_constant *folded =
        operand.constant ? gll_constant_unary(&r->folder, symbol, operand.constant) : NULL;
    return spanning(r, symbol, gll_resolve_result(r, operand.type, folded, &operand, 1));
}

static resolve_value read_unary(resolver *r)
{
    resolve_enter(r);
    bool has_prefix = r->at->kind == SCAN_SYMBOL && gll_scan_is_any(r->at, "+ - ! ~ ++ --");
    resolve_value value = has_prefix ? read_prefixed(r) : read_postfix(r);
    r->depth--;
    return value;
}

/* ---- Operators ---- */

static resolve_value combine(resolver *r, const scan_token *symbol, resolve_value operands[2])
{
    const resolve_constant *left = operands[0].constant, *right = operands[1].constant;
    const resolve_type *type =
        gll_constant_binary_type(&r->types, symbol, operands[0].type, operands[1].type);
    if (!left || !right)
        gll_resolve_count_copy(r, operands); /* only comparisons take arrays and structs */
    return gll_resolve_result(
        r, type,
        type && left && right ? gll_constant_binary(&r->folder, type, symbol, left, right) : NULL,
        operands, 2);
}

/* The scanner splits `<<=` in two. */
static bool is_at_assignment(const resolver *r)
{
    const scan_token *symbol = r->at;
    if (symbol->kind != SCAN_SYMBOL)
        return false;
    return scan_is(symbol + 1, "=") ? gll_scan_is_any(symbol, "<< >>")
                                    : gll_scan_is_any(symbol, "= += -= *= /= %= &= |= ^=");
}

/* Reads operands and the operators between them that bind more tightly than `precedence`. */
static resolve_value read_binary(resolver *r, unsigned precedence)
{
    resolve_value left = read_unary(r);
    for (unsigned next; (next = gll_scan_precedence(r->at)) > precedence && !is_at_assignment(r);) {
        const scan_token *symbol = resolve_advance(r);
        left = combine(r, symbol, (resolve_value[]){left, read_binary(r, next)});
    }
    return left;
}

static resolve_value read_choice(resolver *r, resolve_value condition)
{
    resolve_value operands[3] = {condition, gll_resolve_expression(r)};
    resolve_accept(r, ":");
    operands[2] = gll_resolve_assignment(r);
    operands[1] = gll_resolve_convert(r, operands[1], operands[2].type);
    operands[2] = gll_resolve_convert(r, operands[2], operands[1].type);

    const resolve_constant *const *constants = gll_resolve_constants(r, operands, 3);
    const resolve_constant *chosen = constants && constants[0]->numbers
                                         ? constants[constants[0]->numbers->integer ? 1 : 2]
                                         : NULL;
    return gll_resolve_result(r, operands[1].type ? operands[2].type : NULL, chosen, operands, 3);
}

resolve_value gll_resolve_assignment(resolver *r)
{
    resolve_enter(r);
    resolve_value value = read_binary(r, 0);
    if (resolve_accept(r, "?")) {
        value = read_choice(r, value);
    } else if (is_at_assignment(r)) {
        resolve_advance(r);
        resolve_accept(r, "=");
        value = gll_resolve_result(r, value.type, NULL,
                                   (resolve_value[]){value, gll_resolve_assignment(r)}, 2);
    }
    r->depth--;
    return value;
}

resolve_value gll_resolve_expression(resolver *r)
{
    resolve_value value = gll_resolve_assignment(r);
    while (resolve_accept(r, ",")) {
        resolve_value operands[] = {value, gll_resolve_assignment(r)};
        value = gll_resolve_result(r, operands[1].type, NULL, operands, 2);
    }
    return value;
}
