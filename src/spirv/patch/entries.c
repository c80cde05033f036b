/* Follows each entry point through the functions that it calls. That tells which float modes a
 * function runs under, and what can go once one entry point is chosen. */
#include "spirv/patch/float_modes.h"
#include "spirv/patch/phases.h"
#include "spirv/read/entry.h"

typedef struct usage {
    patch_float_modes modes;
    bool is_needed;     /* by an entry point that stays */
    bool is_for_others; /* by one that goes */
} usage;

typedef struct walk {
    patcher *p;
    usage *usages;       /* by id */
    usage spread;        /* what the walk adds to all that it meets */
    spirv_words pending; /* functions */
} walk;

/* Returns whether `to` gained anything. */
static bool merge(usage *to, const usage *from)
{
    usage before = *to;
    to->modes.flushed |= from->modes.flushed;
    to->modes.unflushed |= from->modes.unflushed;
    to->modes.truncated |= from->modes.truncated;
    to->is_needed |= from->is_needed;
    to->is_for_others |= from->is_for_others;
    return memcmp(&before, to, sizeof before) != 0;
}

/* Takes any number. */
static void meet(walk *w, uint32_t id)
{
    const uint32_t *definition = spirv_value_or_null(w->p->module, id);
    if (definition && merge(&w->usages[id], &w->spread) && spirv_op(definition) == SpvOpFunction)
        util_push(w->p->arena, &w->pending, id);
}

static void meet_operands(walk *w, const uint32_t *instruction)
{
    for (uint32_t word = 1; word < spirv_length(instruction); word++) {
        if (patch_may_be_id(instruction, word))
            meet(w, instruction[word]);
    }
}

/* A function is read again only when it gains a bit, so a few times at most. */
static void follow_calls(walk *w)
{
    while (w->pending.count > 0) {
        const uint32_t *at = spirv_definition(w->p->module, util_pop(&w->pending));
        for (; spirv_op(at) != SpvOpFunctionEnd; at = spirv_next(at))
            meet_operands(w, at);
    }
}

static void follow_entry(walk *w, const uint32_t *entry)
{
    patch_float_modes modes = w->p->items[entry[2]].modes;
    modes.unflushed = IR_TYPES_FLOAT & ~modes.flushed;
    w->spread = gll_patch_drops_entry(w->p, entry) ? (usage){.is_for_others = true}
                                                   : (usage){modes, .is_needed = true};
    meet(w, entry[2]);
    for (const uint32_t *id = spirv_entry_interface(entry); id < spirv_next(entry); id++)
        meet(w, *id);
    follow_calls(w);
}

/* What is exported stays, and so does what a declaration or a decoration refers to. */
static void follow_references(walk *w, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    w->spread = (usage){.is_needed = true};
    if (op == SpvOpDecorate && instruction[2] == SpvDecorationLinkageAttributes)
        meet(w, instruction[1]);
    else if (op == SpvOpDecorateId && spirv_length(instruction) > 3)
        meet(w, instruction[3]);
    else if (op == SpvOpExtInst || op == SpvOpVariable || !spirv_describe(op)->name)
        meet_operands(w, instruction);
    follow_calls(w);
}

/* A variable that nothing uses stays, since the host may still look for it. */
static bool is_unneeded(const uint32_t *definition, const usage *use)
{
    return !use->is_needed && (spirv_op(definition) == SpvOpFunction ||
                               (spirv_op(definition) == SpvOpVariable && use->is_for_others));
}

/* Returns whether a mode flushes or truncates. */
static bool read_entries(patcher *p)
{
    bool has_modes = false;
    spirv_for_each_leading (at, p->module) {
        SpvOp op = spirv_op(at);
        p->module->current = at;
        if (gll_patch_drops_entry(p, at))
            continue;
        p->has_fragment_stage |= op == SpvOpEntryPoint && at[1] == SpvExecutionModelFragment;
        if (!spirv_is_mode(op))
            continue;
        patch_float_modes *modes = &p->items[at[1]].modes;
        ir_type_set types = gll_patch_mode_types(p, at);
        modes->flushed |= at[2] == SpvExecutionModeDenormFlushToZero ? types : 0;
        modes->truncated |= at[2] == SpvExecutionModeRoundingModeRTZ ? types : 0;
        has_modes |= modes->flushed || modes->truncated;
    }
    return has_modes;
}

void gll_patch_follow_entries(patcher *p)
{
    spirv_module *module = p->module;
    if (!read_entries(p) && !p->only_entry)
        return;
    walk w = {.p = p, .usages = UTIL_NEW_ARRAY(p->arena, usage, module->bound)};
    spirv_for_each_global (at, module) {
        if (spirv_op(at) == SpvOpEntryPoint)
            follow_entry(&w, at);
        else
            follow_references(&w, at);
    }
    for (uint32_t id = 1; id < module->bound; id++) {
        const uint32_t *definition = spirv_value_or_null(module, id);
        p->items[id].modes = w.usages[id].modes;
        if (p->only_entry && definition)
            p->items[id].is_dropped = is_unneeded(definition, &w.usages[id]);
    }
}

/* A size that is computed counts as 1, as in gll_patch_default_value. */
static void read_group_size(patcher *p, const uint32_t *entry, uint32_t *size)
{
    const uint32_t *at = gll_spirv_find_group_size(p->module, entry);
    for (uint32_t axis = 0; at && axis < 3; axis++) {
        uint32_t word =
            spirv_op(at) == SpvOpSpecConstantOp ? 0 : spirv_word(p->module, at, 3 + axis);
        size[axis] = spirv_op(at) == SpvOpExecutionMode ? word : gll_patch_default_value(p, word);
    }
}

void gll_patch_apply_options(patcher *p, const gll_options *options)
{
    gll_spirv_set_defaults(p->module, options);
    if (spirv_gives_group_size(options)) {
        uint32_t own[3] = {0};
        read_group_size(p, gll_spirv_choose_entry(p->module, options), own);
        gll_spirv_check_group_size(p->module, options, own);
    }
    if (!options->entry && options->stage == GLL_STAGE_UNKNOWN)
        return;
    const uint32_t *chosen = gll_spirv_choose_entry(p->module, options);
    spirv_for_each_leading (at, p->module) {
        if (spirv_op(at) == SpvOpEntryPoint && at != chosen)
            p->only_entry = chosen;
    }
}
