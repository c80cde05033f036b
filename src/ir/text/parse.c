/* Statements, functions and whole shaders. */
#include "ir/text.h"
#include "ir/text/parser.h"
#include "ir/typecheck.h"

typedef UTIL_ARRAY(ir_function *) overloads;

static void read_block(text_parser *p, ir_block *block);

/* ---- Calls ---- */

static overloads *overloads_of(text_parser *p, text_span spelling)
{
    void **entry = gll_map_entry(p->job->scratch, &p->functions, spelling.start, spelling.length);
    if (!*entry)
        *entry = UTIL_NEW(p->job->scratch, overloads);
    return *entry;
}

/* The callee may be defined further down, so until the end a call holds only its spelling. */
static ir_stmt *read_call(text_parser *p, gll_location at)
{
    text_span spelling = gll_text_atom(p, "a function's name");
    UTIL_ARRAY(ir_value *) values = {0};
    util_push(p->job->scratch, &values, gll_text_peek_head(p).length ? gll_text_value(p) : NULL);
    text_expect(p, '(');
    while (!text_accept(p, ')')) {
        if (values.count > IR_MAX_ARGUMENTS)
            gll_fail(p->job, GLL_ERROR_LIMIT, at, "a call has more than %d arguments",
                     IR_MAX_ARGUMENTS);
        util_push(p->job->scratch, &values, gll_text_value(p));
    }

    p->b.at = at;
    ir_stmt *call = gll_ir_unchecked_stmt(&p->b, IR_CALL, values.count);
    memcpy(call->src, values.items, values.count * sizeof *values.items);
    call->function = UTIL_NEW(p->job->scratch, ir_function);
    call->function->name = gll_arena_string(p->job->scratch, spelling.start, spelling.length);
    util_push(p->job->scratch, &p->calls, call);
    return call;
}

static ir_function *choose_callee(text_parser *p, const ir_stmt *call)
{
    const char *name = call->function->name;
    text_span spelling = {name, strlen(name)}, rest = spelling;
    const overloads *candidates = overloads_of(p, spelling);
    if (candidates->count == 0 && span_take(&rest, "__intrinsic_")) {
        ir_function *intrinsic = gll_ir_intrinsic(&p->b, gll_ir_find_intrinsic(name));
        if (intrinsic->intrinsic == IR_INTRINSIC_other)
            intrinsic->name = gll_text_name(p, spelling);
        return intrinsic;
    }
    if (candidates->count == 0)
        gll_fail(p->job, GLL_ERROR_INVALID, call->at, "unknown function '%s'", name);

    ir_function *chosen = NULL;
    util_for_each (candidate, candidates) {
        if (gll_ir_arguments_fit(*candidate, call->count - 1u, call->src + 1) &&
            !(chosen && chosen->body.first))
            chosen = *candidate;
    }
    if (!chosen && candidates->count > 1)
        gll_fail(p->job, GLL_ERROR_INVALID, call->at, "no signature of '%s' takes these arguments",
                 name);
    return chosen ? chosen : candidates->items[0];
}

static void resolve_calls(text_parser *p)
{
    util_for_each (call, &p->calls) {
        p->b.at = (*call)->at;
        (*call)->function = choose_callee(p, *call);
        gll_ir_check_stmt(p->job, *call);
    }
}

/* A result that goes to one of several globals of one name needs the callee's type at once. */
static void choose_result(text_parser *p, ir_stmt *call)
{
    const char *name = call->function->name;
    const overloads *candidates = overloads_of(p, (text_span){name, strlen(name)});
    util_for_each (candidate, candidates) {
        if (gll_ir_arguments_fit(*candidate, call->count - 1u, call->src + 1))
            gll_text_choose_temporary(p, &call->src[0],
                                      (unsigned)util_low_mask((*candidate)->result_type->rows),
                                      (*candidate)->result_type);
    }
}

/* ---- Other statements ---- */

static unsigned read_mask(text_parser *p)
{
    unsigned mask = 0;
    text_expect(p, '(');
    if (!text_at(p, ')')) {
        text_span letters = gll_text_atom(p, "a write mask");
        unsigned components = gll_text_components(p, letters);
        for (size_t i = 0; i < letters.length; i++, components >>= 2) {
            if (mask >> (components & 3))
                TEXT_FAIL(p, letters.start, "a write mask keeps the order xyzw, without repeats");
            mask |= 1u << (components & 3);
        }
    }
    text_expect(p, ')');
    return mask;
}

