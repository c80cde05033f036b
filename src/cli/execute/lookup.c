/* Finds what a name on the command line stands for, or else the nearest name that there is. */
#include "cli/execute/data.h"
#include "cli/message.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COMPARED = 64 };

typedef struct search {
    const stage *stage;
    unsigned kinds;
    const char *name;
    data_target *target;
    unsigned matches;
} search;

/* The ways in which a name may stand for a variable, each returning what is left of the variable's
 * own name, or null. */
static const char *after_prefix(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static const char *by_full_name(const search *s, const gll_variable *variable)
{
    return after_prefix(variable->name, s->name);
}

static const char *by_instance(const search *s, const gll_variable *variable)
{
    const char *member = variable->instance ? after_prefix(s->name, variable->instance) : NULL;
    if (!member || *member == '\0')
        return member;
    return strchr(".[", *member) ? after_prefix(variable->member, member) : NULL;
}

static const char *by_member(const search *s, const gll_variable *variable)
{
    const char *dot = strchr(variable->member ? variable->member : variable->name, '.');
    return dot ? after_prefix(dot + 1, s->name) : NULL;
}

/* The parts of one struct, array or block are neighbours, and count as one match. */
static void match_variables(search *s, const char *(*rest_of)(const search *, const gll_variable *))
{
    data_target *target = s->target;
    for (uint32_t i = 0; i < s->stage->info.variable_count; i++) {
        const gll_variable *variable = &s->stage->variables[i];
        const char *rest = rest_of(s, variable);
        if (!rest || !strchr(".[", *rest) || !stage_slot_is(s->stage, variable->slot, s->kinds))
            continue;
        if (s->matches > 0 && target->slot == variable->slot &&
            target->variables + target->variable_count == variable) {
            target->variable_count++;
            continue;
        }
        *target = (data_target){variable->slot, variable, .variable_count = 1};
        s->matches++;
    }
}

static void match_slot(search *s, uint32_t slot)
{
    *s->target = (data_target){.slot = slot};
    for (uint32_t i = s->stage->info.variable_count; i-- > 0;) {
        if (s->stage->variables[i].slot == slot) {
            s->target->variables = &s->stage->variables[i];
            s->target->variable_count++;
        }
    }
    s->matches++;
}

static void match_binding_of_kind(search *s, int64_t binding, gll_slot_kind kind, bool of_elements)
{
    for (uint32_t i = 0; i < s->stage->info.slot_count; i++) {
        const gll_slot *slot = &s->stage->slots[i];
        int64_t count = of_elements && slot->block_stride ? slot->bytes / slot->block_stride : 1;
        int64_t first = slot->binding + (int64_t)slot->element;
        if (stage_slot_is(s->stage, i, s->kinds & 1u << kind) && binding >= first &&
            binding - first < count && (of_elements || slot->element == 0))
            match_slot(s, i);
    }
}

/* GL numbers each kind's bindings apart, so a storage buffer is preferred. It also gives the
 * elements of an array the bindings that follow, which in Vulkan may be those of other blocks. */
static void match_binding(search *s, int64_t binding)
{
    static const gll_slot_kind order[] = {GLL_SLOT_STORAGE, GLL_SLOT_UNIFORM_BLOCK, GLL_SLOT_IMAGE,
                                          GLL_SLOT_ATOMIC_COUNTER};
    enum { KINDS = sizeof order / sizeof *order };
    for (size_t i = 0; i < 2 * (size_t)KINDS && s->matches == 0; i++)
        match_binding_of_kind(s, binding, order[i % KINDS], i >= KINDS);
}

static void match_slot_name(search *s, unsigned kinds)
{
    for (uint32_t slot = 0; slot < s->stage->info.slot_count && s->matches == 0; slot++)
        if (stage_slot_is(s->stage, slot, s->kinds & kinds) &&
            !strcmp(s->stage->slots[slot].name, s->name))
            match_slot(s, slot);
}

/* An image comes first, since the uniform that holds its size is named like a member of it. */
static void match_name(search *s)
{
    match_slot_name(s, 1 << GLL_SLOT_IMAGE);
    if (s->matches == 0)
        match_variables(s, by_full_name);
    if (s->matches == 0)
        match_variables(s, by_instance);
    if (s->matches == 0)
        match_variables(s, by_member);
    match_slot_name(s, s->kinds);
}

/* Tries the name without its last index. */
static void match_element(search *s, char *name)
{
    char *bracket = strrchr(name, '[');
    if (!bracket)
        return;
    char *end;
    unsigned long index = strtoul(bracket + 1, &end, 10);
    if (end == bracket + 1 || strcmp(end, "]") != 0 || index >= INT32_MAX)
        return;
    *bracket = '\0';
    match_name(s);
    *bracket = '[';
    if (s->matches == 1 && s->target->variable_count != 1)
        s->matches = 0;
    s->target->element = (uint32_t)index;
}

size_t data_edit_distance(const char *a, const char *b)
{
    size_t length = strnlen(b, MAX_COMPARED);
    size_t costs[MAX_COMPARED + 1];
    for (size_t j = 0; j <= length; j++)
        costs[j] = j;
    for (size_t i = 0; i < MAX_COMPARED && a[i]; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t replaced = diagonal + (a[i] != b[j]);
            diagonal = costs[j + 1];
            size_t skipped = (costs[j] < diagonal ? costs[j] : diagonal) + 1;
            costs[j + 1] = replaced < skipped ? replaced : skipped;
        }
    }
    return costs[length];
}

