/* Writes a whole shader as a module. What it needs shows only as it is written, so if no
 * environment is named and the first one tried falls short, it is written again. */
#include "spirv/write/write.h"

#include "glsl/abi/passes.h"
#include "spirv/write/exporter.h"
#include "spirv/write/prepare.h"

/* ---- What a dump does not state ---- */

static void state_group_size(ir_builder *b, ir_var *var)
{
    const uint32_t *size = b->shader->group_size;
    gll_built_in built_in = ir_built_in_of(var);
    if ((built_in != GLL_BUILT_IN_WorkGroupSize && built_in != GLL_BUILT_IN_LocalGroupSizeARB) ||
        var->type != ir_vector_type(IR_UINT, 3))
        return;
    var->mode = IR_MODE_AUTO;
    var->name = "group_size";
    var->extra = NULL;
    gll_ir_edit_extras(b->shader, var)->initializer =
        gll_ir_constant(b, var->type, (const uint64_t[]){size[0], size[1], size[2]});
}

static void settle_unstated(spirv_exporter *to)
{
    ir_shader *shader = to->b->shader;
    abi_usage usage = {UTIL_NEW_ARRAY(to->out->arena, abi_use, shader->var_count),
                       shader->var_count, .has_barrier = to->has_barrier};
    for (uint32_t id = 0; id < usage.count; id++) {
        usage.uses[id].is_used = to->variables[id].is_used;
        usage.uses[id].is_used_beyond_x = to->variables[id].is_used_beyond_x;
    }
    gll_abi_refuse_guessed_layouts(shader, &usage);
    if (shader->stage != GLL_STAGE_COMPUTE)
        return;
    gll_abi_choose_group_size(shader, &usage, shader->group_size);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            state_group_size(to->b, stmt->var);
    }
}

/* ---- The module ---- */

static void write_features(const spirv_exporter *to, spirv_stream *module)
{
    util_for_each (capability, &to->target->capabilities)
        EMIT(module, SpvOpCapability, *capability);
    gll_emit_words(module, to->out->capabilities.words.count, to->out->capabilities.words.items);
    util_for_each (extension, &to->target->extensions) {
        gll_emit(module, SpvOpExtension, 0, NULL);
        gll_emit_string(module, *extension);
    }
    if (to->out->glsl_set) {
        EMIT(module, SpvOpExtInstImport, to->out->glsl_set);
        gll_emit_string(module, "GLSL.std.450");
    }
}

static void put_module(const spirv_exporter *to, uint32_t entry, const spirv_stream *modes,
                       util_text *text)
{
    const spirv_emitter *out = to->out;
    spirv_stream head = {.job = out->job};
    gll_emit_words(&head,
                   EMIT_LIST(SpvMagicNumber, gll_target_version(to->target), 0, out->bound, 0));
    write_features(to, &head);
    EMIT(&head, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    EMIT(&head, SpvOpEntryPoint, to->b->shader->stage - GLL_STAGE_VERTEX, entry);
    gll_emit_string(&head, "main");
    gll_emit_more(&head, to->interface.count, to->interface.items);

    const spirv_stream *sections[] = {
        &head, modes, &out->names, &out->annotations, &out->declarations, &out->code};
    for (size_t i = 0; i < UTIL_COUNT(sections); i++)
        util_put_bytes(text, sections[i]->words.items, sections[i]->words.count * sizeof(uint32_t));
}

/* Returns false, with nothing put, if the target has moved on to another environment. */
static bool try_to_write(ir_builder *b, ir_function *function, spirv_target *target,
                         util_text *text)
{
    const ir_shader *shader = b->shader;
    spirv_exporter *to = gll_export_start(gll_emit_start(shader->job, 1), b);
    to->target = target;
    to->is_exact = shader->settings[IR_SETTING_strict_floats].is_set;
    export_enable(to, SpvCapabilityShader);
    if (shader->stage == GLL_STAGE_GEOMETRY)
        export_enable(to, SpvCapabilityGeometry);
    if (shader->stage == GLL_STAGE_TESS_CONTROL || shader->stage == GLL_STAGE_TESS_EVALUATION)
        export_enable(to, SpvCapabilityTessellation);

    uint32_t entry = gll_export_function_id(to, function);
    gll_export_find_uses(to);
    settle_unstated(to);
    gll_export_globals(to);
    if (gll_target_move_on(target))
        return false;
    gll_export_bodies(to);
    spirv_stream modes = {.job = shader->job};
    gll_export_modes(to, &modes, entry);
    if (gll_target_move_on(target))
        return false;
    put_module(to, entry, &modes, text);
    return true;
}

void gll_spirv_write(ir_shader *shader, const gll_options *options, util_text *out)
{
    spirv_target target = gll_target_start(shader->job, options->target_env,
                                           shader->dialect.vulkan ? SPIRV_VULKAN : SPIRV_OPENGL);
    ir_function *entry = gll_spirv_prepare(shader);
    ir_builder b = {.shader = shader};
    while (!try_to_write(&b, entry, &target, out))
        continue;
}