/* Mesa 20 may put a condition ahead of the mask; that is read as an `if`. */
static ir_stmt *read_assignment(text_parser *p, gll_location at)
{
    text_span head = gll_text_peek_head(p);
    bool is_mask =
        head.length == 0 || (head.start[0] >= 'w' && head.length <= 4) || head.length < 3;
    ir_value *condition = is_mask ? NULL : gll_text_value(p);
    unsigned mask = read_mask(p);
    ir_value *target = gll_text_value(p);
    ir_value *value = gll_text_value(p);
    gll_text_choose_temporary(p, &target, mask, value->type);

    if (ir_is_matrix(target->type) && mask == util_low_mask(target->type->rows))
        mask = 0; /* Mesa sometimes prints a whole matrix's mask as that of a column */
    p->b.at = at;
    ir_stmt *assignment = gll_ir_assign_masked(&p->b, target, mask, value);
    if (!condition)
        return assignment;
    ir_stmt *guard = gll_ir_statement(&p->b, IR_IF, condition);
    gll_ir_link(&guard->blocks[0], NULL, assignment);
    return guard;
}

static ir_stmt *read_simple_statement(text_parser *p, ir_stmt_kind kind, gll_location at)
{
    bool has_operand = ir_needs_operand(kind) || (ir_takes_operand(kind) && !text_at(p, ')'));
    ir_value *operand = has_operand ? gll_text_value(p) : NULL;
    p->b.at = at;
    ir_stmt *stmt = gll_ir_statement(&p->b, kind, operand);
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        read_block(p, &stmt->blocks[i]);
    return stmt;
}

static ir_stmt *read_statement(text_parser *p)
{
    gll_location at = p->b.at = text_location(p, p->at);
    bool is_list = text_accept(p, '(');
    text_span word = gll_text_atom(p, is_list ? "a kind of statement" : "a statement or ')'");
    int kind = gll_ir_find_name(gll_ir_statement_names, word);
    if (kind == IR_FUNCTION && is_list)
        gll_fail(p->job, GLL_ERROR_INVALID, at,
                 "a function must stand at the top level: is a ')' missing above?");
    if (kind < 0 || (!is_list && kind != IR_BREAK && kind != IR_CONTINUE))
        TEXT_FAIL(p, word.start, "expected a statement, found '%.*s'", SPAN_ARGUMENTS(word));

    if (kind == IR_DECLARE) {
        ir_var *var = gll_text_declaration(p, p->depth == 0 && !p->function);
        p->b.at = at;
        return gll_ir_declare(&p->b, var);
    }
    text_descend(p);
    ir_stmt *stmt = kind == IR_ASSIGN ? read_assignment(p, at)
                    : kind == IR_CALL ? read_call(p, at)
                                      : read_simple_statement(p, kind, at);
    if (kind == IR_CALL && stmt->src[0] && !p->function)
        choose_result(p, stmt);
    if (is_list)
        text_expect(p, ')');
    p->depth--;
    return stmt;
}

static void read_block(text_parser *p, ir_block *block)
{
    uint32_t first_local = p->block_locals.count;
    text_expect(p, '(');
    while (!text_accept(p, ')'))
        gll_ir_link(block, NULL, read_statement(p));
    gll_text_close_block(p, first_local);
}

/* ---- The top level ---- */

static void read_parameters(text_parser *p, ir_function *function)
{
    if (!gll_text_accept_head(p, "parameters"))
        gll_text_fail_expected(p, "(parameters ...)");
    while (!text_accept(p, ')')) {
        gll_location at = p->b.at = text_location(p, p->at);
        if (!gll_text_accept_head(p, "declare"))
            gll_text_fail_expected(p, "(declare ...) or ')'");
        ir_var *parameter = gll_text_declaration(p, false);
        if (parameter->mode < IR_MODE_IN || parameter->mode > IR_MODE_INOUT)
            gll_fail(p->job, GLL_ERROR_INVALID, at, "a parameter is in, const_in, out or inout");
        p->b.at = at;
        gll_ir_attach_parameter(&p->b, function, parameter);
    }
}

static void read_function(text_parser *p, bool is_subroutine_type)
{
    text_span spelling = gll_text_atom(p, "the function's name");
    const char *name = gll_text_name(p, spelling);
    while (!text_accept(p, ')')) {
        gll_location at = text_location(p, p->at);
        p->function_start = p->at;
        if (!gll_text_accept_head(p, "signature"))
            gll_text_fail_expected(p, "(signature ...) or ')'");
        const ir_type *result_type = gll_text_type(p);
        p->b.at = at;
        ir_function *function = p->function = gll_ir_function(&p->b, name, result_type);
        function->is_subroutine_type = is_subroutine_type;
        gll_ir_link(&p->b.shader->body, NULL, gll_ir_define(&p->b, function));

        overloads *namesakes = overloads_of(p, spelling);
        if (namesakes->count == IR_MAX_OVERLOADS)
            gll_fail(p->job, GLL_ERROR_LIMIT, at, "'%s' has more than %d signatures", name,
                     IR_MAX_OVERLOADS);
        util_push(p->job->scratch, namesakes, function);
        read_parameters(p, function);
        read_block(p, &function->body);
        text_expect(p, ')');
        p->locals = p->written = (util_map){0};
        p->function_start = NULL;
        p->block_locals.count = 0;
        p->function = NULL;
    }
}

