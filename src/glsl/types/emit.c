/* Statements and routines for the 64-bit passes. */
#include "glsl/types/emit.h"

#include "ir/share.h"

ir_value *gll_wide_let(wide_emitter *e, const char *name, ir_value *value)
{
    ir_var *var = gll_ir_temporary(e->b, name, value->type);
    wide_emit(e, ir_assign(e->b, var, value));
    return ir_load(e->b, var);
}

static wide_emitter open_block(wide_emitter *e, ir_stmt_kind kind, ir_value *condition)
{
    ir_stmt *stmt = gll_ir_statement(e->b, kind, condition);
    wide_emit(e, stmt);
    return (wide_emitter){e->b, &stmt->blocks[0], e->library};
}

wide_emitter gll_wide_when(wide_emitter *e, ir_value *condition)
{
    return open_block(e, IR_IF, condition);
}

wide_emitter gll_wide_loop(wide_emitter *e)
{
    return open_block(e, IR_LOOP, NULL);
}

/* Each taken name maps to the last number that was added to it. */
static uint32_t *take_name(wide_library *library, util_arena *scratch, const char *name)
{
    void **number = gll_map_entry(scratch, &library->taken_names, name, strlen(name));
    if (!*number)
        *number = UTIL_NEW(scratch, uint32_t);
    return *number;
}

const char *gll_wide_unique_name(wide_library *library, ir_shader *shader, const char *name)
{
    const char *unique = name;
    while (gll_map_find(&library->taken_names, unique, strlen(unique))) {
        uint32_t *number = take_name(library, shader->job->scratch, name);
        unique = gll_arena_format(shader->arena, "%s_%u", name, ++*number);
    }
    take_name(library, shader->job->scratch, unique);
    return unique;
}

/* Returns false if another function has the same name and parameter types. */
static bool claim_signature(util_arena *scratch, util_map *signatures, ir_function *function)
{
    const char *key = function->name;
    util_for_each (parameter, &function->parameters) {
        const char *type = gll_ir_type_name(scratch, (*parameter)->type);
        key = UTIL_JOIN(scratch, key, " ", type);
    }
    void **owner = gll_map_entry(scratch, signatures, key, strlen(key));
    if (*owner)
        return false;
    *owner = function;
    return true;
}

void gll_wide_separate_overloads(wide_library *library, ir_shader *shader, const bool *retyped)
{
    util_map signatures = {0};
    for (int turn = 0; turn < 2; turn++) {
        ir_for_each_stmt (stmt, &shader->body) {
            if (stmt->kind != IR_FUNCTION || retyped[stmt->function->id] != turn)
                continue;
            ir_function *function = stmt->function;
            if (!claim_signature(shader->job->scratch, &signatures, function) &&
                retyped[function->id])
                function->name = gll_wide_unique_name(library, shader, function->name);
        }
    }
}

void gll_wide_library_open(wide_library *library, ir_shader *shader)
{
    *library = (wide_library){0};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            take_name(library, shader->job->scratch, stmt->function->name);
    }
}

void gll_wide_library_close(wide_library *library, ir_shader *shader)
{
    while (library->definitions.last) {
        ir_stmt *definition = library->definitions.last;
        gll_ir_unlink(&library->definitions, definition);
        gll_ir_link(&shader->body, shader->body.first, definition);
    }
}

static word_pair read_variable(ir_builder *b, ir_var *var)
{
    ir_value *value = ir_load(b, var);
    return var->type == WIDE_PAIR ? gll_pair_split(b, value) : pair_narrow(value);
}

static ir_function *build_routine(wide_emitter *caller, const wide_routine *routine)
{
    ir_builder *b = caller->b;
    const char *name = gll_wide_unique_name(caller->library, b->shader, routine->name);
    ir_function *function = gll_ir_function(b, name, routine->result);

    word_pair parameters[UTIL_COUNT(routine->parameters)];
    for (unsigned i = 0; i < UTIL_COUNT(parameters) && routine->parameters[i].name; i++) {
        const struct wide_parameter *parameter = &routine->parameters[i];
        parameters[i] = read_variable(
            b, gll_ir_add_parameter(b, function, parameter->name, parameter->type, IR_MODE_IN));
    }

    ir_block body = {0};
    wide_emitter e = {b, &body, caller->library};
    wide_emit(&e, gll_ir_statement(b, IR_RETURN, routine->build(&e, parameters)));
    gll_ir_insert(b, &function->body, NULL, &body);
    gll_ir_link(&caller->library->definitions, NULL, gll_ir_define(b, function));
    return function;
}

static ir_function *find_routine(wide_emitter *e, const wide_routine *routine)
{
    util_map *functions = &e->library->functions;
    size_t length = strlen(routine->name);
    ir_function *function = gll_map_find(functions, routine->name, length);
    if (!function) {
        function = build_routine(e, routine);
        *gll_map_entry(e->b->shader->job->scratch, functions, routine->name, length) = function;
    }
    return function;
}

word_pair gll_wide_call(wide_emitter *e, const wide_routine *routine, const word_pair *arguments)
{
    ir_builder *b = e->b;
    ir_function *function = find_routine(e, routine);
    ir_value *values[UTIL_COUNT(routine->parameters)];
    for (unsigned i = 0; i < function->parameters.count; i++)
        values[i] = arguments[i].high ? gll_pair_join(b, arguments[i]) : arguments[i].low;

    ir_var *result = gll_ir_temporary(b, "result", routine->result);
    wide_emit(e, gll_ir_call(b, function, ir_load(b, result), function->parameters.count, values));
    return read_variable(b, result);
}
