/* Adds the locations that the language demands, in the order of declaration, and removes those of
 * uniforms where it has none. GLSL gets no more than it must have, since a location overrides the
 * host's glBindAttribLocation and glBindFragDataLocation. */
#include "link/adapt/adapt.h"
#include "link/adapt/numbers.h"
#include "link/varying.h"

/* Each stage's outputs are a space too. */
enum { FIRST_INPUTS = GLL_STAGE_COMPUTE + 1, UNIFORMS };

static bool is_unlocated(const link_item *item, ir_mode mode)
{
    return item->var->mode == mode && gll_link_location(item->var) == IR_ABSENT;
}

/* Two stages that are numbered apart could disagree, and nothing would tell. */
static void refuse_lone_varyings(const link_stage *stage, ir_mode mode)
{
    const link_item *first = NULL;
    link_for_each_item (item, stage) {
        if (!link_is_varying(item) || !is_unlocated(item, mode))
            continue;
        if (first)
            gll_link_fail(item, GLL_ERROR_UNSUPPORTED,
                          "'%s' and '%s' have no locations, and another stage could number them "
                          "the other way: use `link` on all stages, or --auto-locations",
                          link_name(&first->was), link_name(&item->was));
        first = item;
    }
}

static bool has_several_outputs(const link_stage *stage)
{
    unsigned count = 0;
    link_for_each_item (item, stage)
        count += item->var->mode == IR_MODE_OUTPUT;
    return count > 1;
}

static void claim(link_claims *claims, link_item *item, uint32_t space)
{
    util_arena *arena = item->stage->program->arena;
    const ir_type *type = gll_link_vertex_type(item);
    link_claim whole = {item, space, link_layout(item->var, IR_LAYOUT_LOCATION),
                        .count = gll_link_count_locations(type, space == UNIFORMS)};
    if (whole.first != IR_ABSENT || gll_link_location(item->var) == IR_ABSENT)
        util_push(arena, claims, whole);
    for (uint32_t i = 0; type->base == IR_STRUCT && i < type->length; i++) {
        const ir_member *member = &type->members[i];
        if (member->layout[IR_LAYOUT_LOCATION])
            util_push(arena, claims,
                      (link_claim){NULL, space, (int32_t)(member->layout[IR_LAYOUT_LOCATION] - 1),
                                   .count = gll_link_count_locations(member->type, false)});
    }
}

static void claim_stage(link_claims *claims, link_stage *stage)
{
    const link_program *program = stage->program;
    bool numbers_all = program->is_spirv || program->language.vulkan;
    if (numbers_all && !program->numbers_lone_varyings && !stage->previous)
        refuse_lone_varyings(stage, IR_MODE_INPUT);
    if (numbers_all && !program->numbers_lone_varyings && !stage->next)
        refuse_lone_varyings(stage, IR_MODE_OUTPUT);
    bool numbers_outputs =
        numbers_all || (program->language.es && stage->shader->stage == GLL_STAGE_FRAGMENT &&
                        has_several_outputs(stage));

    link_for_each_item (item, stage) {
        ir_mode mode = item->var->mode;
        if (item->peer)
            continue;
        if (mode == IR_MODE_OUTPUT && numbers_outputs)
            claim(claims, item, stage->shader->stage);
        else if (mode == IR_MODE_INPUT && numbers_all)
            claim(claims, item, FIRST_INPUTS);
        else if (program->is_spirv && link_is_loose(item->var))
            claim(claims, item, UNIFORMS);
        else if (program->is_spirv && mode == IR_MODE_UNIFORM &&
                 link_has(item->var, IR_LAYOUT_LOCATION))
            claim(claims, item, UNIFORMS);
    }
}

void gll_link_fit_locations(link_program *program)
{
    link_claims claims = {0};
    link_for_each_stage (stage, program)
        claim_stage(&claims, stage);
    gll_link_number(&claims, IR_LAYOUT_LOCATION);

    bool locates_uniforms = glsl_has(&program->language, 430, 310) && !program->language.vulkan;
    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage) {
            if (item->peer && item->peer->var)
                link_set_layout(item, IR_LAYOUT_LOCATION,
                                link_layout(item->peer->var, IR_LAYOUT_LOCATION));
            if (item->var->mode == IR_MODE_UNIFORM && !locates_uniforms)
                link_set_layout(item, IR_LAYOUT_LOCATION, IR_ABSENT);
            if (link_component(item->var) == 0)
                link_set_layout(item, IR_LAYOUT_COMPONENT, IR_ABSENT);
        }
    }
}
