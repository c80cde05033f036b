/* Writes polyfills. A scalar overload is the operation's recipe; vector ones call that. */
#include "source/polyfill/define.h"

#include "ir/arithmetic.h"
#include "ir/share.h"
#include "source/polyfill/gl_targets.h"
#include "source/scan.h"
#include "source/write/code/code.h"
#include "source/write/code/syntax.h"
#include "source/write/symbols.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LONGEST_PREFIX = 200 };

const glsl_language gll_polyfill_language = {.name = "GLSL 1.30", .version = 130};

/* A polyfill cannot rely on the default precision of the shader that it lands in. */
static void put_precision(util_text *out, const ir_type *type)
{
    if (ir_base_in(type->base, IR_TYPES_INT32 | IR_TYPES_FLOAT32))
        util_put(out, "highp ");
}

static void put_type(util_text *out, const ir_type *type)
{
    put_precision(out, type);
    util_put(out, type->name);
}

static ir_function *build_function(ir_builder *b, polyfill_overload overload)
{
    const polyfill_signature *signature = overload.builtin->signature;
    ir_function *function =
        gll_ir_function(b, overload.builtin->name, gll_polyfill_type(overload, signature->result));
    ir_value *arguments[IR_MAX_OPERANDS];
    for (unsigned i = 0; i < signature->count; i++) {
        const polyfill_parameter *parameter = &signature->parameters[i];
        const ir_type *type = gll_polyfill_type(overload, parameter->shape);
        arguments[i] =
            ir_load(b, gll_ir_add_parameter(b, function, parameter->name, type,
                                            parameter->is_out ? IR_MODE_OUT : IR_MODE_IN));
    }

    ir_value *result = gll_polyfill_build(b, overload, arguments);
    for (unsigned i = 0; i < signature->count; i++) {
        if (signature->parameters[i].is_out)
            gll_ir_append(b, &function->body,
                          ir_assign(b, function->parameters.items[i], arguments[i]));
    }
    if (result)
        gll_ir_append(b, &function->body, gll_ir_statement(b, IR_RETURN, result));
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, function));
    return function;
}

/* Names end in an underscore, and a local's then in a number, which keeps them clear of keywords
 * and likely macros. A recipe has no control flow. */
static void put_body(glsl_writer *w, const ir_function *function)
{
    util_for_each (parameter, &function->parameters)
        gll_glsl_call_variable(w, *parameter,
                               gll_arena_format(w->arena, "%s_", (*parameter)->name));
    unsigned count = 0;
    ir_for_each_stmt (stmt, &function->body) {
        util_put(w->out, "    ");
        if (stmt->kind == IR_DECLARE || stmt->kind == GLSL_DEFINE) {
            const ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : stmt->src[0]->var;
            gll_glsl_call_variable(w, var, gll_arena_format(w->arena, "%s_%u", var->name, ++count));
            put_precision(w->out, var->type);
        }
        gll_glsl_put_statement(w, stmt, 1);
    }
}

static void put_recipe(util_text *out, polyfill_overload overload)
{
    ir_builder b = {.shader = gll_ir_shader_create(out->arena->job)};
    const ir_function *function = build_function(&b, overload);
    lower_plan plan = {0};
    gll_plan_add_missing_builtins(&plan, gll_polyfill_language.version, false);
    gll_plan_run(b.shader, &plan);
    glsl_writer *w = gll_glsl_writer(b.shader, &gll_polyfill_language, out);
    gll_glsl_tidy(w);
    put_body(w, function);
}

static void put_cached_recipe(util_text *out, polyfill_overload overload, polyfill_cache *cache)
{
    char *_Atomic *kept = &cache->bodies[overload.builtin - gll_polyfill_builtins][overload.base];
    if (*kept) {
        util_put(out, *kept);
        return;
    }
    size_t start = out->size;
    put_recipe(out, overload);
    char *body = strdup(gll_text_string(out) + start), *none = NULL;
    if (!atomic_compare_exchange_strong(kept, &none, body))
        free(body);
}

