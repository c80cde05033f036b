/* Tables of spellings. */
#include "ir/text/syntax.h"

const char *const gll_ir_mode_names[] = {
    "auto",           "temporary",     "in",        "const_in",   "out", "inout",        "uniform",
    "shader_storage", "shader_shared", "shader_in", "shader_out", "sys", "task_payload", NULL,
};

const char *const gll_ir_qualifier_names[] = {
    "precise",       "invariant",      "explicit_invariant",
    "centroid",      "sample",         "patch",
    "per_primitive", "readonly",       "writeonly",
    "coherent",      "volatile",       "restrict",
    "bindless",      "bound",          "push_constant",
    "anonymous",     "highp",          "mediump",
    "lowp",          "unknown_layout", NULL,
};

const char *const gll_ir_layout_names[] = {
    "set=",         "binding=",    "location=",
    "component=",   "offset=",     "format=",
    "stream",       "index=",      "input_attachment_index=",
    "xfb_buffer=",  "xfb_offset=", "xfb_stride=",
    "constant_id=", "fixed_id=",   NULL,
};

const char *const gll_ir_interpolation_names[] = {
    "", "smooth", "flat", "noperspective", "explicit", NULL,
};

const char *const gll_ir_stage_names[] = {
    "", "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", NULL,
};

const char *const gll_ir_statement_names[] = {
    "declare", "function", "assign", "call",    "if",          "loop",          "break", "continue",
    "return",  "discard",  "demote", "barrier", "emit-vertex", "end-primitive", NULL,
};

int gll_ir_find_name(const char *const *names, text_span word)
{
    for (int i = 0; names[i]; i++) {
        if (word.length && names[i][0] == word.start[0] && span_is(word, names[i]))
            return i;
    }
    return -1;
}

const ir_setting_info gll_ir_settings[IR_SETTING_COUNT] = {
#define IR_SETTING(name, has_number) {#name, has_number},
#include "ir/settings.def"
#undef IR_SETTING
};

ir_setting gll_ir_find_setting(const char *name, size_t length)
{
    ir_setting setting = 0;
    while (setting < IR_SETTING_COUNT &&
           !span_is((text_span){name, length}, gll_ir_settings[setting].name))
        setting++;
    return setting;
}

const char *gll_ir_conversion_name(ir_base base)
{
    static const char *const NAMES[IR_SCALAR_COUNT] = {"b", "i",   "u",   "i",   "u", "i",
                                                       "u", "i64", "u64", "f16", "f", "d"};
    return NAMES[base];
}

void gll_ir_spell_conversion(const ir_value *conversion, char name[IR_CONVERSION_NAME_SIZE])
{
    const char *from = gll_ir_conversion_name(conversion->src[0]->type->base);
    bool is_mediump = conversion->op == IR_to_mediump;
    name = stpcpy(name, conversion->op == IR_bitcast ? "bitcast_" : "");
    name = stpcpy(stpcpy(name, from), "2");
    name = stpcpy(name, is_mediump ? from : gll_ir_conversion_name(conversion->type->base));
    stpcpy(name, is_mediump ? "mp" : "");
}

const ir_type *gll_ir_find_builtin_type(text_span name)
{
    for (unsigned base = 0; base < IR_SCALAR_COUNT; base++) {
        for (unsigned shape = 0; shape < 4 * 4; shape++) {
            const ir_type *type = &gll_ir_numeric_types[base][shape / 4][shape % 4];
            if (type->name && span_is(name, type->name))
                return type;
        }
    }
    return span_is(name, "void") ? &gll_ir_void_type : NULL;
}

/* Reads what follows the stem: "2DMSArray". */
static bool read_opaque_suffixes(text_span suffixes, ir_opaque *opaque)
{
    for (unsigned dimension = 0; dimension < IR_DIMENSION_COUNT; dimension++) {
        text_span rest = suffixes;
        if (!span_take(&rest, gll_ir_dimension_names[dimension]))
            continue;
        opaque->dimension = (gll_dimension)dimension;
        opaque->is_multisampled = span_take(&rest, "MS");
        opaque->is_arrayed = span_take(&rest, "Array");
        opaque->is_shadow = span_take(&rest, "Shadow");
        if (rest.length == 0 && !gll_ir_opaque_problem(*opaque))
            return true;
    }
    return false;
}

bool gll_ir_read_opaque_name(text_span name, ir_opaque *opaque)
{
    for (ir_base sampled = 0; sampled < (ir_base)IR_SCALAR_COUNT; sampled++) {
        const char *prefix = gll_ir_sampled_prefixes[sampled];
        text_span unprefixed = name;
        if (prefix && !span_take(&unprefixed, prefix))
            continue;
        for (unsigned kind = 0; kind < IR_OPAQUE_KIND_COUNT; kind++) {
            text_span rest = unprefixed;
            *opaque = (ir_opaque){.kind = (gll_opaque_kind)kind, .sampled = sampled};
            if (span_take(&rest, gll_ir_opaque_stems[kind]) && read_opaque_suffixes(rest, opaque))
                return true;
        }
    }
    return false;
}

bool gll_ir_is_reserved_type_name(text_span name)
{
    ir_opaque opaque;
    return gll_ir_find_builtin_type(name) || gll_ir_read_opaque_name(name, &opaque);
}

size_t gll_utf8_length(const char *text, size_t available)
{
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)text[0];
    if (lead < 0x80)
        return 1;
    size_t length = (size_t)(7 - util_highest_bit(lead ^ 0xffu));
    if (length < 2 || length > 4 || length > available)
        return 0;
    uint32_t code = lead & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= SMALLEST[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}