static const char *nearest_name(const search *s)
{
    const stage *st = s->stage;
    const char *best = NULL;
    size_t best_distance = SIZE_MAX;
    for (uint32_t i = 0; i < st->info.variable_count + st->info.slot_count; i++) {
        bool is_variable = i < st->info.variable_count;
        uint32_t slot = is_variable ? st->variables[i].slot : i - st->info.variable_count;
        const char *known = is_variable ? st->variables[i].name : st->slots[slot].name;
        size_t distance = data_edit_distance(s->name, known);
        if (stage_slot_is(st, slot, s->kinds) && distance < best_distance) {
            best = known;
            best_distance = distance;
        }
    }
    return best;
}

static int report_mismatch(const search *s, const char *option)
{
    if (s->matches > 1)
        return cli_error(CLI_WRONG_CALL,
                         "%s: '%s' stands for %u things; give a variable's full name", option,
                         s->name, s->matches);
    const char *nearest = nearest_name(s);
    if (!nearest)
        return cli_error(CLI_WRONG_CALL, "%s: unknown name '%s': the shader has nothing for %s",
                         option, s->name, option);
    return cli_error(CLI_WRONG_CALL, "%s: unknown name '%s'; did you mean '%s'?", option, s->name,
                     nearest);
}

/* A file or a size is that of a whole buffer, so it must not seem to be that of one element. */
static int refuse_element(const search *s, const char *option, bool is_binding)
{
    const gll_slot *slot = &s->stage->slots[s->target->slot];
    bool has_several = slot->block_stride && slot->bytes != slot->block_stride;
    if (!has_several || !(is_binding || strchr(s->name, '[')))
        return CLI_SUCCESS;
    return cli_error(CLI_WRONG_CALL,
                     "%s: '%s' is part of an array of blocks, which is one buffer here: give '%s', "
                     "with %u bytes for each block",
                     option, s->name, slot->name, slot->block_stride);
}

int data_find(const stage *s, unsigned kinds, const char *option, const char *assignment,
              data_target *target)
{
    size_t length = strcspn(assignment, "=");
    if (length == 0 || assignment[length] == '\0')
        return cli_error(CLI_WRONG_CALL, "%s: expected NAME=VALUE, found '%s'", option, assignment);
    char *name = memcpy(must_allocate(length + 1, 1), assignment, length);
    search found = {s, kinds, name, target, 0};

    bool is_binding = strspn(name, "0123456789") == length;
    bool is_for_values = strcmp(option, "--set") == 0;
    if (is_binding)
        match_binding(&found, strtol(name, NULL, 10));
    else
        match_name(&found);
    if (found.matches == 0 && is_for_values)
        match_element(&found, name);

    int status = found.matches != 1 ? report_mismatch(&found, option)
                 : is_for_values    ? CLI_SUCCESS
                                    : refuse_element(&found, option, is_binding);
    target->value = assignment + length + 1;
    free(name);
    return status;
}
