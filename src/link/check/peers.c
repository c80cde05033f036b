/* The qualifiers on which two stages must agree. Matching has made some of them equal, so this
 * looks at each variable as its source had it. */
#include "link/check/check.h"
#include "link/edit.h"

static void require_same(const link_item *item, const link_item *other, bool is_same,
                         const char *what)
{
    if (!is_same)
        gll_link_fail(item, GLL_ERROR_INVALID, "'%s' differs in %s from '%s' at %s",
                      link_name(&item->was), what, link_name(&other->was), gll_link_where(other));
}

static bool agree_on(const link_item *a, const link_item *b, uint32_t qualifiers)
{
    return !((a->was.qualifiers ^ b->was.qualifiers) & qualifiers);
}

/* Only in ES is no qualifier the same as `smooth`. */
static void require_same_interpolation(const link_item *input, const link_item *output)
{
    gll_interpolation a = ir_var_extras(&input->was)->interpolation;
    gll_interpolation b = ir_var_extras(&output->was)->interpolation;
    bool are_smooth = a <= GLL_INTERPOLATION_SMOOTH && b <= GLL_INTERPOLATION_SMOOTH;
    require_same(input, output, a == b || (are_smooth && input->stage->shader->dialect.es),
                 "interpolation");
}

static const link_item *find_named(const link_stage *stage, const char *name)
{
    util_for_each (item, &stage->items) {
        if ((*item)->var && !strcmp((*item)->was.name, name))
            return *item;
    }
    return NULL;
}

/* Either side's colour may reach the input. */
static void check_colour(const link_stage *stage, const char *name)
{
    util_arena *arena = stage->program->arena;
    const link_item *input = find_named(stage, gll_arena_format(arena, "gl_%s", name));
    for (int is_back = 0; input && is_back < 2; is_back++) {
        const link_item *output = find_named(
            stage->previous, gll_arena_format(arena, "gl_%s%s", is_back ? "Back" : "Front", name));
        if (output && output->uses.is_written)
            require_same_interpolation(input, output);
    }
}

/* GLSL ES 1.00, 4.6.4. */
static void check_invariant_source(const link_stage *stage, const char *name, const char *source)
{
    const link_item *input = find_named(stage, name), *output = find_named(stage->previous, source);
    if (input && input->was.qualifiers & IR_EXPLICIT_INVARIANT &&
        !(output && output->was.qualifiers & IR_INVARIANT))
        gll_link_fail(input, GLL_ERROR_INVALID, "%s may be invariant only if %s is", name, source);
}

/* A qualifier on a block holds for its members. */
static unsigned interpolation_of(const link_item *block, const ir_member *member)
{
    unsigned stated =
        member->interpolation ? member->interpolation : ir_var_extras(&block->was)->interpolation;
    return UTIL_MAX(stated, GLL_INTERPOLATION_SMOOTH);
}

static void check_members(const link_item *input, const link_item *output)
{
    const link_program *program = input->stage->program;
    const ir_type *read = ir_without_arrays(input->was.type),
                  *written = ir_without_arrays(output->was.type);
    for (uint32_t i = 0; i < read->length; i++) {
        const ir_member *a = &read->members[i], *b = &written->members[i];
        const char *what = NULL;
        if (link_is_older(program, 440, 310) &&
            interpolation_of(input, a) != interpolation_of(output, b))
            what = "interpolation";
        if (link_is_older(program, 430, 0) &&
            ((a->qualifiers | input->was.qualifiers) ^ (b->qualifiers | output->was.qualifiers)) &
                IR_SAMPLE)
            what = "`sample`";
        if (what)
            gll_link_fail(input, GLL_ERROR_INVALID, "'%s.%s' differs in %s from the output at %s",
                          read->name, a->name, what, gll_link_where(output));
    }
}

