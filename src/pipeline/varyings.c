/* Matches the interfaces of two stages, scalar by scalar (OpenGL 4.6, section 7.4.1). */
#include "pipeline/varyings.h"

#include "pipeline/memory.h"

#include <string.h>

/* Counted in 32-bit components, of which a location has four. Each vector starts a location. */
static size_t component_of(const gll_variable *variable, size_t scalar)
{
    size_t width = scalar_size(variable->scalar) == 8 ? 2 : 1;
    size_t locations_each = variable->rows * width > 4 ? 2 : 1;
    size_t location = (size_t)variable->location + scalar / variable->rows * locations_each;
    return 4 * location + variable->component + scalar % variable->rows * width;
}

static void add(varyings *all, const gll_variable *output, size_t from, const gll_variable *input,
                size_t to)
{
    all->items = must_grow(all->items, all->count, sizeof *all->items);
    all->items[all->count++] =
        (varying){output, input, variable_offset(output, from), variable_offset(input, to)};
}

static void match_components(varyings *all, const gll_variable *output, const gll_variable *input)
{
    for (size_t from = 0, to = 0;
         from < variable_scalars(output) && to < variable_scalars(input);) {
        size_t written = component_of(output, from), read = component_of(input, to);
        if (written == read)
            add(all, output, from, input, to);
        from += written <= read;
        to += read <= written;
    }
}

static bool have_one_name(const gll_variable *output, const gll_variable *input, bool is_back)
{
    if (input->built_in == GLL_BUILT_IN_Color)
        return !strcmp(output->link_name, is_back ? "gl_BackColor" : "gl_FrontColor");
    if (input->built_in == GLL_BUILT_IN_SecondaryColor)
        return !strcmp(output->link_name,
                       is_back ? "gl_BackSecondaryColor" : "gl_FrontSecondaryColor");
    if (input->built_in > GLL_BUILT_IN_other && input->built_in == output->built_in)
        return true;

    /* The old built-ins of gl_in[] have names such as gl_FrontColorIn. */
    size_t length = strlen(output->link_name);
    if (length == 0 || strncmp(output->link_name, input->link_name, length) != 0)
        return false;
    const char *rest = input->link_name + length;
    return !*rest || (input->built_in && !strcmp(rest, "In"));
}

/* Each stage sizes a built-in array by its own use of it. */
static bool have_one_shape(const gll_variable *a, const gll_variable *b)
{
    return a->rows == b->rows && a->columns == b->columns &&
           (a->length == b->length || a->built_in);
}

static bool is_per_patch(const stage *s, const gll_variable *variable)
{
    return s->slots[variable->slot].rate == GLL_PER_PRIMITIVE;
}

static void match_input(varyings *all, const gll_variable *input, bool is_back)
{
    const stage *from = all->from;
    for (uint32_t i = 0; i < from->info.variable_count; i++) {
        const gll_variable *output = &from->variables[i];
        if (!stage_slot_is(from, output->slot, STAGE_OUTPUTS) || output->scalar != input->scalar ||
            is_per_patch(from, output) != is_per_patch(all->to, input))
            continue;
        if (output->location >= 0 && input->location >= 0 && !input->built_in)
            match_components(all, output, input);
        else if (have_one_shape(output, input) && have_one_name(output, input, is_back))
            for (size_t j = 0; j < variable_scalars(output) && j < variable_scalars(input); j++)
                add(all, output, j, input, j);
    }
}

varyings varyings_match(const stage *from, stage *to, bool is_back)
{
    varyings all = {from, to, .items = NULL};
    for (uint32_t i = 0; i < to->info.variable_count; i++) {
        const gll_variable *input = &to->variables[i];
        if (!stage_slot_is(to, input->slot, STAGE_INPUTS) || to->slots[input->slot].is_idle_input)
            continue;
        size_t before = all.count;
        match_input(&all, input, is_back);
        if (all.count == before && !input->built_in)
            all.unmatched = input;
    }
    return all;
}

void varyings_copy(const varyings *all, gll_rate rate, size_t count)
{
    stage_grow(all->to, STAGE_INPUTS, rate, count);
    for (size_t i = 0; i < all->count; i++) {
        const varying *v = &all->items[i];
        if (all->to->slots[v->input->slot].rate == rate)
            for (size_t element = 0; element < count; element++)
                varying_store(all, v, element, varying_load(all, v, element));
    }
}
