/* Options, drawn from a generator that the input seeds. */
#include "fuzz.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static uint64_t state;

void fuzz_start(const void *data, size_t size)
{
    state = size;
    for (size_t i = 0; i < size; i++)
        state = state * 31 + ((const uint8_t *)data)[i];
}

uint32_t fuzz_choose(size_t count)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state >> 32) * count >> 32);
}

static bool one_in(uint32_t count)
{
    return fuzz_choose(count) == 0;
}

/* A usual list, or else a few of any. */
static const char *choose_passes(void)
{
    static const char *const USUAL[] = {"", "exact", "exact,-fp64", "fp16,int16,fp64,int64",
                                        "inline,propagate,cse,fold,dce"};
    static char list[1024];
    if (one_in(2))
        return FUZZ_PICK(USUAL);
    char *end = stpcpy(list, "");
    gll_pass_info pass = {.size = sizeof pass};
    for (size_t i = 0; gll_get_pass(i, &pass); i++) {
        if (one_in(pass.accuracy == GLL_TIDYING ? 3 : 8))
            end += sprintf(end, "%s%s", *list ? "," : "", pass.name);
    }
    return list;
}

static gll_options common_options(void)
{
    gll_options options = {.size = sizeof options, .memory_limit = FUZZ_MEMORY_LIMIT};
    options.passes = choose_passes();
    options.flags = GLL_SELF_CHECK | (one_in(5) ? GLL_PORTABLE : 0);
    return options;
}

gll_options fuzz_options(void)
{
    static const char *const TARGETS[] = {"interp", "sse2", "sse4.1", "avx2",
                                          "gfx6",   "gfx8", "gfx9"};
    gll_options options = common_options();
    options.flags |= one_in(3) ? GLL_RELAXED : 0;
    options.target = FUZZ_PICK(TARGETS);
    options.register_limit = one_in(4) ? 6 + fuzz_choose(10) : 0;
    options.interleave = one_in(2) ? 1u << fuzz_choose(3) : 0;
    options.subgroup_size = !strcmp(options.target, "interp") ? 4u << fuzz_choose(5) : 0;
    return options;
}

gll_options fuzz_driver_options(void)
{
    static const char *const DRIVERS[][3] = {
        {"webgl2"},         {"gl330"},           {"gl410"},
        {NULL, NULL, NULL}, {NULL, NULL, "460"}, {NULL, NULL, "310 es"},
        {NULL, "opengl"},   {NULL, "vulkan1.0"}, {NULL, "vulkan1.3"},
    };
    gll_options options = common_options();
    const char *const *driver = FUZZ_PICK(DRIVERS);
    options.target = driver[0];
    options.target_env = driver[1];
    options.glsl_version = driver[2];
    options.flags |= GLL_AUTO_LOCATIONS | (one_in(2) ? GLL_KEEP_CONSTANT_IDS : 0);
    return options;
}

void fuzz_choose_lacks(gll_options *options)
{
    enum { ALL_TYPES = (2 << GLL_DOUBLE) - 1 };
    enum { CORE_TYPES = 1 << GLL_BOOL | 1 << GLL_INT | 1 << GLL_UINT | 1 << GLL_FLOAT };
    static gll_lack lacks[12];
    lacks[0] = (gll_lack){GLL_OP_NONE, fuzz_choose(ALL_TYPES + 1) & ~CORE_TYPES};
    lacks[0].scalars |= fuzz_choose(32) * GLL_LACK_MATRICES;
    options->lacks = lacks;
    options->lack_count = 1 + fuzz_choose(FUZZ_COUNT(lacks));
    for (size_t i = 1; i < options->lack_count; i++) {
        lacks[i].op = (gll_op)(1 + fuzz_choose(GLL_OP_dfdx));
        lacks[i].scalars = fuzz_choose(ALL_TYPES + 1);
    }
}

static const char *choose_format(void)
{
    static const char *const FORMATS[] = {
        "rgba32f", "rg16f",        "r11f_g11f_b10f", "rgb10_a2", "rgba8_snorm", "rgb9_e5", "rgb8",
        "rgb565",  "srgb8_alpha8", "depth24",        "rg16i",    "r32ui",       "bgra8",
    };
    return one_in(2) ? FUZZ_PICK(FORMATS) : NULL;
}

static gll_sampler choose_sampler(void)
{
    static const float LEVELS[] = {0, -1, 0.5f, 3, 1e30f, NAN};
    gll_sampler sampler = {.border = {1, 0.5}};
    sampler.magnify = (gll_filter)fuzz_choose(GLL_FILTER_NEAREST + 1);
    sampler.minify = (gll_filter)fuzz_choose(GLL_FILTER_NEAREST + 1);
    sampler.mipmap = (gll_mipmap)fuzz_choose(GLL_MIPMAP_NONE + 1);
    for (size_t axis = 0; axis < FUZZ_COUNT(sampler.wrap); axis++)
        sampler.wrap[axis] = (gll_wrap)fuzz_choose(GLL_WRAP_MIRROR_CLAMP + 1);
    sampler.compare = (gll_compare)fuzz_choose(GLL_COMPARE_NEVER + 1);
    sampler.is_unnormalized = one_in(8);
    sampler.clamps_lod = one_in(4);
    sampler.max_lod = sampler.clamps_lod ? FUZZ_PICK(LEVELS) : 0;
    sampler.lod_bias = one_in(4) ? FUZZ_PICK(LEVELS) : 0;
    return sampler;
}

void fuzz_choose_states(gll_options *options, gll_stage stage)
{
    static gll_texture_state texture;
    texture = (gll_texture_state){sizeof texture, .sampler = choose_sampler()};
    texture.format = choose_format();
    texture.swizzle = one_in(4) ? "b1r0" : NULL;
    options->textures = &texture;
    options->texture_count = 1;

    static const char *const DEPTHS[] = {NULL, "depth16", "depth24_stencil8", "depth32f"};
    static gll_tile_state tiles;
    tiles = (gll_tile_state){sizeof tiles, .colours = {"rgba8", "rgba16f"}};
    uint32_t location = fuzz_choose(3);
    tiles.colours[location] = choose_format();
    tiles.depth = FUZZ_PICK(DEPTHS);
    tiles.depth_test = (gll_compare)fuzz_choose(GLL_COMPARE_NEVER + 1);
    tiles.keeps_depth = one_in(4);
    tiles.is_top_down = one_in(2);
    options->tiles = stage == GLL_STAGE_FRAGMENT && one_in(2) ? &tiles : NULL;
}
