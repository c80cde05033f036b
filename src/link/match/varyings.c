/* Matches each input with the previous stage's output at its location, or else of its name. */
#include "link/edit.h"
#include "link/match/match.h"
#include "link/split.h"
#include "link/varying.h"
#include "util/map.h"

typedef struct output_index {
    util_arena *arena;
    util_map by_location;
    util_map by_name[2]; /* variables, then blocks */
} output_index;

typedef struct location_key {
    int32_t location;
    int32_t component;
} location_key;

static location_key key_of(const ir_var *var)
{
    return (location_key){gll_link_location(var), link_component(var)};
}

static output_index index_outputs(const link_stage *stage)
{
    output_index index = {.arena = stage->program->arena};
    link_for_each_item (item, stage) {
        if (item->var->mode != IR_MODE_OUTPUT)
            continue;
        const char *name = link_name(item->var);
        util_map *by_name = &index.by_name[link_is_block(item->var)];
        *gll_map_entry(index.arena, by_name, name, strlen(name)) = item;
        location_key key = key_of(item->var);
        if (key.location != IR_ABSENT)
            *gll_map_copied_entry(index.arena, &index.by_location, &key, sizeof key) = item;
    }
    return index;
}

static link_item *find_by_name(const output_index *index, const ir_var *input)
{
    const char *name = link_name(input);
    if (!strcmp(name, "gl_Color"))
        name = "gl_FrontColor";
    if (!strcmp(name, "gl_SecondaryColor"))
        name = "gl_FrontSecondaryColor";
    size_t length = strlen(name);
    if (util_starts_with(name, "gl_") && !strcmp(name + length - 2, "In"))
        length -= 2;
    link_item *output = gll_map_find(&index->by_name[link_is_block(input)], name, length);
    bool both_have_locations = output && gll_link_location(output->var) != IR_ABSENT &&
                               gll_link_location(input) != IR_ABSENT;
    return output && !output->reader && !both_have_locations ? output : NULL;
}

/* The first member of two blocks or structs that is not named alike, or not placed alike. */
static const ir_member *differing_member(const ir_type *a, const ir_type *b, bool by_name)
{
    a = ir_without_arrays(a);
    b = ir_without_arrays(b);
    for (uint32_t i = 0; a->base == IR_STRUCT && i < a->length; i++) {
        const ir_member *x = &a->members[i], *y = &b->members[i];
        bool differs = by_name
                           ? strcmp(x->name, y->name) != 0
                           : x->layout[IR_LAYOUT_LOCATION] != y->layout[IR_LAYOUT_LOCATION] ||
                                 x->layout[IR_LAYOUT_COMPONENT] != y->layout[IR_LAYOUT_COMPONENT];
        if (differs)
            return x;
    }
    return NULL;
}

static bool fits(const link_item *input, const link_item *output, bool by_name)
{
    const ir_type *read = gll_link_vertex_type(input), *written = gll_link_vertex_type(output);
    return !((input->var->qualifiers ^ output->var->qualifiers) & IR_PATCH) &&
           gll_ir_same_type(read, written) && !differing_member(read, written, by_name);
}

/* Both get the output's names, and the input's interpolation. */
static void share_members(link_item *input, link_item *output)
{
    ir_builder b = gll_link_builder(input);
    const ir_type *written = gll_link_vertex_type(output);
    const ir_type *record = ir_without_arrays(written), *read = ir_without_arrays(input->var->type);
    ir_member *members =
        util_duplicate(b.shader->arena, record->members, record->length * sizeof *members);
    for (uint32_t i = 0; i < record->length; i++) {
        members[i].interpolation = read->members[i].interpolation;
        members[i].qualifiers &= ~(uint32_t)(IR_CENTROID | IR_SAMPLE);
        members[i].qualifiers |= read->members[i].qualifiers & (IR_CENTROID | IR_SAMPLE);
    }
    record = gll_link_record(&b, record->name, members, record->length, record->is_block);
    written = gll_link_arrays_like(&b, record, written);
    input->var->type = gll_link_with_vertex_type(input, written);
    output->var->type = gll_link_with_vertex_type(output, written);

    /* Mesa links a block with a location only if both sides have an instance name, or neither. */
    if (!record->is_block || (gll_link_location(input->var) != IR_ABSENT &&
                              (input->var->qualifiers ^ output->var->qualifiers) & IR_ANONYMOUS)) {
        input->var->qualifiers &= ~(uint32_t)IR_ANONYMOUS;
        output->var->qualifiers &= ~(uint32_t)IR_ANONYMOUS;
    }
}

