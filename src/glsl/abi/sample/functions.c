/* Lookups that differ only in their operands' values share a function. Where an index chooses among
 * different samplers, each has its own:
 *
 *     c = texture(sampler2D(sky, how[i]), p);
 * becomes
 *     if (i == 1) c = sky_tex1(p, dx, dy); else c = sky_tex2(p, dx, dy);
 */
#include "glsl/abi/sample/functions.h"

#include "glsl/abi/sample/operands.h"
#include "ir/share.h"
#include "ir/texture.h"

/* It has no padding, since it is a key. */
typedef struct signature {
    const sample_texture *texture;
    const gll_sampler *sampler;
    const ir_type *result;
    const ir_type *operands[SAMPLE_OPERAND_COUNT];
    uintptr_t op;
} signature;

static ir_function *define_function(sample_functions *functions, ir_builder *b, const signature *s)
{
    static const char *const NAMES[SAMPLE_OPERAND_COUNT] = {
        "element", "coordinate", "layer",      "offset",     "reference",
        "lod",     "min_lod",    "gradient_x", "gradient_y", "number"};
    const char *name =
        gll_arena_format(b->shader->arena, "%s_%s%u", s->texture->info.name,
                         gll_ir_texture_forms[s->op].name, functions->by_signature.count);
    ir_function *function = gll_ir_function(b, name, s->result);
    sample_lookup l = {b, &function->body, (ir_texture_op)s->op, s->texture, *s->sampler, {0}};
    for (unsigned i = 0; i < SAMPLE_OPERAND_COUNT; i++) {
        if (s->operands[i])
            l.operands[i] =
                ir_load(b, gll_ir_add_parameter(b, function, NAMES[i], s->operands[i], IR_MODE_IN));
    }
    ir_value *result = gll_sample_fit_result(&l, gll_sample_look_up(&l), s->result);
    gll_ir_link(l.block, NULL, gll_ir_statement(b, IR_RETURN, result));
    gll_ir_append(b, &functions->definitions, gll_ir_define(b, function));
    return function;
}

static ir_stmt *call_function(sample_functions *functions, const sample_lookup *l,
                              const gll_sampler *sampler, ir_value *target)
{
    util_arena *arena = l->b->shader->job->scratch;
    signature *s = UTIL_NEW(arena, signature);
    *s = (signature){l->texture, sampler, target->type, .op = l->op};
    ir_value *arguments[SAMPLE_OPERAND_COUNT];
    unsigned count = 0;
    for (unsigned i = 0; i < SAMPLE_OPERAND_COUNT; i++) {
        if (l->operands[i]) {
            s->operands[i] = l->operands[i]->type;
            arguments[count++] = l->operands[i];
        }
    }
    void **function = gll_map_entry(arena, &functions->by_signature, s, sizeof *s);
    if (!*function)
        *function = define_function(functions, l->b, s);
    return gll_ir_call(l->b, *function, target, count, arguments);
}

void gll_sample_call(sample_functions *functions, sample_lookup *l, const sample_choices *samplers,
                     ir_value *target)
{
    for (unsigned i = 0; samplers->count > 1 && i < SAMPLE_OPERAND_COUNT; i++)
        l->operands[i] = sample_keep(l, "operand", l->operands[i]);
    ir_block *block = l->block;
    for (uint32_t i = 1; i < samplers->count; i++) {
        ir_stmt *branch = gll_ir_statement(l->b, IR_IF, samplers->items[i].applies);
        gll_ir_link(block, NULL, branch);
        gll_ir_link(&branch->blocks[0], NULL,
                    call_function(functions, l, samplers->items[i].sampler, target));
        block = &branch->blocks[1];
    }
    gll_ir_link(block, NULL, call_function(functions, l, samplers->items[0].sampler, target));
}
