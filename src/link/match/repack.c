/* By location, an input may take a part of an output, or several. GLSL wants equal types, so the
 * stage gets inputs like those outputs, and copies what it wants from them.
 *
 *     layout(location = 0) out vec4 a;        layout(location = 0) in vec3 b;
 * becomes, in the second stage,
 *     layout(location = 0) in vec4 a;   vec3 b = a.xyz;
 */
#include "ir/arithmetic.h"
#include "link/edit.h"
#include "link/match/match.h"
#include "link/varying.h"

/* Far more than any driver has. */
enum { MOST_LOCATIONS = 256, COMPONENTS = 4 };

typedef struct repacker {
    link_stage *stage;
    link_item *input;
    ir_builder b;
    ir_block copies;
    ir_value *vertex; /* the index in hand, or null */
    link_item *writers[MOST_LOCATIONS * COMPONENTS];
} repacker;

/* Components are counted from the start of location 0; one of 64 bits takes two. */
static unsigned component_step(const ir_type *type)
{
    return ir_bit_width(type->base) == 64 ? 2 : 1;
}

static unsigned first_component(const link_item *item)
{
    return (unsigned)(gll_link_location(item->var) * COMPONENTS + link_component(item->var));
}

static unsigned element_stride(const ir_type *type)
{
    return COMPONENTS * gll_link_count_locations(gll_ir_element_type(type), false);
}

static bool can_be_repacked(const link_item *item)
{
    int32_t location = gll_link_location(item->var);
    const ir_type *type = gll_link_vertex_type(item);
    return location != IR_ABSENT && ir_is_numeric(ir_without_arrays(type)) &&
           link_component(item->var) < COMPONENTS &&
           (uint32_t)location + gll_link_count_locations(type, false) < MOST_LOCATIONS;
}

static void note_writer(repacker *r, link_item *output, const ir_type *type, unsigned at)
{
    for (unsigned i = 0; i < gll_ir_element_count(type); i++) {
        if (ir_is_scalar_or_vector(type))
            r->writers[at + i * component_step(type)] = output;
        else
            note_writer(r, output, gll_ir_element_type(type), at + i * element_stride(type));
    }
}

static ir_var *mirror_of(repacker *r, link_item *output)
{
    if (output->reader)
        return output->reader->var;
    const ir_type *type = gll_link_with_vertex_type(r->input, gll_link_vertex_type(output));
    ir_var *var = gll_ir_variable(&r->b, output->var->name, type, IR_MODE_INPUT);
    var->qualifiers = r->input->var->qualifiers;
    gll_ir_edit_extras(r->b.shader, var)->interpolation =
        ir_var_extras(r->input->var)->interpolation;
    output->reader = gll_link_add_item(r->stage, var, LINK_MADE, r->input);
    output->reader->peer = output;
    link_set_layout(output->reader, IR_LAYOUT_LOCATION, gll_link_location(output->var));
    link_set_layout(output->reader, IR_LAYOUT_COMPONENT,
                    link_layout(output->var, IR_LAYOUT_COMPONENT));
    return var;
}

__attribute__((noreturn)) static void fail_to_fit(const repacker *r, const link_item *output,
                                                  unsigned at)
{
    util_arena *arena = r->stage->program->arena;
    gll_link_fail(r->input, GLL_ERROR_INVALID,
                  "the input '%s' is %s, but location %u has the output '%s' of %s, which is %s",
                  link_name(&r->input->was),
                  gll_ir_type_name(arena, gll_link_vertex_type(r->input)), at / COMPONENTS,
                  link_name(&output->was), gll_link_where(output),
                  gll_ir_type_name(arena, gll_link_vertex_type(output)));
}

static ir_value *read_component(repacker *r, unsigned at, ir_base base)
{
    ir_builder *b = &r->b;
    link_item *output = r->writers[at];
    if (!output)
        fail_to_fit(r, r->writers[first_component(r->input)], first_component(r->input));
    if (ir_without_arrays(output->var->type)->base != base ||
        (output->var->qualifiers ^ r->input->var->qualifiers) & IR_PATCH)
        fail_to_fit(r, output, at);

    ir_value *value = ir_load(b, mirror_of(r, output));
    if (r->vertex)
        value = gll_ir_array_ref(b, value, r->vertex);
    at -= first_component(output);
    while (!ir_is_scalar_or_vector(value->type)) {
        unsigned stride = element_stride(value->type);
        value = gll_ir_array_ref(b, value, ir_int(b, (int32_t)(at / stride)));
        at %= stride;
    }
    return ir_component(b, value, at / component_step(value->type));
}

static void fill(repacker *r, ir_value *place, unsigned at)
{
    ir_builder *b = &r->b;
    const ir_type *type = place->type;
    ir_value *components[COMPONENTS];
    for (unsigned i = 0; i < gll_ir_element_count(type); i++) {
        if (ir_is_scalar_or_vector(type))
            components[i] = read_component(r, at + i * component_step(type), type->base);
        else
            fill(r, gll_ir_array_ref(b, place, ir_int(b, (int32_t)i)),
                 at + i * element_stride(type));
    }
    if (ir_is_scalar_or_vector(type))
        gll_ir_link(&r->copies, NULL,
                    gll_ir_assign(b, place, ir_vector(b, type->rows, components)));
}

static void repack(repacker *r, link_item *input)
{
    r->input = input;
    r->b = gll_link_builder(input);
    bool is_per_vertex = link_is_per_vertex(input);
    ir_value *whole = ir_load(&r->b, input->var);
    for (uint32_t i = 0; i < (is_per_vertex ? whole->type->length : 1); i++) {
        r->vertex = is_per_vertex ? ir_int(&r->b, (int32_t)i) : NULL;
        fill(r, r->vertex ? gll_ir_array_ref(&r->b, whole, r->vertex) : whole,
             first_component(input));
    }
    gll_link_note(input, "is read from the output '%s'",
                  link_name(&r->writers[first_component(input)]->was));
    gll_link_shadow(input);
    gll_link_on_entry(r->stage, &r->copies);
}

void gll_link_repack(link_stage *stage)
{
    repacker *r = UTIL_NEW(stage->program->arena, repacker);
    r->stage = stage;
    link_for_each_item (output, stage->previous) {
        if (output->var->mode == IR_MODE_OUTPUT && can_be_repacked(output))
            note_writer(r, output, gll_link_vertex_type(output), first_component(output));
    }
    link_for_each_item (input, stage) {
        if (input->var->mode == IR_MODE_INPUT && !input->peer && can_be_repacked(input) &&
            r->writers[first_component(input)])
            repack(r, input);
    }
}