static void join(link_item *input, link_item *output)
{
    input->peer = output;
    output->reader = input;
    if (ir_without_arrays(input->var->type)->base == IR_STRUCT)
        share_members(input, output);
}

static const char *describe(const link_item *item)
{
    util_arena *arena = item->stage->program->arena;
    return gll_arena_format(arena, "%s%s", item->var->qualifiers & IR_PATCH ? "patch " : "",
                            gll_ir_type_name(arena, gll_link_vertex_type(item)));
}

/* Each stage may size gl_TexCoord for itself. */
static void lengthen_legacy_array(link_item *item, const link_item *other)
{
    const ir_type *own = gll_link_vertex_type(item), *others = gll_link_vertex_type(other);
    if (gll_link_is_legacy(item->var, item->stage->shader->stage) && own->base == IR_ARRAY &&
        others->base == IR_ARRAY && own->length < others->length)
        item->var->type = gll_link_with_vertex_type(item, others);
}

static void join_by_name(link_item *input, link_item *output)
{
    lengthen_legacy_array(input, output);
    lengthen_legacy_array(output, input);
    if (!fits(input, output, true)) {
        const char *read = describe(input), *written = describe(output);
        if (!strcmp(read, written))
            written = "one with other members";
        gll_link_fail(input, GLL_ERROR_INVALID, "the input '%s' is %s, but the output at %s is %s",
                      link_name(input->var), read, gll_link_where(output), written);
    }
    gll_link_drop_location(input);
    gll_link_drop_location(output);
    join(input, output);
}

static bool is_unmatched_input(const link_item *item)
{
    return item->var->mode == IR_MODE_INPUT && !item->peer;
}

/* Returns whether an input with a location is left over. */
static bool match_equal_shapes(link_stage *stage)
{
    output_index index = index_outputs(stage->previous);
    link_for_each_item (input, stage) {
        location_key key = key_of(input->var);
        link_item *output = gll_map_find(&index.by_location, &key, sizeof key);
        if (is_unmatched_input(input) && output && !output->reader && fits(input, output, false))
            join(input, output);
    }
    bool is_left_over = false;
    link_for_each_item (input, stage) {
        if (!is_unmatched_input(input))
            continue;
        link_item *output = find_by_name(&index, input->var);
        if (output)
            join_by_name(input, output);
        else
            is_left_over |= gll_link_location(input->var) != IR_ABSENT;
    }
    gll_link_refresh_types(stage->previous);
    gll_link_refresh_types(stage);
    return is_left_over;
}

/* By location, a block's members may meet plain variables. */
static bool may_meet_others(const link_item *item)
{
    return gll_link_location(item->var) != IR_ABSENT &&
           gll_link_vertex_type(item)->base == IR_STRUCT;
}

static bool is_open_input(const link_item *item)
{
    return is_unmatched_input(item) && may_meet_others(item);
}

static bool is_open_output(const link_item *item)
{
    return item->var->mode == IR_MODE_OUTPUT && !item->reader && may_meet_others(item);
}

static void drop_unused_inputs(link_stage *stage)
{
    gll_link_count_uses(stage);
    link_for_each_item (input, stage) {
        if (is_unmatched_input(input) && input->uses.all == 0)
            gll_link_remove(input);
    }
}

void gll_link_match_varyings(link_stage *stage)
{
    if (match_equal_shapes(stage)) {
        gll_link_split(stage->previous, is_open_output);
        gll_link_split(stage, is_open_input);
        match_equal_shapes(stage);
    }
    drop_unused_inputs(stage);
    if (!stage->program->is_strict)
        gll_link_repack(stage);

    const char *file = stage->previous->source.name;
    link_for_each_item (input, stage) {
        if (!is_unmatched_input(input) || gll_link_is_legacy(input->var, stage->shader->stage))
            continue;
        bool is_placed = stage->program->is_strict && gll_link_location(input->var) != IR_ABSENT;
        gll_link_fail(input, GLL_ERROR_INVALID,
                      "the input '%s' has no output%s in the %s shader%s%s", link_name(&input->was),
                      is_placed ? " of its type, location and component" : "",
                      gll_link_stage_name(stage->previous), file ? " " : "", file ? file : "");
    }
}
