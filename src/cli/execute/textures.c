/* Gathers what the command line says of each name, and matches that to the program's textures. */
#include "cli/execute/textures.h"

#include "cli/execute/data.h"
#include "cli/execute/samplers.h"
#include "cli/execute/shadertoy.h"
#include "cli/execute/texels.h"
#include "cli/message.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNSIZED_ELEMENTS = 1 << 16 };

typedef struct request {
    gll_texture_state state; /* owns its name */
    unsigned topics;         /* of its --sampler words */
    const char *files;       /* or null */
} request;

typedef struct requests {
    request *items;
    size_t count;
} requests;

/* ---- Before compiling ---- */

static int add_request(requests *all, const char *assignment, bool is_sampler)
{
    size_t length = strcspn(assignment, "=");
    if (length == 0 || assignment[length] == '\0')
        return cli_error(CLI_WRONG_CALL, "%s, found '%s'",
                         is_sampler ? "--sampler: expected NAME=WORD,..."
                                    : "--texture: expected NAME=FILE.png",
                         assignment);
    request *r = all->items, *end = r + all->count;
    while (r < end && (strncmp(r->state.name, assignment, length) != 0 || r->state.name[length]))
        r++;
    if (r == end) {
        char *name = must_format("%.*s", (int)length, assignment);
        all->items[all->count++].state = (gll_texture_state){.size = sizeof r->state, .name = name};
    }
    if (is_sampler)
        return sampler_parse(assignment + length + 1, &r->state, &r->topics);
    if (r->files)
        return cli_error(CLI_WRONG_CALL, "--texture: '%s' is given twice", r->state.name);
    r->files = assignment + length + 1;
    return CLI_SUCCESS;
}

static int compile(const cli_arguments *arguments, const requests *all, const cli_input *input,
                   stage *s, cli_stats *stats)
{
    cli_arguments own = *arguments;
    gll_texture_state *states = must_allocate(all->count, sizeof *states);
    own.options.textures = states;
    own.defines.items = must_allocate(own.defines.count + all->count, sizeof(char *));
    for (size_t i = 0; i < own.defines.count; i++)
        own.defines.items[i] = arguments->defines.items[i];

    for (const request *r = all->items; r < all->items + all->count; r++) {
        if (r->topics)
            states[own.options.texture_count++] = r->state;
        int channel = shadertoy_channel(r->state.name);
        if (channel >= 0 && r->files && shadertoy_definition(channel, r->files))
            own.defines.items[own.defines.count++] = shadertoy_definition(channel, r->files);
    }
    int status = cli_compile_input(&own, input, s, stats);
    free(own.defines.items);
    free(states);
    return status;
}

/* ---- After it ---- */

static gll_texture_info texture_at(const stage *s, uint32_t index)
{
    gll_texture_info texture = {.size = sizeof texture};
    gll_program_get_texture(s->code.program, index, &texture);
    return texture;
}

/* Which of a texture's layouts a name stands for. */
typedef struct elements {
    size_t first;
    size_t end; /* 0 if none */
} elements;

/* "maps" names "maps[2]" where that is listed apart, and "maps[2]" one element where it is not. */
static elements elements_named(const gll_texture_info *texture, const char *name)
{
    const char *listed = texture->name;
    while (*name && *name == *listed)
        name++, listed++;
    if (!*name && (!*listed || *listed == '['))
        return (elements){0, texture->length ? texture->length : 1};
    if (*listed || *name != '[' || texture->length == 1)
        return (elements){0};

    char *end;
    unsigned long index = strtoul(name + 1, &end, 10);
    bool is_element = end > name + 1 && !strcmp(end, "]") &&
                      index < (texture->length ? texture->length : MOST_UNSIZED_ELEMENTS);
    return is_element ? (elements){index, index + 1} : (elements){0};
}

static int check_kind(const request *r, const gll_texture_info *texture)
{
    const char *name = r->state.name;
    if (texture->kind == GLL_OPAQUE_SAMPLER && (r->files || r->topics & SAMPLER_FORMAT))
        return cli_error(CLI_WRONG_CALL, "'%s' is a lone sampler: give %s to its texture", name,
                         r->files ? "--texture" : "srgb");
    if (texture->kind != GLL_OPAQUE_SAMPLER && texture->kind != GLL_OPAQUE_COMBINED &&
        r->topics & ~SAMPLER_FORMAT)
        return cli_error(CLI_WRONG_CALL,
                         "--sampler: '%s' has no sampler of its own, so it takes only srgb", name);
    return CLI_SUCCESS;
}

