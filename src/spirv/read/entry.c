/* Chooses an entry point. */
#include "spirv/read/entry.h"

#include "util/text.h"

typedef UTIL_ARRAY(const uint32_t *) entry_list;

static const char *model_name(uint32_t model)
{
    const char *name = gll_spirv_find_name(gll_spirv_model_names, model);
    return name ? name : "an unknown stage";
}

/* "'vs' (Vertex), 'fs' (Fragment)", for as many as a message has room for. */
static const char *describe(const spirv_module *module, entry_list entries)
{
    enum { MOST_LISTED = 8 };
    util_text text = {.arena = module->arena};
    for (uint32_t i = 0; i < UTIL_MIN(entries.count, MOST_LISTED); i++)
        gll_text_format(&text, "%s'%.40s' (%s)", i ? ", " : "", spirv_entry_name(entries.items[i]),
                        model_name(entries.items[i][1]));
    if (entries.count > MOST_LISTED)
        gll_text_format(&text, " and %u more", entries.count - MOST_LISTED);
    return gll_text_string(&text);
}

/* A null name and an unknown stage match any. */
static entry_list matching(const spirv_module *module, entry_list entries, const char *name,
                           gll_stage stage)
{
    entry_list kept = {0};
    util_for_each (entry, &entries) {
        if ((!name || !strcmp(spirv_entry_name(*entry), name)) &&
            (stage == GLL_STAGE_UNKNOWN || spirv_entry_stage(*entry) == stage))
            util_push(module->arena, &kept, *entry);
    }
    return kept;
}

static _Noreturn void fail_missing(const spirv_module *module, entry_list all,
                                   const gll_options *options)
{
    util_text wanted = {.arena = module->arena};
    if (options->stage != GLL_STAGE_UNKNOWN)
        gll_text_format(&wanted, "%s ", model_name(options->stage - GLL_STAGE_VERTEX));
    util_put(&wanted, "entry point");
    if (options->entry)
        gll_text_format(&wanted, " named '%.80s'", options->entry);
    spirv_invalid(module, "the module has no %s, only %s", gll_text_string(&wanted),
                  describe(module, all));
}

const uint32_t *gll_spirv_choose_entry(spirv_module *module, const gll_options *options)
{
    module->current = NULL;
    if ((unsigned)options->stage > GLL_STAGE_COMPUTE)
        gll_fail(module->job, GLL_ERROR_ARGUMENT, GLL_NOWHERE, "there is no stage %d",
                 (int)options->stage);
    entry_list all = {0};
    spirv_for_each_leading (at, module) {
        if (spirv_op(at) == SpvOpEntryPoint)
            util_push(module->arena, &all, at);
    }
    if (all.count == 0)
        spirv_invalid(module, "the module has no entry point");

    entry_list candidates = matching(module, all, options->entry, options->stage);
    if (candidates.count == 0)
        fail_missing(module, all, options);
    entry_list mains = matching(module, candidates, "main", GLL_STAGE_UNKNOWN);
    if (mains.count > 0)
        candidates = mains;
    if (candidates.count == 1)
        return candidates.items[0];
    if (options->entry || mains.count > 0)
        spirv_invalid(module, "several entry points have one name; choose with --stage: %s",
                      describe(module, candidates));
    spirv_invalid(module,
                  "there are several entry points, and none is named main; choose with --entry "
                  "or --stage: %s",
                  describe(module, candidates));
}

void gll_spirv_check_group_size(spirv_module *module, const gll_options *options,
                                const uint32_t *own)
{
    module->current = NULL;
    if (!spirv_gives_group_size(options))
        return;
    if (!own[0])
        spirv_invalid(module, "a work group is given, but the entry point has none");
    for (unsigned axis = 0; axis < 3; axis++) {
        if (UTIL_MAX(options->group_size[axis], 1) != own[axis])
            spirv_invalid(module, "the shader's work group is %u,%u,%u, not the one given", own[0],
                          own[1], own[2]);
    }
}
