/* Spells statements and functions. */
#include "ir/simplify.h"
#include "source/write/code/code.h"
#include "source/write/code/spelling.h"

static void put_lines(glsl_writer *w, const ir_stmt *first, const ir_stmt *end, unsigned depth);

static void put_in_brackets(glsl_writer *w, const char *word, const ir_value *value)
{
    util_put(w->out, word);
    util_put_char(w->out, '(');
    gll_glsl_put_value(w, value, GLSL_ANY);
    util_put_char(w->out, ')');
}

/* ---- Simple statements ---- */

static void put_stream_call(glsl_writer *w, const ir_stmt *stmt, const char *plain,
                            const char *with_stream)
{
    if (gll_ir_is_splat(stmt->src[0], 0)) {
        util_put(w->out, plain);
        return;
    }
    gll_glsl_need_feature(w, stmt->at, with_stream, GLSL_STREAMS);
    put_in_brackets(w, with_stream, stmt->src[0]);
}

/* Without its semicolon. */
static void put_simple(glsl_writer *w, const ir_stmt *stmt)
{
    switch (stmt->kind) {
    case IR_DECLARE: gll_glsl_put_declarator(w, stmt->var); break;
    case GLSL_DEFINE:
        gll_glsl_put_declarator(w, stmt->src[0]->var);
        gll_glsl_put_update(w, stmt);
        break;
    case IR_ASSIGN:
        gll_glsl_put_value(w, stmt->src[0], GLSL_POSTFIX);
        gll_glsl_put_update(w, stmt);
        break;
    case GLSL_EVALUATE: gll_glsl_put_value(w, stmt->src[0], GLSL_ANY); break;
    case IR_BREAK: util_put(w->out, "break"); break;
    case IR_CONTINUE: util_put(w->out, "continue"); break;
    case IR_RETURN:
        util_put(w->out, stmt->count ? "return " : "return");
        if (stmt->count)
            gll_glsl_put_value(w, stmt->src[0], GLSL_ANY);
        break;
    case IR_DISCARD:
        if (stmt->count)
            put_in_brackets(w, "if ", stmt->src[0]);
        util_put(w->out, stmt->count ? " discard" : "discard");
        break;
    case IR_DEMOTE:
        gll_glsl_need_feature(w, stmt->at, "demote", GLSL_DEMOTE);
        util_put(w->out, "demote");
        break;
    case IR_BARRIER: util_put(w->out, "barrier()"); break;
    case IR_EMIT_VERTEX: put_stream_call(w, stmt, "EmitVertex()", "EmitStreamVertex"); break;
    default: put_stream_call(w, stmt, "EndPrimitive()", "EndStreamPrimitive"); break;
    }
}

/* ---- Control flow ---- */

static void put_braced(glsl_writer *w, const ir_block *block, unsigned depth)
{
    util_put(w->out, " {\n");
    put_lines(w, block->first, NULL, depth + 1);
    glsl_put_indent(w, depth);
    util_put_char(w->out, '}');
}

static const ir_stmt *only_statement(const ir_block *block)
{
    return block->first == block->last ? block->first : NULL;
}

static bool is_bare_jump(const ir_stmt *stmt)
{
    return stmt && !stmt->count &&
           (stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE || stmt->kind == IR_RETURN ||
            stmt->kind == IR_DISCARD);
}

static void put_if(glsl_writer *w, const ir_stmt *stmt, unsigned depth)
{
    put_in_brackets(w, "if ", stmt->src[0]);
    if (!stmt->blocks[1].first && is_bare_jump(only_statement(&stmt->blocks[0]))) {
        util_put_char(w->out, ' ');
        put_simple(w, stmt->blocks[0].first);
        util_put_char(w->out, ';');
        return;
    }
    put_braced(w, &stmt->blocks[0], depth);
    for (const ir_stmt *next; (next = only_statement(&stmt->blocks[1])) && next->kind == IR_IF;) {
        stmt = next;
        put_in_brackets(w, " else if ", stmt->src[0]);
        put_braced(w, &stmt->blocks[0], depth);
    }
    if (stmt->blocks[1].first) {
        util_put(w->out, " else");
        put_braced(w, &stmt->blocks[1], depth);
    }
}

static void put_for(glsl_writer *w, const ir_stmt *loop, unsigned depth)
{
    uint32_t scope = gll_glsl_open_scope(w);
    util_put(w->out, "for (");
    put_simple(w, loop->blocks[GLSL_FOR_START].first);
    util_put(w->out, "; ");
    gll_glsl_put_value(w, loop->src[0], GLSL_ANY);
    util_put(w->out, "; ");
    put_simple(w, loop->blocks[GLSL_FOR_STEP].first);
    util_put_char(w->out, ')');
    put_braced(w, &loop->blocks[GLSL_BODY], depth);
    gll_glsl_close_scope(w, scope);
}

void gll_glsl_put_statement(glsl_writer *w, const ir_stmt *stmt, unsigned depth)
{
    switch (stmt->kind) {
    case IR_IF: put_if(w, stmt, depth); break;
    case GLSL_FOR: put_for(w, stmt, depth); break;
    case IR_LOOP:
        util_put(w->out, "while (true)");
        put_braced(w, &stmt->blocks[GLSL_BODY], depth);
        break;
    case GLSL_WHILE:
        put_in_brackets(w, "while ", stmt->src[0]);
        put_braced(w, &stmt->blocks[GLSL_BODY], depth);
        break;
    case GLSL_DO:
        util_put(w->out, "do");
        put_braced(w, &stmt->blocks[GLSL_BODY], depth);
        put_in_brackets(w, " while ", stmt->src[0]);
        util_put_char(w->out, ';');
        break;
    default: put_simple(w, stmt); util_put_char(w->out, ';');
    }
    util_put_char(w->out, '\n');
}

static void put_lines(glsl_writer *w, const ir_stmt *first, const ir_stmt *end, unsigned depth)
{
    uint32_t scope = gll_glsl_open_scope(w);
    for (const ir_stmt *stmt = first; stmt != end; stmt = stmt->next) {
        glsl_put_indent(w, depth);
        gll_glsl_put_statement(w, stmt, depth);
    }
    gll_glsl_close_scope(w, scope);
}

/* ---- Functions ---- */

static void put_signature(glsl_writer *w, const ir_function *function)
{
    gll_glsl_close_scope(w, 0); /* the last function's parameters and locals */
    gll_glsl_put_type(w, function->result_type, function->at);
    util_put_char(w->out, ' ');
    gll_glsl_put_function_name(w, function);
    util_put_char(w->out, '(');
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const ir_var *parameter = function->parameters.items[i];
        util_put(w->out, i ? ", " : "");
        util_put(w->out, parameter->mode == IR_MODE_OUT     ? "out "
                         : parameter->mode == IR_MODE_INOUT ? "inout "
                                                            : "");
        gll_glsl_put_declarator(w, parameter);
    }
    util_put_char(w->out, ')');
}

void gll_glsl_put_function(glsl_writer *w, const ir_function *function)
{
    put_signature(w, function);
    util_put(w->out, "\n{\n");
    const ir_stmt *last = function->body.last;
    bool is_implied = last && last->kind == IR_RETURN && !last->count;
    put_lines(w, function->body.first, is_implied ? last : NULL, 1);
    util_put(w->out, "}\n");
}