static int load(stage *s, const request *r, const gll_texture_info *texture, elements named)
{
    gll_texture_layout layout;
    int status = texels_load(s, texture, r->files, &layout);
    if (status != CLI_SUCCESS)
        return status;
    const gll_buffer *layouts = &s->buffers[texture->layout_slot];
    if (layouts->size < named.end * sizeof layout)
        stage_resize(s, texture->layout_slot, named.end * sizeof layout);
    for (size_t i = named.first; i < named.end; i++)
        ((gll_texture_layout *)layouts->data)[i] = layout;

    int channel = shadertoy_channel(r->state.name);
    uint32_t slices = texture->dimension == GLL_DIMENSION_3D ? layout.depth : 1;
    if (channel >= 0)
        shadertoy_set_resolution(s, channel, (uint32_t[]){layout.width, layout.height, slices});
    return CLI_SUCCESS;
}

/* A Shadertoy shader has every channel, and may ask only for one's size. */
static int load_unread_channel(stage *s, const request *r, int channel)
{
    uint32_t extents[3];
    int status = r->files ? texels_measure(r->files, extents) : CLI_SUCCESS;
    if (r->files && status == CLI_SUCCESS)
        shadertoy_set_resolution(s, channel, extents);
    return status;
}

static int report_unknown(const stage *s, const request *r)
{
    const char *option = r->files ? "--texture" : "--sampler", *name = r->state.name;
    const char *nearest = NULL;
    for (uint32_t i = 0; i < s->info.texture_count; i++) {
        const char *known = texture_at(s, i).name;
        if (!nearest || data_edit_distance(name, known) < data_edit_distance(name, nearest))
            nearest = known;
    }
    if (!nearest)
        return cli_error(CLI_WRONG_CALL, "%s: unknown name '%s': the shader reads no texture",
                         option, name);
    return cli_error(CLI_WRONG_CALL, "%s: the shader reads no '%s'; did you mean '%s'?", option,
                     name, nearest);
}

static int serve(stage *s, const request *r)
{
    bool is_known = false;
    int status = CLI_SUCCESS;
    for (uint32_t i = 0; i < s->info.texture_count && status == CLI_SUCCESS; i++) {
        gll_texture_info texture = texture_at(s, i);
        elements named = elements_named(&texture, r->state.name);
        if (named.end == 0)
            continue;
        is_known = true;
        status = check_kind(r, &texture);
        if (status == CLI_SUCCESS && r->files)
            status = load(s, r, &texture, named);
    }
    if (is_known)
        return status;
    int channel = shadertoy_channel(r->state.name);
    return channel >= 0 && shadertoy_is(s) ? load_unread_channel(s, r, channel)
                                           : report_unknown(s, r);
}

/* An array comes before its elements, which replace what it gave them. */
static int by_name(const void *a, const void *b)
{
    return strcmp(((const request *)a)->state.name, ((const request *)b)->state.name);
}

int textures_compile_input(const cli_arguments *arguments, const cli_input *input, stage *s,
                           cli_stats *stats)
{
    const cli_list *textures = &arguments->textures, *samplers = &arguments->samplers;
    requests all = {.items = must_allocate(textures->count + samplers->count, sizeof(request))};
    int status = CLI_SUCCESS;
    for (size_t i = 0; i < textures->count && status == CLI_SUCCESS; i++)
        status = add_request(&all, textures->items[i], false);
    for (size_t i = 0; i < samplers->count && status == CLI_SUCCESS; i++)
        status = add_request(&all, samplers->items[i], true);
    qsort(all.items, all.count, sizeof *all.items, by_name);

    if (status == CLI_SUCCESS)
        status = compile(arguments, &all, input, s, stats);
    if (status == CLI_SUCCESS && shadertoy_is(s))
        shadertoy_set_rates(s);
    for (size_t i = 0; i < all.count && status == CLI_SUCCESS; i++)
        status = serve(s, &all.items[i]);

    for (size_t i = 0; i < all.count; i++)
        free((void *)all.items[i].state.name);
    free(all.items);
    return status;
}
