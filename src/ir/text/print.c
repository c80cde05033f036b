/* Prints statements, declarations and whole shaders. */
#include "ir/format.h"
#include "ir/text.h"
#include "ir/text/printer.h"

/* Starts an item of a list, after a blank unless it is the first. */
static void put_word(text_printer *p, bool *is_first, const char *word)
{
    util_put_first(p->out, " ", 1, !*is_first);
    util_put(p->out, word);
    *is_first = false;
}

/* ---- Structs ---- */

static void put_member(text_printer *p, const ir_member *member)
{
    text_new_line(p);
    gll_text_format(p->out, "(member (offset=%u", member->offset);
    if (member->matrix_stride)
        gll_text_format(p->out, " matrix_stride=%u", member->matrix_stride);
    if (member->row_major)
        util_put(p->out, " row_major");
    for (ir_layout layout = 0; layout < IR_LAYOUT_COUNT; layout++) {
        if (member->layout[layout])
            gll_text_format(p->out, " %s%u", gll_ir_layout_names[layout],
                            member->layout[layout] - 1);
    }
    for (uint32_t flags = member->qualifiers; flags; flags &= flags - 1)
        gll_text_format(p->out, " %s", gll_ir_qualifier_names[__builtin_ctz(flags)]);
    if (member->interpolation)
        gll_text_format(p->out, " %s", gll_ir_interpolation_names[member->interpolation]);
    util_put(p->out, ") ");
    gll_text_put_type(p, member->type);
    util_put_char(p->out, ' ');
    gll_text_put_member_name(p, member->name);
    util_put_char(p->out, ')');
}

static void define_type(text_printer *p, const ir_type *type)
{
    type = ir_without_arrays(type);
    if (p->reserves_names && (type->base == IR_UNDEFINED || type->is_implied))
        gll_text_reserve_type_name(p, type->name);
    if (type->base != IR_STRUCT || gll_map_find(&p->struct_numbers, &type, sizeof type))
        return;
    if (p->reserves_names)
        *gll_map_copied_entry(p->out->arena, &p->struct_numbers, &type, sizeof type) = p;
    for (uint32_t i = 0; i < type->length; i++)
        define_type(p, type->members[i].type);
    if (type->is_implied || p->reserves_names)
        return;

    gll_text_name_struct(p, type);
    text_new_line(p);
    util_put(p->out, type->is_block ? "(structure (block) " : "(structure () ");
    gll_text_put_type(p, type);
    p->indent++;
    for (uint32_t i = 0; i < type->length; i++)
        put_member(p, &type->members[i]);
    p->indent--;
    util_put_char(p->out, ')');
}

static void define_types_of_value(text_printer *p, const ir_value *value)
{
    if (!value)
        return;
    define_type(p, value->type);
    for (unsigned i = 0; i < value->count; i++)
        define_types_of_value(p, value->src[i]);
}

static void define_types_of_var(text_printer *p, const ir_var *var)
{
    define_type(p, var->type);
    define_types_of_value(p, ir_var_extras(var)->initializer);
    define_types_of_value(p, ir_var_extras(var)->constant_value);
}

static void define_types_of_block(text_printer *p, const ir_block *block);

static void define_types_of_stmt(text_printer *p, const ir_stmt *stmt)
{
    if (stmt->kind == IR_DECLARE)
        define_types_of_var(p, stmt->var);
    if (stmt->kind == IR_FUNCTION) {
        define_type(p, stmt->function->result_type);
        util_for_each (parameter, &stmt->function->parameters)
            define_types_of_var(p, *parameter);
        define_types_of_block(p, &stmt->function->body);
    }
    for (unsigned i = 0; i < stmt->count; i++)
        define_types_of_value(p, stmt->src[i]);
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        define_types_of_block(p, &stmt->blocks[i]);
}

static void define_types_of_block(text_printer *p, const ir_block *block)
{
    ir_for_each_stmt (stmt, block)
        define_types_of_stmt(p, stmt);
}

/* A type that is never defined keeps its spelling, so no struct may be given that. */
static void reserve_type_names(text_printer *p, const ir_shader *shader)
{
    p->reserves_names = true;
    define_types_of_block(p, &shader->body);
    p->reserves_names = false;
    p->struct_numbers = (util_map){0};
}

/* ---- Declarations ---- */