static void put_signature(util_text *out, polyfill_overload overload, const char *prefix)
{
    const polyfill_signature *signature = overload.builtin->signature;
    put_type(out, gll_polyfill_type(overload, signature->result));
    util_put_char(out, ' ');
    util_put(out, prefix);
    util_put(out, overload.builtin->name);
    for (unsigned i = 0; i < signature->count; i++) {
        util_put(out, i ? ", " : "(");
        util_put(out, signature->parameters[i].is_out ? "out " : "");
        put_type(out, gll_polyfill_type(overload, signature->parameters[i].shape));
        util_put_char(out, ' ');
        util_put(out, signature->parameters[i].name);
        util_put_char(out, '_');
    }
    util_put_char(out, ')');
}

/* Passes the parameters on: the vectors' `component`, or with none, the whole of each. */
static void put_call(util_text *out, polyfill_overload overload, const char *prefix, char component)
{
    const polyfill_signature *signature = overload.builtin->signature;
    util_put(out, prefix);
    util_put(out, overload.builtin->name);
    for (unsigned i = 0; i < signature->count; i++) {
        util_put(out, i ? ", " : "(");
        util_put(out, signature->parameters[i].name);
        util_put_char(out, '_');
        if (component && gll_polyfill_type(overload, signature->parameters[i].shape)->rows > 1) {
            util_put_char(out, '.');
            util_put_char(out, component);
        }
    }
    util_put_char(out, ')');
}

static void put_scalar_calls(util_text *out, polyfill_overload overload, const char *prefix)
{
    polyfill_shape result = overload.builtin->signature->result;
    util_put(out, "    ");
    if (result != SHAPE_VOID) {
        util_put(out, "return ");
        util_put(out, gll_polyfill_type(overload, result)->name);
        util_put(out, "(\n        ");
    }
    for (unsigned i = 0; i < overload.rows; i++) {
        util_put(out, i == 0 ? "" : result == SHAPE_VOID ? ";\n    " : ",\n        ");
        put_call(out, overload, prefix, "xyzw"[i]);
    }
    util_put(out, result == SHAPE_VOID ? ";\n" : ");\n");
}

static void put_overload(util_text *out, polyfill_overload overload, const polyfill_style *style)
{
    put_signature(out, overload, style->prefix);
    util_put(out, "\n{\n");
    if (overload.rows > 1)
        put_scalar_calls(out, overload, style->prefix);
    else if (style->cache)
        put_cached_recipe(out, overload, style->cache);
    else
        put_recipe(out, overload);
    util_put(out, "}\n");
}

void gll_polyfill_define(util_text *out, const polyfill_builtin *builtin,
                         const polyfill_style *style)
{
    bool is_guarding = false;
    for (polyfill_overload overload = {.builtin = builtin};
         gll_polyfill_next_overload(&overload);) {
        if (!ir_base_in(overload.base, style->types))
            continue;
        /* The 64-bit overloads come last, and no built-in has both kinds. */
        if (ir_base_in(overload.base, style->guarded_types) && !is_guarding) {
            gll_text_format(out, "#ifdef %s%s\n", style->prefix, polyfill_guard(overload.base));
            is_guarding = true;
        }
        put_overload(out, overload, style);
    }
    util_put(out, is_guarding ? "#endif\n\n" : "\n");
}

void gll_polyfill_declare_alias(util_text *out, polyfill_overload overload)
{
    put_signature(out, overload, "");
    util_put(out, ";\n");
}

void gll_polyfill_define_alias(util_text *out, polyfill_overload overload, const char *prefix)
{
    put_signature(out, overload, "");
    util_put(out, overload.builtin->signature->result == SHAPE_VOID ? " { " : " { return ");
    put_call(out, overload, prefix, 0);
    util_put(out, "; }\n");
}

void gll_polyfill_check_prefix(gll_job *job, const char *prefix)
{
    bool is_reserved =
        strncmp(prefix, "gl_", 3) == 0 || strncmp(prefix, "GL_", 3) == 0 || strstr(prefix, "__");
    if ((*prefix && !gll_scan_is_word(prefix)) || is_reserved || strlen(prefix) > LONGEST_PREFIX)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "'%.*s' cannot start a GLSL name: use up to %d letters, digits and single "
                 "underscores, and start with neither a digit nor gl_",
                 LONGEST_PREFIX, prefix, LONGEST_PREFIX);
}

void gll_polyfill_deliver(util_text *text, gll_write_fn *write, void *context)
{
    text->write = write;
    text->context = context;
    gll_text_flush(text);
}
