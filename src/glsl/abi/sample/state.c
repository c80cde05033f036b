/* Checks the states in the options, and finds them by name. */
#include "glsl/abi/sample/state.h"

#include "ir/format.h"
#include "util/map.h"
#include "util/sized.h"

#include <math.h>

static const char *find_fault(const gll_texture_state *state)
{
    const gll_sampler *sampler = &state->sampler;
    if (state->swizzle && (strspn(state->swizzle, "rgba01") != 4 || state->swizzle[4]))
        return "its swizzle must be four of the characters rgba01";
    if ((unsigned)sampler->magnify > GLL_FILTER_NEAREST ||
        (unsigned)sampler->minify > GLL_FILTER_NEAREST ||
        (unsigned)sampler->mipmap > GLL_MIPMAP_NONE)
        return "there is no such filter";
    for (unsigned axis = 0; axis < 3; axis++) {
        if ((unsigned)sampler->wrap[axis] > GLL_WRAP_MIRROR_CLAMP)
            return "there is no such wrap";
    }
    if ((unsigned)sampler->compare > GLL_COMPARE_NEVER)
        return "there is no such comparison";
    if (isnan(sampler->lod_bias))
        return "its lod_bias is no number";
    if (sampler->clamps_lod && !(sampler->min_lod <= sampler->max_lod))
        return "its min_lod must be at most its max_lod";
    return NULL;
}

static void check_state(gll_job *job, const gll_texture_state *state)
{
    const char *name = state->name ? state->name : "(default)", *fault = find_fault(state);
    if (fault)
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "the texture '%.200s': %s", name, fault);
    if (state->format && !gll_ir_find_texture_format(state->format))
        gll_fail(job, GLL_ERROR_ARGUMENT, GLL_NOWHERE,
                 "the texture '%.200s': unknown format '%.100s'; did you mean '%s'?", name,
                 state->format, gll_ir_nearest_texture_format(state->format));
}

static bool is_first_of_its_name(util_arena *arena, util_map *by_name, gll_texture_state *state)
{
    if (!state->name)
        return true;
    void **earlier = gll_map_entry(arena, by_name, state->name, strlen(state->name));
    bool is_first = !*earlier;
    *earlier = state;
    return is_first;
}

void gll_plan_add_textures(gll_job *job, lower_plan *plan, const gll_texture_state *states,
                           size_t count)
{
    if (count == 0)
        return;
    gll_texture_state *ours = UTIL_NEW_ARRAY(job->scratch, gll_texture_state, count);
    const gll_texture_state *theirs = states;
    util_map by_name = {0};
    plan->textures = ours;
    for (size_t i = 0; i < count; i++) {
        gll_texture_state *state = &ours[plan->texture_count];
        UTIL_TAKE_SIZED(job, state, theirs);
        check_state(job, state);
        plan->texture_count += is_first_of_its_name(job->scratch, &by_name, state);
        theirs = (const void *)((const char *)theirs + theirs->size);
    }
}

const gll_texture_state *gll_sample_named_state(const lower_plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->texture_count; i++) {
        if (plan->textures[i].name && !strcmp(plan->textures[i].name, name))
            return &plan->textures[i];
    }
    return NULL;
}

const gll_texture_state *gll_sample_default_state(const lower_plan *plan)
{
    static const gll_texture_state DEFAULTS = {0};
    for (size_t i = 0; i < plan->texture_count; i++) {
        if (!plan->textures[i].name)
            return &plan->textures[i];
    }
    return &DEFAULTS;
}

static int64_t read_number(const char **text)
{
    int64_t number = 0;
    for (; **text >= '0' && **text <= '9' && number <= INT32_MAX; ++*text)
        number = 10 * number + (**text - '0');
    return number;
}

int64_t gll_sample_named_element(const gll_texture_state *state, const char *shape)
{
    int64_t element = 0;
    for (const char *name = state->name; name && *name == *shape++;) {
        if (!*name)
            return element;
        if (*name++ != '[')
            continue;
        int64_t index = read_number(&name), length = read_number(&shape);
        if ((length > 0 && index >= length) || length > INT32_MAX)
            break;
        element = element * length + index;
        if (element > INT32_MAX)
            break;
    }
    return -1;
}

bool gll_sample_same_sampler(const gll_sampler *a, const gll_sampler *b)
{
    bool same = a->magnify == b->magnify && a->minify == b->minify && a->mipmap == b->mipmap &&
                !memcmp(a->wrap, b->wrap, sizeof a->wrap) && a->compare == b->compare &&
                a->is_unnormalized == b->is_unnormalized && a->clamps_lod == b->clamps_lod &&
                a->min_lod == b->min_lod && a->max_lod == b->max_lod && a->lod_bias == b->lod_bias;
    for (unsigned i = 0; i < 4; i++)
        same &= a->border[i] == b->border[i];
    return same;
}