static void put_layout(text_printer *p, bool *is_first, ir_layout layout, unsigned number)
{
    put_word(p, is_first, gll_ir_layout_names[layout]);
    if (layout == IR_LAYOUT_STREAM && number & IR_STREAM_BY_COMPONENT)
        gll_text_format(p->out, "(%u,%u,%u,%u)", number & 3, number >> 2 & 3, number >> 4 & 3,
                        number >> 6 & 3);
    else
        gll_text_format(p->out, layout == IR_LAYOUT_FORMAT ? "%x" : "%u", number);
}

static void put_qualifiers(text_printer *p, const ir_var *var)
{
    const ir_var_extra *extra = ir_var_extras(var);
    bool is_first = true;
    for (ir_layout layout = 0; layout < IR_LAYOUT_COUNT; layout++) {
        if (extra->layout[layout] != IR_ABSENT)
            put_layout(p, &is_first, layout, (unsigned)extra->layout[layout]);
    }
    if (extra->image_format) {
        put_word(p, &is_first, gll_ir_layout_names[IR_LAYOUT_FORMAT]);
        util_put(p->out, extra->image_format->name);
    }
    for (uint32_t flags = var->qualifiers; flags; flags &= flags - 1)
        put_word(p, &is_first, gll_ir_qualifier_names[__builtin_ctz(flags)]);
    if (var->mode != IR_MODE_AUTO)
        put_word(p, &is_first, gll_ir_mode_names[var->mode]);
    if (extra->interpolation)
        put_word(p, &is_first, gll_ir_interpolation_names[extra->interpolation]);
}

static void put_value_after_blank(text_printer *p, const ir_value *value)
{
    if (value) {
        util_put_char(p->out, ' ');
        gll_text_put_value(p, value);
    }
}

static void put_declaration(text_printer *p, const ir_var *var, bool is_global)
{
    gll_text_name_variable(p, var, is_global);
    util_put(p->out, "(declare (");
    put_qualifiers(p, var);
    util_put(p->out, ") ");
    gll_text_put_type(p, var->type);
    util_put_char(p->out, ' ');
    gll_text_put_variable(p, var);
    util_put_char(p->out, ')');

    const ir_var_extra *extra = ir_var_extras(var);
    put_value_after_blank(p, extra->initializer);
    put_value_after_blank(p, extra->initializer ? extra->constant_value : NULL);
}

/* ---- Statements ---- */

static void put_stmt(text_printer *p, const ir_stmt *stmt, bool is_global);

static void put_block(text_printer *p, const ir_block *block)
{
    util_put_char(p->out, '(');
    p->indent++;
    ir_for_each_stmt (stmt, block)
        put_stmt(p, stmt, false);
    p->indent--;
    if (block->first)
        text_new_line(p);
    util_put_char(p->out, ')');
}

static void put_signature(text_printer *p, const ir_function *function)
{
    p->local_names = (util_map){0};
    p->indent++;
    text_new_line(p);
    util_put(p->out, "(signature ");
    gll_text_put_type(p, function->result_type);
    util_put(p->out, " (parameters");
    p->indent += 2;
    util_for_each (parameter, &function->parameters) {
        text_new_line(p);
        put_declaration(p, *parameter, false);
    }
    p->indent -= 2;
    util_put(p->out, ") ");
    put_block(p, &function->body);
    util_put_char(p->out, ')');
    p->indent--;
}

static void put_call(text_printer *p, const ir_stmt *call)
{
    util_put_char(p->out, ' ');
    gll_text_put_function(p, call->function);
    put_value_after_blank(p, call->src[0]);
    util_put(p->out, " (");
    for (unsigned i = 1; i < call->count; i++) {
        util_put_first(p->out, " ", 1, i > 1);
        gll_text_put_value(p, call->src[i]);
    }
    util_put_char(p->out, ')');
}

static void put_mask(text_printer *p, unsigned mask)
{
    util_put(p->out, " (");
    for (unsigned i = 0; i < 4; i++)
        util_put_first(p->out, &"xyzw"[i], 1, mask >> i & 1);
    util_put_char(p->out, ')');
}

static void put_stmt(text_printer *p, const ir_stmt *stmt, bool is_global)
{
    text_new_line(p);
    if (stmt->kind == IR_DECLARE) {
        put_declaration(p, stmt->var, is_global);
        return;
    }
    bool is_list = stmt->kind != IR_BREAK && stmt->kind != IR_CONTINUE;
    util_put_first(p->out, "(", 1, is_list);
    if (stmt->kind == IR_FUNCTION && stmt->function->is_subroutine_type)
        util_put(p->out, "subroutine ");
    util_put(p->out, gll_ir_statement_names[stmt->kind]);

    if (stmt->kind == IR_FUNCTION) {
        util_put_char(p->out, ' ');
        gll_text_put_function(p, stmt->function);
        put_signature(p, stmt->function);
    }
    if (stmt->kind == IR_CALL)
        put_call(p, stmt);
    if (stmt->kind == IR_ASSIGN)
        put_mask(p, stmt->mask);
    for (unsigned i = 0; stmt->kind != IR_CALL && i < stmt->count; i++)
        put_value_after_blank(p, stmt->src[i]);
    for (unsigned i = 0; i < ir_block_count(stmt); i++) {
        util_put_char(p->out, ' ');
        put_block(p, &stmt->blocks[i]);
    }
    util_put_first(p->out, ")", 1, is_list);
}

