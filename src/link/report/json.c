/* The JSON of --reflect, with a line for each item. docs/linking.md describes the fields. */
#include "link/report/changes.h"
#include "link/varying.h"

/* Structs in structs can double the text at every level. */
enum { MOST_MEMBERS = 1 << 20 };

typedef struct json_writer {
    util_text *out;
    util_arena *arena;
    const link_item *item;
    uint32_t members;
} json_writer;

/* The length of the UTF-8 sequence of several bytes that starts there, or 0 if it is malformed. */
static unsigned sequence_length(const unsigned char *text)
{
    unsigned length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0x7fu >> length);
    for (unsigned i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool is_valid = text[0] >= 0xc0 && text[0] < 0xf8 && code >= lowest[length] &&
                    code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return is_valid ? length : 0;
}

static void put_string(util_text *out, const char *string)
{
    util_put_char(out, '"');
    for (const unsigned char *text = (const unsigned char *)string; *text;) {
        bool is_plain = *text >= ' ' && *text != '"' && *text != '\\';
        unsigned length = *text < 0x80 ? is_plain : sequence_length(text);
        if (length)
            util_put_bytes(out, text, length);
        else
            gll_text_format(out, "\\u%04x", *text);
        text += UTIL_MAX(length, 1);
    }
    util_put_char(out, '"');
}

static void put_key(const json_writer *w, const char *key)
{
    util_put(w->out, ", ");
    put_string(w->out, key);
    util_put(w->out, ": ");
}

static void put_text(const json_writer *w, const char *key, const char *text)
{
    put_key(w, key);
    put_string(w->out, text);
}

static void put_number(const json_writer *w, const char *key, int64_t number)
{
    put_key(w, key);
    if (number == IR_ABSENT)
        util_put(w->out, "null");
    else
        gll_text_signed(w->out, number);
}

static void open_object(const json_writer *w, const char *name)
{
    util_put(w->out, "{\"name\": ");
    put_string(w->out, name);
}

static void put_type(json_writer *w, const ir_type *type, bool has_layout);

static void put_member(json_writer *w, const ir_member *member, bool has_layout)
{
    if (++w->members > MOST_MEMBERS)
        gll_link_fail(w->item, GLL_ERROR_LIMIT, "'%s' takes the reflection past %d members",
                      link_name(&w->item->was), MOST_MEMBERS);
    const ir_type *element = ir_without_arrays(member->type);
    open_object(w, member->name);
    if (has_layout)
        put_number(w, "offset", member->offset);
    if (has_layout && member->type->base == IR_ARRAY)
        put_number(w, "array_stride", member->type->stride);
    if (has_layout && ir_is_matrix(element)) {
        ir_place place = {element, 0, member->matrix_stride, member->row_major};
        put_number(w, "matrix_stride", ir_matrix_stride(place));
        put_key(w, "row_major");
        util_put(w->out, member->row_major ? "true" : "false");
    }
    if (member->layout[IR_LAYOUT_LOCATION])
        put_number(w, "location", member->layout[IR_LAYOUT_LOCATION] - 1);
    put_type(w, member->type, has_layout);
    util_put_char(w->out, '}');
}

static void put_type(json_writer *w, const ir_type *type, bool has_layout)
{
    put_text(w, "type", gll_ir_type_name(w->arena, type));
    type = ir_without_arrays(type);
    if (type->base != IR_STRUCT)
        return;
    put_key(w, "members");
    util_put_char(w->out, '[');
    for (uint32_t i = 0; i < type->length && !ir_is_empty_struct(type); i++) {
        util_put(w->out, i ? ", " : "");
        put_member(w, &type->members[i], has_layout);
    }
    util_put_char(w->out, ']');
}

static const char *kind_of(const ir_var *var)
{
    static const char *const opaque_kinds[IR_OPAQUE_KIND_COUNT] = {
        [GLL_OPAQUE_COUNTER] = "counter", [GLL_OPAQUE_SAMPLER] = "sampler",
        [GLL_OPAQUE_TEXTURE] = "texture", [GLL_OPAQUE_COMBINED] = "combined_sampler",
        [GLL_OPAQUE_IMAGE] = "image",     [GLL_OPAQUE_SUBPASS_INPUT] = "subpass_input",
    };
    const ir_type *type = ir_without_arrays(var->type);
    if (!ir_is_resource(var))
        return var->mode == IR_MODE_INPUT ? "input" : "output";
    if (var->qualifiers & IR_PUSH_CONSTANT)
        return "push_constants";
    if (var->mode == IR_MODE_STORAGE)
        return "storage_block";
    if (type->base == IR_OPAQUE)
        return opaque_kinds[type->opaque.kind];
    return type->is_block ? "uniform_block" : "uniform";
}