static unsigned read_choice(text_parser *p, const char *const *names, const char *wanted)
{
    text_span word = gll_text_atom(p, wanted);
    int index = gll_ir_find_name(names, word);
    if (index < 0)
        TEXT_FAIL(p, word.start, "expected %s, found '%.*s'", wanted, SPAN_ARGUMENTS(word));
    return (unsigned)index;
}

static void read_setting(text_parser *p)
{
    text_span word = gll_text_atom(p, "a layout qualifier or ')'");
    const char *sign = memchr(word.start, '=', word.length);
    size_t length = sign ? (size_t)(sign - word.start) : word.length;
    ir_setting setting = gll_ir_find_setting(word.start, length);
    if (setting == IR_SETTING_COUNT)
        TEXT_FAIL(p, word.start, "unknown layout qualifier '%.*s'", SPAN_ARGUMENTS(word));
    if (gll_ir_settings[setting].has_number != (sign != NULL))
        TEXT_FAIL(p, word.start, "'%s' takes %s number", gll_ir_settings[setting].name,
                  sign ? "no" : "'=' and a");
    uint32_t number =
        sign ? gll_text_number(p, (text_span){sign + 1, word.length - length - 1}) : 0;
    p->b.shader->settings[setting] = (ir_setting_value){true, (int32_t)number};
}

static bool read_property(text_parser *p)
{
    static const char *const ORIGINS[] = {"shader", "program", NULL};
    ir_shader *shader = p->b.shader;
    if (gll_text_accept_head(p, "stage")) {
        shader->stage = read_choice(p, gll_ir_stage_names, "a stage such as 'fragment'");
    } else if (gll_text_accept_head(p, "workgroup")) {
        for (unsigned axis = 0; axis < 3; axis++) {
            text_span digits = gll_text_atom(p, "three sizes");
            shader->group_size[axis] = gll_text_number(p, digits);
            if (shader->group_size[axis] == 0)
                TEXT_FAIL(p, digits.start, "a work group's size cannot be 0");
        }
    } else if (gll_text_accept_head(p, "layout")) {
        while (!text_at(p, ')'))
            read_setting(p);
    } else if (gll_text_accept_head(p, "origin")) {
        shader->origin = ORIGINS[read_choice(p, ORIGINS, "'shader' or 'program'")];
        shader->origin_number = gll_text_number(p, gll_text_atom(p, "a number"));
    } else {
        return false;
    }
    text_expect(p, ')');
    return true;
}

static void read_item(text_parser *p)
{
    static const char *const FUNCTION[] = {"function", NULL};
    if (gll_text_accept_head(p, "function")) {
        read_function(p, false);
    } else if (gll_text_accept_head(p, "subroutine")) {
        read_choice(p, FUNCTION, "'function'");
        read_function(p, true);
    } else if (gll_text_accept_head(p, "structure")) {
        gll_text_structure(p);
    } else if (!read_property(p)) {
        gll_ir_link(&p->b.shader->body, NULL, read_statement(p));
    }
}

ir_shader *gll_ir_parse(gll_job *job, const char *text, const ir_text_unit *unit)
{
    ir_shader *shader = gll_ir_shader_create(job);
    shader->stage = unit->stage;
    shader->origin = unit->origin;
    shader->origin_number = unit->origin_number & INT32_MAX;

    text_parser p = {
        .b = {.shader = shader},
        .job = job,
        .text = text,
        .at = text + unit->start,
        .end = text + unit->end,
        .line = unit->line,
    };
    util_push(job->arena, &job->source.marks,
              (util_line_mark){text_location(&p, text + unit->line_start), unit->line, NULL});
    if (!unit->is_bare)
        text_expect(&p, '(');
    while (unit->is_bare ? p.at < p.end : !text_accept(&p, ')'))
        read_item(&p);

    resolve_calls(&p);
    if (p.blocks.count)
        gll_text_gather_blocks(&p);
    ir_note_nesting(shader, gll_ir_check_control_flow(job, shader));
    return shader;
}
