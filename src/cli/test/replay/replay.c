/* Carries out the commands of a .shader_test file's [test] section, in order. */
#include "cli/test/replay/replay.h"

#include "cli/test/fail.h"
#include "cli/test/replay/context.h"
#include "cli/test/replay/probe.h"
#include "pipeline/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
    context context;
    gll_error *error;
    const script_command *end;
    double tolerance[4];

    /* The display list: the commands between these two. The second is null while it is open. */
    const script_command *new_list;
    const script_command *end_list;

    uint8_t *marks;                     /* null if every pixel must be drawn */
    const uint8_t *wanted;              /* the marks, or null if all pixels are probed */
    const script_command *marked_until; /* the clear after the probes that they stand for */
} replay;

/* ---- Drawing only what is probed ---- */

/* Whether the pixels of a draw can show only in the probes that come before the next clear. A test
 * that probes no pixel is there to see that its shaders run, so it has all of them drawn. */
static bool draws_only_for_probes(const script *s)
{
    bool has_clear_colour = false, has_probe = false;
    for (const script_command *c = s->commands; c < s->commands + s->command_count; c++) {
        has_clear_colour |= c->verb == SCRIPT_CLEAR_COLOUR;
        has_probe |= c->verb == SCRIPT_PROBE_COLOUR;
        if ((c->verb >= SCRIPT_FB_WINDOW && c->verb <= SCRIPT_BLIT) || c->verb == SCRIPT_NEW_LIST ||
            (c->verb == SCRIPT_ENABLE && c->numbers[0] == SCRIPT_DEPTH_TEST) ||
            (c->verb == SCRIPT_CLEAR && !has_clear_colour))
            return false;
    }
    return has_probe;
}

static const uint8_t *find_wanted(replay *r, const script_command *draw)
{
    if (!r->marks || draw < r->marked_until)
        return r->wanted;
    r->marked_until = draw;
    while (r->marked_until < r->end && r->marked_until->verb != SCRIPT_CLEAR)
        r->marked_until++;
    plane window = targets_plane(&r->context.targets.drawn);
    r->wanted = probe_mark_pixels(window, draw, r->marked_until, r->marks) ? r->marks : NULL;
    return r->wanted;
}

/* ---- Commands ---- */

static bool query(const context *c, const script_command *command, gll_error *error)
{
    const char *words[SCRIPT_MAX_WORDS] = {command->words};
    for (unsigned i = 1; i < command->word_count; i++)
        words[i] = words[i - 1] + strlen(words[i - 1]) + 1;
    const test_program *program = &c->variants.program;
    long binding = program->is_spirv ? (long)c->address.parts[SCRIPT_BLOCK_BINDING] : -1;
    return test_program_query(program, words, command->word_count, binding, error);
}

static bool probe_primitives(const context *c, const script_command *command, gll_error *error)
{
    if (!c->has_captured)
        return test_fail(error, "no `xfb draw arrays` has come before");
    uint64_t seen = (command->option ? c->captured.written : c->captured.generated)[0];
    return (double)seen == command->numbers[0] ||
           test_fail(error, "the count differs\n  expected: %.0f\n  observed: %" PRIu64,
                     command->numbers[0], seen);
}

/* All but the commands of display lists. */
static bool carry_out(replay *r, const script_command *command)
{
    context *c = &r->context;
    gll_error *error = r->error;
    const double *n = command->numbers;
    plane drawn = targets_plane(&c->targets.drawn);
    switch (command->verb) {
    case SCRIPT_LINK:
        return command->option == c->variants.program.is_linked ||
               test_fail(error, "the program links");
    case SCRIPT_QUERY: return query(c, command, error);
    case SCRIPT_NOTHING: return true;

    case SCRIPT_UNIFORM: return uniform_set(&c->variants, &c->address, command, error);
    case SCRIPT_SUBROUTINE: return uniform_choose_subroutine(&c->variants, command, error);
    case SCRIPT_UNIFORM_ADDRESS: uniform_set_address(&c->address, command); return true;
    case SCRIPT_ORTHO:
    case SCRIPT_FRUSTUM:
        return legacy_project(&c->legacy, command, drawn.width, drawn.height, error);
    case SCRIPT_LIGHT: legacy_set_light(&c->legacy, command); return true;
    case SCRIPT_COLOUR: memcpy(c->attributes.colour, n, 4 * sizeof *n); return true;
    case SCRIPT_TEXCOORD:
        memcpy(c->attributes.coordinates[(size_t)*n], n + 1, 4 * sizeof *n);
        return true;

    case SCRIPT_DRAW_RECT:
    case SCRIPT_DRAW_ARRAYS: return context_draw(c, command, find_wanted(r, command), error);
    case SCRIPT_COMPUTE: return context_compute(c, command, error);

    case SCRIPT_TEXTURE: return units_make_texture(&c->units, command, error);
    case SCRIPT_TEXTURE_PARAMETER: return units_set_parameter(&c->units, command, error);
    case SCRIPT_IMAGE_TEXTURE: return units_bind_image(&c->units, command, error);
    case SCRIPT_BUFFER: buffers_create(&c->buffers, command); return true;
    case SCRIPT_FILL_BUFFER:
    case SCRIPT_PROBE_BUFFER:
        return buffers_fill_or_probe(&c->buffers, command, *r->tolerance, error);

    case SCRIPT_FB_WINDOW:
    case SCRIPT_FB_TEXTURES:
    case SCRIPT_FB_SLICE:
    case SCRIPT_FB_LAYERED: return targets_bind(&c->targets, &c->units, command, error);
    case SCRIPT_BLIT: return targets_blit(&c->targets, command, error);
    case SCRIPT_CLEAR_COLOUR:
    case SCRIPT_CLEAR_DEPTH:
    case SCRIPT_CLEAR: targets_clear(&c->targets, command); return true;

    case SCRIPT_TOLERANCE: memcpy(r->tolerance, n, sizeof r->tolerance); return true;
    case SCRIPT_PROBE_COLOUR:
        return probe_pixels(targets_plane(&c->targets.read), command, r->tolerance, error);
    case SCRIPT_PROBE_DEPTH:
        return probe_pixels(targets_depth_plane(&c->targets), command, r->tolerance, error);
    case SCRIPT_PROBE_PRIMITIVES: return probe_primitives(c, command, error);
    default: return context_set_draw_state(c, command, error);
    }
}

