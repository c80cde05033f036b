/* Chooses each texture's format, and declares its two storage blocks:
 *
 *     uniform sampler2D sky;
 * becomes
 *     readonly restrict buffer { uint texels[]; } sky;
 *     readonly restrict buffer { gll_texture_layout all[]; } sky_layout;
 *
 * Nothing that a shader stores shows in its lookups, so `restrict` holds, and frees them to move.
 */
#include "glsl/abi/sample/buffers.h"

#include "glsl/abi/calls.h"
#include "glsl/abi/sample/lookup.h"
#include "glsl/abi/sample/state.h"

/* ---- States ---- */

/* "lights[2].shadow" gives "lights.shadow". */
static const char *without_indices(util_arena *arena, const char *path)
{
    char *stem = util_duplicate(arena, path, strlen(path) + 1), *end = stem;
    for (bool in_index = false; *path; path++) {
        in_index |= *path == '[';
        if (!in_index)
            *end++ = *path;
        in_index &= *path != ']';
    }
    *end = '\0';
    return stem;
}

static const char *name_of(util_arena *arena, const sample_reference *reference)
{
    return reference->index ? without_indices(arena, reference->path)
                            : gll_arena_string(arena, reference->path, strlen(reference->path));
}

const gll_texture_state *gll_sample_state_of(const sample_buffers *buffers, ir_builder *b,
                                             const sample_reference *reference)
{
    const lower_plan *plan = buffers->plan;
    const gll_texture_state *state =
        reference->index ? NULL : gll_sample_named_state(plan, reference->path);
    if (!state && strchr(reference->path, '['))
        state =
            gll_sample_named_state(plan, without_indices(b->shader->job->scratch, reference->path));
    return state ? state : gll_sample_default_state(plan);
}

static void take_format(ir_builder *b, sample_texture *texture, const gll_texture_state *state)
{
    ir_base sampled = (ir_base)texture->info.sampled;
    ir_base base = ir_is_float(sampled) ? IR_FLOAT : sampled;
    const ir_format *given = state->format ? gll_ir_find_texture_format(state->format) : NULL;
    bool fits = given && ir_colour_base(given) == base;
    if (ir_base_in(base, IR_TYPES_INT64))
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at,
                 "cannot sample '%s': texels of 64 bits are not supported", texture->info.name);
    if (given && !fits && state->name)
        gll_fail(b->shader->job, GLL_ERROR_ARGUMENT, b->at,
                 "the texture '%s' gives %s, but the format '%s' holds %s", texture->info.name,
                 ir_scalar_type(base)->name, given->name,
                 ir_scalar_type(ir_colour_base(given))->name);
    texture->swizzle = state->swizzle ? state->swizzle : "rgba";
    texture->format = fits ? given
                           : &gll_ir_formats[base == IR_UINT  ? IR_FORMAT_rgba8ui
                                             : base == IR_INT ? IR_FORMAT_rgba8i
                                                              : IR_FORMAT_rgba8];
}

/* Elements that share their buffers have one format, which any of them may give. */
static void choose_format(const sample_buffers *buffers, ir_builder *b, sample_texture *texture,
                          const sample_reference *reference)
{
    const lower_plan *plan = buffers->plan;
    const gll_texture_state *chosen = gll_sample_state_of(buffers, b, reference);
    take_format(b, texture, chosen);
    for (size_t i = 0; reference->index && i < plan->texture_count; i++) {
        const gll_texture_state *state = &plan->textures[i];
        if (gll_sample_named_element(state, reference->path) < 0)
            continue;
        sample_texture before = *texture;
        take_format(b, texture, state);
        if (chosen->name &&
            (before.format != texture->format || strcmp(before.swizzle, texture->swizzle) != 0))
            gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at,
                     "cannot sample '%s': its index varies, so '%s' and '%s' need one format and "
                     "one swizzle",
                     texture->info.name, chosen->name, state->name);
        chosen = state;
    }
}

static bool is_word_of_bytes(const ir_format *format)
{
    unsigned bytes = ir_texel_bytes(format);
    return (format->kind == IR_CHANNEL_UNORM || format->kind == IR_CHANNEL_SRGB) &&
           format->widths[0] == 8 && bytes == ir_channel_count(format) &&
           bytes == ir_texel_unit(format);
}

