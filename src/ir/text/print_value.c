/* Prints values. A tall expression has each operand on a line of its own. */
#include "ir/text/printer.h"
#include "ir/texture.h"
#include "util/number.h"

enum { TALLEST_ON_ONE_LINE = 3 };

static void put_number(text_printer *p, ir_base base, uint64_t bits)
{
    if (ir_is_float(base))
        gll_text_float(p->out, bits, ir_bit_width(base));
    else if (ir_is_signed(base))
        gll_text_signed(p->out, (int64_t)bits);
    else
        gll_text_unsigned(p->out, bits);
}

static void put_constant(text_printer *p, const ir_type *type, const uint64_t *bits)
{
    util_put(p->out, "(constant ");
    gll_text_put_type(p, type);
    util_put(p->out, " (");
    uint32_t count = ir_is_numeric(type) ? type->components : type->length;
    p->indent++;
    for (uint32_t i = 0; i < count; i++) {
        if (ir_is_numeric(type)) {
            util_put_first(p->out, " ", 1, i > 0);
            put_number(p, type->base, bits[i]);
        } else if (type->base == IR_ARRAY) {
            text_new_line(p);
            put_constant(p, type->element, bits + i * type->element->components);
        } else {
            text_new_line(p);
            util_put_char(p->out, '(');
            gll_text_put_member_name(p, type->members[i].name);
            util_put_char(p->out, ' ');
            put_constant(p, type->members[i].type, bits);
            util_put_char(p->out, ')');
            bits += type->members[i].type->components;
        }
    }
    p->indent--;
    util_put(p->out, "))");
}

static void put_operand(text_printer *p, const ir_value *user, const ir_value *operand)
{
    if (user->count > 1 && user->height > TALLEST_ON_ONE_LINE && user->kind == IR_EXPRESSION)
        text_new_line(p);
    else
        util_put_char(p->out, ' ');
    gll_text_put_value(p, operand);
}

static void put_expression(text_printer *p, const ir_value *expr)
{
    char conversion[IR_CONVERSION_NAME_SIZE];
    util_put(p->out, "(expression ");
    gll_text_put_type(p, expr->type);
    util_put_char(p->out, ' ');
    if (ir_is_conversion(expr->op)) {
        gll_ir_spell_conversion(expr, conversion);
        util_put(p->out, conversion);
    } else {
        text_put_fixed(p, &p->op_words[expr->op], gll_ir_ops[expr->op].spelling);
    }
    p->indent += expr->count > 1;
    for (unsigned i = 0; i < expr->count; i++)
        put_operand(p, expr, expr->src[i]);
    p->indent -= expr->count > 1;
}

static void put_texture(text_printer *p, const ir_value *texture)
{
    gll_text_format(p->out, "(%s ", gll_ir_texture_forms[texture->texture_op].name);
    gll_text_put_type(p, texture->type);
    for (const char *letter = gll_ir_texture_layout(texture); *letter; letter++) {
        if (*letter == 's') {
            util_put(p->out, texture->flags & IR_VALUE_SPARSE ? " 1" : " 0");
            continue;
        }
        ir_value *const *operand = &texture->src[gll_ir_texture_operand(*letter)];
        if (*letter == 'G') {
            util_put(p->out, " (");
            gll_text_put_value(p, operand[0]);
            put_operand(p, texture, operand[1]);
            util_put_char(p->out, ')');
        } else if (*operand) {
            put_operand(p, texture, *operand);
        } else {
            gll_text_format(p->out, " %s", gll_ir_texture_absence(*letter));
        }
    }
}

static void put_record_ref(text_printer *p, const ir_value *ref)
{
    const ir_type *record = ref->src[0]->type;
    /* A pass may have put a like struct, with other names, in the operand's place. */
    const char *name = record->base == IR_STRUCT ? record->members[ref->member].name : ref->name;
    util_put(p->out, "(record_ref");
    put_operand(p, ref, ref->src[0]);
    util_put_char(p->out, ' ');
    gll_text_put_member_name(p, name);
    for (uint32_t i = 0; record->base == IR_STRUCT && i < ref->member; i++) {
        if (!strcmp(record->members[i].name, name)) {
            gll_text_format(p->out, "@%u", ref->member);
            break;
        }
    }
}

void gll_text_put_value(text_printer *p, const ir_value *value)
{
    switch ((ir_value_kind)value->kind) {
    case IR_CONSTANT: put_constant(p, value->type, value->bits); return;
    case IR_EXPRESSION: put_expression(p, value); break;
    case IR_TEXTURE: put_texture(p, value); break;
    case IR_RECORD_REF: put_record_ref(p, value); break;
    case IR_VAR_REF:
        util_put(p->out, "(var_ref ");
        gll_text_put_variable(p, value->var);
        break;
    case IR_ARRAY_REF:
        util_put(p->out, "(array_ref");
        put_operand(p, value, value->src[0]);
        put_operand(p, value, value->src[1]);
        break;
    case IR_SWIZZLE:
        util_put(p->out, "(swiz ");
        for (unsigned i = 0; i < value->type->rows; i++)
            util_put_char(p->out, "xyzw"[ir_swizzle_component(value, i)]);
        put_operand(p, value, value->src[0]);
        break;
    }
    util_put_char(p->out, ')');
}