/* ---- Display lists ---- */

static bool goes_in_list(const script_command *command)
{
    return command->verb >= SCRIPT_UNIFORM && command->verb <= SCRIPT_DRAW_ARRAYS;
}

static bool play(replay *r, const script_command *command)
{
    bool is_open = r->new_list && !r->end_list;
    if (command->verb < SCRIPT_NEW_LIST || command->verb > SCRIPT_DELETE_LIST) {
        if (is_open && !goes_in_list(command) && command->verb < SCRIPT_TOLERANCE)
            return test_fail(r->error, "this is not supported in a list");
        bool is_deferred = is_open && !r->new_list->option && goes_in_list(command);
        return is_deferred || carry_out(r, command);
    }
    if (is_open != (command->verb == SCRIPT_END_LIST))
        return test_fail(r->error, is_open ? "a list is open" : "no list is open");
    if (command->verb == SCRIPT_CALL_LIST) {
        for (const script_command *c = r->new_list; c != r->end_list; c++)
            if (goes_in_list(c) && !carry_out(r, c))
                return false;
    } else if (command->verb == SCRIPT_END_LIST) {
        r->end_list = command;
    } else {
        r->new_list = command->verb == SCRIPT_NEW_LIST ? command : NULL;
        r->end_list = NULL;
    }
    return true;
}

/* ---- The whole ---- */

/* A program that does not link fails its test, unless that expects so, and does not use it. */
static bool check_link(const test_program *program, const script *s, gll_error *error)
{
    bool is_expected = false, is_used = false;
    for (const script_command *c = s->commands; c < s->commands + s->command_count; c++) {
        is_expected |= c->verb == SCRIPT_LINK && !c->option;
        is_used |= (c->verb == SCRIPT_LINK && c->option) || c->verb == SCRIPT_QUERY ||
                   c->verb == SCRIPT_UNIFORM || c->verb == SCRIPT_SUBROUTINE ||
                   (c->verb >= SCRIPT_DRAW_RECT && c->verb <= SCRIPT_COMPUTE);
    }
    if (!program->is_linked)
        *error = program->cause;
    return program->is_linked || (is_expected && !is_used);
}

static void quote_command(const script_command *command, gll_error *error)
{
    enum { LONGEST_QUOTE = 160 };
    gll_error cause = *error;
    test_fail(error, "%.*s: %s",
              command->text_length < LONGEST_QUOTE ? command->text_length : LONGEST_QUOTE,
              command->text, cause.message);
    error->line = command->line;
}

static surface take_picture(plane p)
{
    size_t count = (size_t)p.width * p.height;
    surface picture = {p.width, p.height, must_allocate(count, sizeof(pixel))};
    format_convert(p.format, p.texels, format_named("rgba8"), picture.pixels, count);
    return picture;
}

static bool play_all(replay *r, const script *s, surface *picture)
{
    context_open(&r->context, s);
    if (!picture && draws_only_for_probes(s))
        r->marks = must_have(malloc((size_t)s->width * s->height));
    for (const script_command *command = s->commands; command < r->end; command++) {
        if (play(r, command))
            continue;
        quote_command(command, r->error);
        if (picture)
            *picture = take_picture(targets_plane(&r->context.targets.read));
        return false;
    }
    return true;
}

gll_status replay_script(const script *s, const char *path, const cli_arguments *arguments,
                         cli_stats *stats, gll_error *error, surface *picture)
{
    replay r = {
        .context.variants = {.arguments = arguments, .stats = stats},
        .error = error,
        .end = s->commands + s->command_count,
        .tolerance = {0.01, 0.01, 0.01, 0.01}, /* piglit's */
        .marked_until = s->commands,
    };
    bool passes = variants_open(&r.context.variants, s, path, error) &&
                  check_link(&r.context.variants.program, s, error) && play_all(&r, s, picture);
    context_free(&r.context);
    free(r.marks);
    return passes ? GLL_OK : error->status;
}