/* ---- Blocks ---- */

static const ir_type *block_of(ir_builder *b, const char *name, const char *member,
                               const ir_type *element)
{
    ir_member array = {.name = member, .type = gll_ir_array_type(b->shader, b->at, element, 0, 0)};
    return gll_ir_struct_type(b->shader, b->at, name, &array, 1, IR_STRUCT_BLOCK);
}

static ir_var *declare_block(sample_buffers *buffers, ir_builder *b, const char *name,
                             const ir_type *type, uint32_t qualifiers)
{
    ir_var *var = gll_ir_variable(b, name, type, IR_MODE_STORAGE);
    var->qualifiers = qualifiers;
    gll_ir_link(&buffers->declarations, NULL, gll_ir_declare(b, var));
    return var;
}

static void declare_blocks(sample_buffers *buffers, ir_builder *b, sample_texture *texture,
                           uint32_t qualifiers)
{
    util_arena *arena = b->shader->arena;
    const char *name = texture->info.name;
    const ir_type *unit = gll_ir_texel_type(texture->format);
    if (unit->rows == 3)
        unit = ir_scalar_type(unit->base);
    if (!buffers->layout_type)
        buffers->layout_type = gll_sample_layout_type(b);
    texture->texels = declare_block(
        buffers, b, gll_arena_format(arena, "%s_texels", name),
        block_of(b, gll_arena_format(arena, "%s_Texels", name), "texels", unit), qualifiers);
    texture->layouts = declare_block(
        buffers, b, gll_arena_format(arena, "%s_layout", name),
        block_of(b, gll_arena_format(arena, "%s_Layout", name), "layouts", buffers->layout_type),
        IR_READONLY | IR_RESTRICT);
}

/* ---- Textures ---- */

static gll_texture_info describe(gll_job *job, const sample_reference *reference)
{
    const int32_t *layout = ir_var_extras(reference->root)->layout;
    ir_opaque opaque = reference->type->opaque;
    return (gll_texture_info){
        .size = sizeof(gll_texture_info),
        .name = name_of(job->scratch, reference),
        .kind = opaque.kind,
        .dimension = opaque.kind == GLL_OPAQUE_SUBPASS_INPUT ? GLL_DIMENSION_2D : opaque.dimension,
        .sampled = (gll_scalar)opaque.sampled,
        .is_arrayed = opaque.is_arrayed,
        .is_multisampled = opaque.is_multisampled,
        .is_shadow = opaque.is_shadow,
        .set = layout[IR_LAYOUT_SET],
        .binding = layout[IR_LAYOUT_BINDING],
        .element = reference->element,
        .length = reference->length,
    };
}

const sample_texture *gll_sample_texture(sample_buffers *buffers, ir_builder *b,
                                         const sample_reference *reference)
{
    enum { ACCESS = IR_READONLY | IR_WRITEONLY | IR_COHERENT | IR_VOLATILE | IR_RESTRICT };
    gll_job *job = b->shader->job;
    const ir_var *root = reference->root;
    const char *key = gll_arena_format(job->scratch, "%u %s", root->id, reference->path);
    void **known = gll_map_entry(job->scratch, &buffers->by_path, key, strlen(key));
    if (*known)
        return *known;

    sample_texture *texture = *known = UTIL_NEW(job->scratch, sample_texture);
    util_push(job->scratch, &buffers->textures, texture);
    texture->info = describe(job, reference);
    if (texture->info.kind == GLL_OPAQUE_IMAGE) {
        texture->format = gll_abi_image_format(job, root, reference->type);
        declare_blocks(buffers, b, texture, root->qualifiers & ACCESS);
    } else if (texture->info.kind != GLL_OPAQUE_SAMPLER) {
        choose_format(buffers, b, texture, reference);
        texture->reads_pairs = buffers->has_intrinsics;
        texture->is_rough = buffers->has_intrinsics && buffers->plan->flags & GLL_RELAXED &&
                            is_word_of_bytes(texture->format);
        declare_blocks(buffers, b, texture, IR_READONLY | IR_RESTRICT);
    }
    return texture;
}