/* Leaves the object open. */
static void open_variable(json_writer *w, const ir_var *var)
{
    static const char *const rare_keys[IR_LAYOUT_COUNT] = {
        [IR_LAYOUT_COMPONENT] = "component",   [IR_LAYOUT_OFFSET] = "offset",
        [IR_LAYOUT_INDEX] = "index",           [IR_LAYOUT_INPUT_ATTACHMENT] = "input_attachment",
        [IR_LAYOUT_XFB_BUFFER] = "xfb_buffer", [IR_LAYOUT_XFB_OFFSET] = "xfb_offset",
        [IR_LAYOUT_XFB_STRIDE] = "xfb_stride",
    };
    open_object(w, link_name(var));
    put_text(w, "kind", kind_of(var));
    if (link_is_block(var) && !(var->qualifiers & IR_ANONYMOUS))
        put_text(w, "instance", var->name);
    put_number(w, "set", link_layout(var, IR_LAYOUT_SET));
    put_number(w, "binding", link_layout(var, IR_LAYOUT_BINDING));
    put_number(w, "location", gll_link_location(var));
    for (unsigned layout = 0; layout < IR_LAYOUT_COUNT; layout++) {
        if (rare_keys[layout] && link_has(var, layout))
            put_number(w, rare_keys[layout], link_layout(var, layout));
    }
    put_type(w, var->type,
             ir_is_resource(var) && (link_is_block(var) || var->mode == IR_MODE_STORAGE));
}

static void put_variable(json_writer *w, const char *key, const ir_var *var)
{
    put_key(w, key);
    if (var)
        open_variable(w, var);
    util_put(w->out, var ? "}" : "null");
}

static void put_item(json_writer *w, const link_item *item)
{
    w->item = item;
    open_variable(w, item->origin == LINK_MADE && !item->texture ? item->var : &item->was);
    put_text(w, "stage", gll_link_stage_name(item->stage));
    if (item->origin == LINK_MADE)
        util_put(w->out, ", \"added\": true");
    put_variable(w, "new", item->var);
    if (item->holder) {
        put_text(w, "block", link_name(item->holder->var));
        put_key(w, "member");
        put_member(w, &item->holder->var->type->members[item->member], true);
    }
    if (item->texture) {
        put_variable(w, "texture", &item->texture->was);
        put_variable(w, "sampler", item->sampler ? &item->sampler->was : NULL);
    }
    if (link_is_retyped(item)) {
        put_text(w, "declared_type", gll_ir_type_name(w->arena, item->was.type));
        put_text(w, "retyped", "each 64-bit value is two 32-bit words, the low one first");
    }
    put_key(w, "notes");
    util_put_char(w->out, '[');
    util_for_each (note, &item->notes) {
        util_put(w->out, note == item->notes.items ? "" : ", ");
        put_string(w->out, *note);
    }
    util_put(w->out, "]}");
}

static void put_list(json_writer *w, const link_program *program, const char *key, ir_mode mode)
{
    const char *separator = "\n    ";
    gll_text_format(w->out, "  \"%s\": [", key);
    link_for_each_stage (stage, program) {
        util_for_each (item, &stage->items) {
            const ir_var *was = &(*item)->was;
            if (!link_is_reported(*item) ||
                (ir_is_resource(was) ? IR_MODE_UNIFORM : was->mode) != mode)
                continue;
            util_put(w->out, separator);
            put_item(w, *item);
            separator = ",\n    ";
        }
    }
    util_put(w->out, mode == IR_MODE_OUTPUT ? "\n  ]\n" : "\n  ],\n");
}

/* Specialisation constants. A host can no longer set those that are fixed. */
static void put_constants(json_writer *w, const link_program *program)
{
    const char *separator = "\n    ";
    util_put(w->out, "  \"constants\": [");
    link_for_each_stage (stage, program) {
        ir_for_each_stmt (stmt, &stage->shader->body) {
            bool is_fixed = stmt->kind == IR_DECLARE && link_has(stmt->var, IR_LAYOUT_FIXED_ID);
            if (!is_fixed &&
                (stmt->kind != IR_DECLARE || !link_has(stmt->var, IR_LAYOUT_CONSTANT_ID)))
                continue;
            util_put(w->out, separator);
            open_object(w, stmt->var->name);
            put_number(
                w, "id",
                link_layout(stmt->var, is_fixed ? IR_LAYOUT_FIXED_ID : IR_LAYOUT_CONSTANT_ID));
            put_text(w, "type", gll_ir_type_name(w->arena, stmt->var->type));
            put_text(w, "stage", gll_link_stage_name(stage));
            util_put(w->out, is_fixed ? ", \"fixed\": true}" : "}");
            separator = ",\n    ";
        }
    }
    util_put(w->out, "\n  ],\n");
}

static void put_lost_settings(json_writer *w, const link_program *program)
{
    const char *separator = "";
    util_put(w->out, "  \"lost_settings\": [");
    link_for_each_stage (stage, program) {
        if (!stage->lost_setting)
            continue;
        util_put(w->out, separator);
        open_object(w, stage->lost_setting);
        put_text(w, "stage", gll_link_stage_name(stage));
        util_put_char(w->out, '}');
        separator = ", ";
    }
    util_put(w->out, "],\n");
}

void gll_link_write_json(const link_program *program, util_text *out)
{
    json_writer w = {.out = out, .arena = program->arena};
    util_put(out, "{\n");
    put_list(&w, program, "resources", IR_MODE_UNIFORM);
    put_constants(&w, program);
    put_lost_settings(&w, program);
    put_list(&w, program, "inputs", IR_MODE_INPUT);
    put_list(&w, program, "outputs", IR_MODE_OUTPUT);
    util_put(out, "}\n");
}