/* ---- Shaders ---- */

static void put_settings(text_printer *p, const ir_shader *shader)
{
    bool has_any = false;
    for (ir_setting setting = 0; setting < IR_SETTING_COUNT; setting++) {
        if (!shader->settings[setting].is_set)
            continue;
        util_put(p->out, has_any ? " " : "\n(layout ");
        util_put(p->out, gll_ir_settings[setting].name);
        if (gll_ir_settings[setting].has_number)
            gll_text_format(p->out, "=%d", shader->settings[setting].number);
        has_any = true;
    }
    util_put_first(p->out, ")", 1, has_any);
}

static void put_properties(text_printer *p, const ir_shader *shader)
{
    const uint32_t *size = shader->group_size;
    if (shader->origin)
        gll_text_format(p->out, "\n(origin %s %u)", shader->origin, shader->origin_number);
    if (shader->stage)
        gll_text_format(p->out, "\n(stage %s)", gll_ir_stage_names[shader->stage]);
    if (size[0])
        gll_text_format(p->out, "\n(workgroup %u %u %u)", size[0], size[1], size[2]);
    put_settings(p, shader);
}

static void put_item(text_printer *p, const ir_shader *shader, const ir_stmt *stmt)
{
    util_put_first(p->out, "\n", 1, stmt->kind == IR_FUNCTION);
    if (shader->has_structs)
        define_types_of_stmt(p, stmt);
    put_stmt(p, stmt, true);
}

static bool mentions(const ir_value *value, const bool *is_marked)
{
    bool is_found = value && value->kind == IR_VAR_REF && is_marked[value->var->id];
    for (unsigned i = 0; value && i < value->count && !is_found; i++)
        is_found = mentions(value->src[i], is_marked);
    return is_found;
}

static bool uses(const ir_stmt *stmt, const bool *is_marked)
{
    bool is_found = false;
    for (unsigned i = 0; i < stmt->count; i++)
        is_found |= mentions(stmt->src[i], is_marked);
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        ir_for_each_stmt (inner, &stmt->blocks[i])
            is_found |= uses(inner, is_marked);
    return is_found;
}

/* The first function, or the first statement that uses a global above its declaration; or null. */
static const ir_stmt *first_to_wait(util_arena *arena, const ir_shader *shader)
{
    bool *is_to_come = UTIL_NEW_ARRAY(arena, bool, shader->var_count);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            is_to_come[stmt->var->id] = true;
    }
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            is_to_come[stmt->var->id] = false;
        else if (stmt->kind == IR_FUNCTION || uses(stmt, is_to_come))
            return stmt;
    }
    return NULL;
}

void gll_ir_print(const ir_shader *shader, util_text *out)
{
    text_printer p = {
        .out = out,
        .var_numbers = UTIL_NEW_ARRAY(out->arena, uint32_t, shader->var_count),
        .var_words = UTIL_NEW_ARRAY(out->arena, text_word, shader->var_count),
        .function_numbers = UTIL_NEW_ARRAY(out->arena, uint32_t, shader->function_count),
    };
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            gll_text_name_function(&p, stmt->function);
    }
    if (shader->has_structs)
        reserve_type_names(&p, shader);

    /* In text a variable is declared before it is used, so from here on globals go ahead. */
    const ir_stmt *waiting = first_to_wait(out->arena, shader);
    util_put_char(out, '(');
    put_properties(&p, shader);
    for (const ir_stmt *stmt = shader->body.first; stmt != waiting; stmt = stmt->next)
        put_item(&p, shader, stmt);
    for (const ir_stmt *stmt = waiting; stmt; stmt = stmt->next) {
        if (stmt->kind == IR_DECLARE)
            put_item(&p, shader, stmt);
    }
    for (const ir_stmt *stmt = waiting; stmt; stmt = stmt->next) {
        if (stmt->kind != IR_DECLARE)
            put_item(&p, shader, stmt);
    }
    util_put(out, "\n)\n");
}
