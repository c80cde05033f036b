/* Types and the definitions of structs. */
#include "ir/text/parser.h"

static void **type_entry(text_parser *p, text_span spelling)
{
    return gll_map_entry(p->job->scratch, &p->types, spelling.start, spelling.length);
}

static const ir_type *named_type(text_parser *p, text_span spelling)
{
    void **entry = type_entry(p, spelling);
    if (!*entry)
        *entry = (void *)gll_ir_find_builtin_type(spelling);
    ir_opaque opaque;
    if (!*entry && gll_ir_read_opaque_name(spelling, &opaque))
        *entry = (void *)gll_ir_opaque_type(p->b.shader, p->b.at, opaque);
    if (!*entry) {
        const char *name = gll_arena_string(p->job->scratch, spelling.start, spelling.length);
        *entry = (void *)gll_ir_named_type(p->b.shader, IR_UNDEFINED, name);
    }
    return *entry;
}

static uint32_t array_stride(text_parser *p)
{
    if (text_at(p, ')'))
        return 0;
    text_span word = gll_text_atom(p, "')'");
    if (!span_take(&word, "stride="))
        TEXT_FAIL(p, word.start, "expected 'stride=' or ')', found '%.*s'", SPAN_ARGUMENTS(word));
    return gll_text_number(p, word);
}

const ir_type *gll_text_type(text_parser *p)
{
    gll_location at = text_location(p, p->at);
    size_t open_arrays = 0;
    while (text_at(p, '(') && gll_text_accept_head(p, "array"))
        open_arrays++;
    const ir_type *type = named_type(p, gll_text_atom(p, "a type"));
    for (; open_arrays > 0; open_arrays--) {
        uint32_t length = gll_text_number(p, gll_text_atom(p, "the array's length"));
        type = gll_ir_array_type(p->b.shader, at, type, length, array_stride(p));
        text_expect(p, ')');
    }
    return type;
}

/* One that a variable could have too. */
static bool read_member_qualifier(text_parser *p, ir_member *member, text_span word)
{
    for (ir_layout layout = 0; layout < IR_LAYOUT_COUNT; layout++) {
        if (IR_MEMBER_LAYOUTS >> layout & 1 && span_take(&word, gll_ir_layout_names[layout])) {
            member->layout[layout] = 1 + gll_text_number(p, word);
            return true;
        }
    }
    int bit = gll_ir_find_name(gll_ir_qualifier_names, word);
    uint32_t flag = bit < 0 ? 0 : IR_MEMBER_QUALIFIERS & 1u << bit;
    member->qualifiers |= flag;
    return flag != 0;
}

/* Returns whether it has an offset. */
static bool read_member(text_parser *p, ir_member *member)
{
    bool has_offset = false;
    if (!gll_text_accept_head(p, "member"))
        gll_text_fail_expected(p, "(member ...) or ')'");
    text_expect(p, '(');
    while (!text_accept(p, ')')) {
        text_span word = gll_text_atom(p, "a qualifier or ')'");
        int interpolation = gll_ir_find_name(gll_ir_interpolation_names, word);
        if (interpolation >= 0) {
            member->interpolation = (uint8_t)interpolation;
        } else if (span_is(word, "row_major")) {
            member->row_major = true;
        } else if (span_take(&word, "matrix_stride=")) {
            member->matrix_stride = gll_text_number(p, word);
        } else if (span_take(&word, "offset=")) {
            member->offset = gll_text_number(p, word);
            has_offset = true;
        } else if (!read_member_qualifier(p, member, word)) {
            TEXT_FAIL(p, word.start, "unknown qualifier '%.*s' of a member", SPAN_ARGUMENTS(word));
        }
    }
    member->type = gll_text_type(p);
    member->name = gll_text_name(p, gll_text_atom(p, "the member's name"));
    text_expect(p, ')');
    return has_offset;
}

void gll_text_structure(text_parser *p)
{
    unsigned flags = 0;
    text_expect(p, '(');
    if (!text_at(p, ')')) {
        text_span word = gll_text_atom(p, "'block' or ')'");
        if (!span_is(word, "block"))
            TEXT_FAIL(p, word.start, "expected 'block' or ')', found '%.*s'", SPAN_ARGUMENTS(word));
        flags |= IR_STRUCT_BLOCK;
    }
    text_expect(p, ')');
    text_span spelling = gll_text_atom(p, "the struct's name");

    UTIL_ARRAY(ir_member) members = {0};
    uint32_t offsets = 0;
    while (!text_accept(p, ')')) {
        ir_member member = {0};
        offsets += read_member(p, &member);
        util_push(p->job->scratch, &members, member);
    }
    if (offsets != 0 && offsets != members.count)
        TEXT_FAIL(p, spelling.start, "give every member an offset, or none");
    if (*type_entry(p, spelling) || gll_ir_is_reserved_type_name(spelling))
        TEXT_FAIL(p, spelling.start, "the type '%.*s' is already defined or used",
                  SPAN_ARGUMENTS(spelling));

    const ir_type *type = gll_ir_struct_type(
        p->b.shader, text_location(p, spelling.start), gll_text_name(p, spelling), members.items,
        members.count, flags | (offsets ? IR_STRUCT_EXPLICIT_LAYOUT : 0));
    *type_entry(p, spelling) = (void *)type;
    if (type->is_block)
        util_push(p->job->scratch, &p->blocks, type);
}
