/* Formats, samplers and the depth test are part of a stage's code. So, as a driver does, this
 * compiles a stage again when a draw finds them changed. */
#include "cli/test/replay/variants.h"

#include "cli/compile.h"
#include "cli/glsl.h"
#include "cli/test/fail.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

static const char *const fixed_functions[REPLAY_STAGES] = {
    [GLL_STAGE_VERTEX] = "void main() {\n"
                         "    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;\n"
                         "    gl_ClipVertex = gl_Vertex;\n"
                         "    gl_FrontColor = gl_BackColor = gl_Color;\n"
                         "    gl_FrontSecondaryColor = gl_BackSecondaryColor = gl_SecondaryColor;\n"
                         "    gl_TexCoord[0] = gl_MultiTexCoord0;\n"
                         "    gl_TexCoord[1] = gl_MultiTexCoord1;\n"
                         "    gl_TexCoord[2] = gl_MultiTexCoord2;\n"
                         "    gl_TexCoord[3] = gl_MultiTexCoord3;\n"
                         "    gl_TexCoord[4] = gl_MultiTexCoord4;\n"
                         "    gl_TexCoord[5] = gl_MultiTexCoord5;\n"
                         "    gl_TexCoord[6] = gl_MultiTexCoord6;\n"
                         "    gl_TexCoord[7] = gl_MultiTexCoord7;\n"
                         "}\n",
    [GLL_STAGE_FRAGMENT] = "void main() { gl_FragColor = gl_Color; }\n",
};

/* Returns how many `states` has been given. */
static size_t list_readings(const declared_list *list, gll_texture_state *states)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const texture_reading *reading = &list->items[i].reading;
        if (reading->format)
            states[count++] =
                (gll_texture_state){sizeof *states, list->items[i].new_name, reading->format,
                                    reading->swizzle, reading->sampler};
    }
    return count;
}

static void copy_uniforms(const stage *from, stage *to)
{
    for (const gll_variable *v = to->variables; v < to->variables + to->info.variable_count; v++) {
        const gll_variable *old = stage_slot_is(to, v->slot, STAGE_UNIFORMS)
                                      ? stage_find(from, STAGE_UNIFORMS, v->name)
                                      : NULL;
        for (size_t i = 0; old && i < variable_scalars(v) && i < variable_scalars(old); i++)
            memcpy(stage_address(to, v, 0, i), stage_address(from, old, 0, i),
                   scalar_size(v->scalar));
    }
}

/* Written SPIR-V has no `smooth`, and needs none, since its colours are ordinary variables. They
 * keep their names, however, and so the pipeline would apply the shade model to them. */
static void restore_smooth(const gll_shader *source, stage *s)
{
    for (gll_stmt *at = gll_block_first(gll_shader_body(source)); at; at = gll_stmt_next(at)) {
        gll_var_info var = {.size = sizeof var};
        if (gll_stmt_get_kind(at) != GLL_STMT_DECLARE ||
            !gll_var_get_info(gll_stmt_var(at), &var) ||
            var.interpolation != GLL_INTERPOLATION_SMOOTH)
            continue;
        const gll_variable *same = stage_find(s, STAGE_INPUTS | STAGE_OUTPUTS, var.name);
        if (same && !same->interpolation)
            s->variables[same - s->variables].interpolation = GLL_INTERPOLATION_SMOOTH;
    }
}

bool variants_compile(variants *v, gll_stage kind, gll_error *error)
{
    cli_arguments arguments = *v->arguments;
    gll_texture_state *states = must_allocate(v->declared[kind].count, sizeof *states);
    arguments.options.textures = states;
    arguments.options.texture_count = list_readings(&v->declared[kind], states);
    arguments.options.tiles = kind == GLL_STAGE_FRAGMENT ? &v->tiles : NULL;
    /* A test has so few vertices that the longer compile would never pay. */
    if (kind < GLL_STAGE_FRAGMENT && !arguments.options.interleave)
        arguments.options.interleave = 1;
    if (v->program.constants[kind])
        arguments.options.constants = v->program.constants[kind];
    if (arguments.via_writer)
        arguments.options.passes = NULL;

    const cli_bytes *module = &v->program.modules[kind];
    stage fresh;
    cli_stats stats;
    gll_status status = cli_compile_stage(&arguments, module->size ? module : &v->stand_ins[kind],
                                          &fresh, &stats, error);
    free(states);
    if (status != GLL_OK) {
        test_program_locate(&v->program, kind, error);
        return false;
    }
    if (arguments.via_writer == GLL_FORMAT_SPIRV && v->program.shaders[kind])
        restore_smooth(v->program.shaders[kind], &fresh);
    v->stats->read_us += stats.read_us;
    v->stats->compile_us += stats.compile_us;
    v->stats->program.target = stats.program.target;

    pipeline_free(v->pipeline);
    v->pipeline = NULL;
    if (v->stages[kind].code.program)
        copy_uniforms(&v->stages[kind], &fresh);
    stage_close(&v->stages[kind]);
    v->stages[kind] = fresh;
    return true;
}

