/* The order of the ABI passes. */
#include "glsl/abi/abi.h"

#include "glsl/abi/passes.h"
#include "glsl/abi/reached.h"
#include "glsl/abi/tile/tile.h"

static void call_main(ir_shader *shader)
{
    ir_function *function = gll_ir_find_main(shader);
    ir_builder b = {.shader = shader, .at = function->at};
    gll_ir_link(&shader->body, NULL, gll_ir_call(&b, function, NULL, 0, NULL));
}

const ir_interface *gll_abi_lower(ir_shader *shader, const lower_plan *plan, uint32_t subgroup_size,
                                  const gll_tile_state *tiles)
{
    /* The shader is judged as its author wrote it, so no pass changes an error or a slot. */
    ir_interface *interface = UTIL_NEW(shader->job->arena, ir_interface);
    interface->subgroup_size = subgroup_size;
    memcpy(interface->settings, shader->settings, sizeof interface->settings);
    tile_state tiling = tiles ? gll_abi_choose_tiling(shader, tiles, interface) : (tile_state){0};
    gll_abi_keep_reached(shader);
    gll_abi_refuse_own_intrinsics(shader->job, &shader->body);
    gll_abi_split_block_arrays(shader);
    sample_textures textures = gll_abi_lower_textures(shader, plan);
    abi_usage usage = gll_abi_find_usage(shader);
    gll_abi_refuse_guessed_layouts(shader, &usage);
    if (abi_reads_primitives(shader))
        gll_abi_count_invocations(shader, &usage, interface);
    else if (!tiles)
        gll_abi_choose_group_size(shader, &usage, interface->group_size);
    gll_abi_form_quads(shader, interface->group_size);
    gll_abi_lower_subgroups(shader, &usage, plan, interface);
    gll_abi_lower_float_atomics(shader, &usage);
    gll_plan_run(shader, plan);

    gll_abi_lower_counters(shader, &usage);
    if (gll_abi_lower_images(shader, &usage))
        gll_plan_run(shader, plan); /* converting texels may take what the plan removes */

    interface->uses_quads |= gll_abi_lower_derivatives(shader) || usage.has_derivatives;
    call_main(shader);
    gll_abi_lower_helpers(shader, &usage, interface);
    gll_abi_lower_discards(shader, &usage);
    gll_abi_lay_out(shader, &usage, interface);
    gll_abi_reflect_textures(shader->job, &textures, interface);
    gll_abi_reflect(shader, interface);
    if (tiles)
        gll_abi_lower_tile(shader, &usage, &tiling, interface);
    gll_abi_lower_emits(shader, interface);
    gll_abi_lower_primitives(shader, interface);
    gll_abi_lower_inputs_and_outputs(shader, interface);
    gll_abi_lower_grid(shader, interface->group_size);

    /* The calls around main may take a deep shader past a limit that is meant for its author. */
    if (plan->flags & GLL_SELF_CHECK && !shader->is_deep)
        gll_ir_validate(shader->job, shader);
    return interface;
}