static void check_varying(const link_item *input, const link_item *output)
{
    const link_program *program = input->stage->program;
    if (link_layout(&output->was, IR_LAYOUT_STREAM) > 0)
        gll_link_fail(input, GLL_ERROR_INVALID,
                      "the input '%s' is in stream %d at %s, and only stream 0 is rasterised",
                      link_name(&input->was), link_layout(&output->was, IR_LAYOUT_STREAM),
                      gll_link_where(output));
    if (gll_link_is_legacy(&input->was, input->stage->shader->stage))
        return;
    if (link_is_older(program, 130, 0) && input->uses.all > 0 && !output->uses.is_written)
        gll_link_fail(input, GLL_ERROR_INVALID, "'%s' is read, but the %s shader never writes it",
                      link_name(&input->was), gll_link_stage_name(output->stage));
    if (link_is_block(&input->was) && link_is_block(&output->was)) {
        check_members(input, output);
        return;
    }
    if (link_is_older(program, 440, 310))
        require_same_interpolation(input, output);
    if (link_is_older(program, 430, 0))
        require_same(input, output, agree_on(input, output, IR_SAMPLE), "`sample`");
    /* An input may repeat what only the pragma says of an output. */
    if (link_is_older(program, 420, 300))
        require_same(input, output,
                     input->was.qualifiers & IR_EXPLICIT_INVARIANT
                         ? output->was.qualifiers & IR_INVARIANT
                         : !(output->was.qualifiers & IR_EXPLICIT_INVARIANT),
                     "invariance");
}

static const link_item *find_per_vertex_use(const link_stage *stage, ir_mode mode)
{
    util_for_each (item, &stage->items) {
        const ir_var *var = (*item)->var;
        if (!var || var->mode != mode || (*item)->uses.all == 0)
            continue;
        gll_built_in built_in = ir_built_in_of(var);
        if ((built_in >= GLL_BUILT_IN_Position && built_in <= GLL_BUILT_IN_CullDistance) ||
            !strcmp(link_name(var), "gl_PerVertex"))
            return *item;
    }
    return NULL;
}

/* GLSL 4.60, 7.1.6: two stages that use the block between them declare it alike. */
static void check_per_vertex(const link_stage *stage)
{
    uint32_t read = stage->shader->redeclared[0], written = stage->previous->shader->redeclared[1];
    const link_item *input = find_per_vertex_use(stage, IR_MODE_INPUT);
    if (read != written && input && find_per_vertex_use(stage->previous, IR_MODE_OUTPUT))
        gll_link_fail_stage(stage, input->var->at,
                            read && written
                                ? "redeclares gl_PerVertex with other members than the %s shader"
                            : read ? "redeclares gl_PerVertex, but the %s shader uses it as it is"
                                   : "uses gl_PerVertex as it is, but the %s shader redeclares it",
                            gll_link_stage_name(stage->previous));
}

static void check_resource(const link_item *item, const link_item *first)
{
    const ir_var *a = &item->was, *b = &first->was;
    require_same(item, first, link_layout(a, IR_LAYOUT_OFFSET) == link_layout(b, IR_LAYOUT_OFFSET),
                 "its offset");
    require_same(item, first, ir_var_extras(a)->image_format == ir_var_extras(b)->image_format,
                 "its format");
    /* In ES 1.00 the precision counts only if both stages use the uniform. */
    gll_dialect dialect = item->stage->shader->dialect;
    if (dialect.es && link_is_loose(a) &&
        (dialect.version >= 300 || (item->uses.all > 0 && first->uses.all > 0)))
        require_same(item, first, agree_on(item, first, IR_MEDIUMP), "precision");
}

void gll_link_check_peers(link_program *program)
{
    link_for_each_stage (stage, program) {
        gll_link_count_uses(stage);
        link_for_each_item (item, stage) {
            if (item->peer)
                (ir_is_resource(item->var) ? check_resource : check_varying)(item, item->peer);
        }
        if (stage->previous && stage->shader->stage != GLL_STAGE_FRAGMENT)
            check_per_vertex(stage);
        if (!stage->previous || stage->shader->stage != GLL_STAGE_FRAGMENT)
            continue;
        check_colour(stage, "Color");
        check_colour(stage, "SecondaryColor");
        if (link_is_older(program, 0, 300)) {
            check_invariant_source(stage, "gl_FragCoord", "gl_Position");
            check_invariant_source(stage, "gl_PointCoord", "gl_PointSize");
        }
    }
}