/* An initialiser in one stage holds for all. Linking has seen that no two differ, and a uniform
 * that has none is zero. */
static void share_initialisers(const stage *from, stage *to)
{
    for (uint32_t i = 0; i < from->info.variable_count; i++) {
        const gll_variable *v = &from->variables[i];
        const gll_variable *same =
            from->slots[v->slot].initial ? stage_find(to, STAGE_UNIFORMS, v->name) : NULL;
        for (size_t j = 0; same && j < variable_scalars(v) && j < variable_scalars(same); j++) {
            uint64_t bits = scalar_load(v->scalar, stage_address(from, v, 0, j));
            if (bits != 0)
                scalar_store(same->scalar, stage_address(to, same, 0, j), bits);
        }
    }
}

bool variants_open(variants *v, const script *s, const char *path, gll_error *error)
{
    v->tiles = fragment_tiles;
    if (!test_program_link(&v->program, s, path, v->arguments, error))
        return false;
    for (gll_stage kind = GLL_STAGE_VERTEX; v->program.is_linked && kind <= GLL_STAGE_COMPUTE;
         kind++) {
        if (!v->program.shaders[kind])
            continue;
        v->declared[kind] = declared_find(&v->program, kind);
        if (!variants_compile(v, kind, error))
            return false;
        for (gll_stage other = GLL_STAGE_VERTEX; !s->is_separable && other < kind; other++) {
            share_initialisers(&v->stages[other], &v->stages[kind]);
            share_initialisers(&v->stages[kind], &v->stages[other]);
        }
    }
    return true;
}

void variants_free(variants *v)
{
    pipeline_free(v->pipeline);
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++) {
        stage_close(&v->stages[kind]);
        declared_free(&v->declared[kind]);
        free(v->stand_ins[kind].data);
    }
    test_program_free(&v->program);
}

/* ---- Draws ---- */

static bool stand_in(variants *v, gll_stage kind, gll_error *error)
{
    if (v->stages[kind].code.program)
        return true;
    gll_glsl_source source = {fixed_functions[kind], strlen(fixed_functions[kind]),
                              "the fixed functions"};
    gll_glsl_input input = {.sources = &source, .source_count = 1, .stage = kind};
    return cli_link_glsl_strictly(v->arguments, &input, &v->stand_ins[kind], error) == GLL_OK &&
           variants_compile(v, kind, error);
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool have_same_code(const gll_tile_state *a, const gll_tile_state *b)
{
    for (unsigned i = 0; i < GLL_MAX_COLOURS; i++)
        if (!is_same_name(a->colours[i], b->colours[i]))
            return false;
    return is_same_name(a->depth, b->depth) && a->depth_test == b->depth_test;
}

bool variants_prepare_draw(variants *v, const gll_tile_state *tiles, gll_error *error)
{
    if (!stand_in(v, GLL_STAGE_VERTEX, error))
        return false;
    if (!tiles)
        return true;
    bool is_stale = v->stages[GLL_STAGE_FRAGMENT].code.program && !have_same_code(tiles, &v->tiles);
    v->tiles = *tiles;
    return (is_stale ? variants_compile : stand_in)(v, GLL_STAGE_FRAGMENT, error);
}

pipeline *variants_link(variants *v, bool is_separable, gll_error *error)
{
    if (v->pipeline)
        return v->pipeline;
    stage *stages[PIPELINE_STAGES];
    for (unsigned i = 0; i < PIPELINE_STAGES; i++)
        stages[i] = &v->stages[GLL_STAGE_VERTEX + i];
    const gll_variable *unmatched;
    v->pipeline = pipeline_link(stages, &unmatched);
    if (!unmatched || is_separable)
        return v->pipeline;
    test_fail(error, "the input '%s' matches no output of the stage before", unmatched->name);
    return NULL;
}
