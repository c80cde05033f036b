/* Probes: which pixels they will look at, and whether they find what they expect. */
#include "cli/execute/literal.h"
#include "cli/test/replay/state.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct area {
    size_t x, y, width, height;
} area;

static size_t scale(double fraction, size_t extent, size_t most)
{
    float scaled = (float)fraction * (float)extent;
    return scaled >= (float)most ? most : scaled > 0 ? (size_t)scaled : 0;
}

/* Empty for a command that probes no pixels. */
static area probed_area(const script_command *command, const surface *s)
{
    const double *n = command->numbers;
    switch (command->verb) {
    case SCRIPT_PROBE_ALL: return (area){0, 0, s->width, s->height};
    case SCRIPT_PROBE_PIXEL: return (area){(size_t)n[0], (size_t)n[1], 1, 1};
    case SCRIPT_PROBE_RECT: return (area){(size_t)n[0], (size_t)n[1], (size_t)n[2], (size_t)n[3]};
    case SCRIPT_PROBE_RELATIVE_PIXEL:
        return (area){scale(n[0], s->width, s->width - 1), scale(n[1], s->height, s->height - 1), 1,
                      1};
    case SCRIPT_PROBE_RELATIVE_RECT:
        return (area){scale(n[0], s->width, s->width), scale(n[1], s->height, s->height),
                      scale(n[2], s->width, s->width), scale(n[3], s->height, s->height)};
    default: return (area){0};
    }
}

static bool is_inside(area a, const surface *s)
{
    return a.x + a.width <= s->width && a.y + a.height <= s->height;
}

void replay_find_wanted(replay *r)
{
    const surface *window = &r->window;
    const script_command *end = r->script->commands + r->script->command_count;
    size_t size = (size_t)window->width * window->height;
    memset(r->wanted, 0, size);
    r->is_wanted_stale = false;

    for (const script_command *next = r->command; next < end && next->verb != SCRIPT_CLEAR;
         next++) {
        if (next->verb == SCRIPT_PROBE_ALL) {
            memset(r->wanted, 1, size);
            return;
        }
        area a = probed_area(next, window);
        for (size_t y = a.y; is_inside(a, window) && y < a.y + a.height; y++)
            memset(r->wanted + y * window->width + a.x, 1, a.width);
    }
}

/* ---- Colours ---- */

static double expected_channel(const script_command *command, unsigned channel)
{
    return (double)scalar_value(GLL_FLOAT, command->values[channel]);
}

static bool check_pixel(replay *r, pixel seen, size_t x, size_t y)
{
    const script_command *command = r->command;
    bool matches = true;
    for (unsigned i = 0; i < command->type.rows; i++)
        matches &= fabs(seen.channels[i] / 255.0 - expected_channel(command, i)) <= r->tolerance[i];
    if (matches)
        return true;

    char expected[4 * LITERAL_SIZE];
    char observed[4 * LITERAL_SIZE];
    for (int i = 0, e = 0, o = 0; i < (int)command->type.rows; i++) {
        e += snprintf(expected + e, LITERAL_SIZE, " %.6g", expected_channel(command, (unsigned)i));
        o += snprintf(observed + o, LITERAL_SIZE, " %.6g", seen.channels[i] / 255.0);
    }
    return replay_fail(r, GLL_ERROR_INVALID, "at pixel (%zu, %zu)\n  expected:%s\n  observed:%s", x,
                       y, expected, observed);
}

bool replay_probe_colour(replay *r)
{
    const surface *s = r->target;
    area a = probed_area(r->command, s);
    if (a.width == 0 || a.height == 0 || !is_inside(a, s))
        return replay_fail(r, GLL_ERROR_INVALID, "the probe is empty, or outside the %ux%u pixels",
                           s->width, s->height);

    /* A row or a pixel that equals the one before it has passed already. */
    for (size_t y = 0; y < a.height; y++) {
        const pixel *row = s->pixels + (a.y + y) * s->width + a.x;
        if (y > 0 && memcmp(row, row - s->width, a.width * sizeof *row) == 0)
            continue;
        for (size_t x = 0; x < a.width; x++)
            if ((x == 0 || memcmp(&row[x], &row[x - 1], sizeof *row) != 0) &&
                !check_pixel(r, row[x], a.x + x, a.y + y))
                return false;
    }
    return true;
}

/* ---- Buffers ---- */

static bool probe_buffer(replay *r, gll_buffer buffer, size_t offset)
{
    const script_command *command = r->command;
    gll_scalar scalar = command->type.scalar;
    for (uint32_t i = 0; i < command->type.rows * command->type.columns; i++) {
        if (offset + scalar_size(scalar) > buffer.size)
            return replay_fail(r, GLL_ERROR_INVALID, "the buffer has only %zu bytes", buffer.size);
        uint64_t seen = scalar_load(scalar, (char *)buffer.data + offset);
        if (!script_holds(command->comparison, scalar_value(scalar, seen),
                          scalar_value(scalar, command->values[i]))) {
            char expected[LITERAL_SIZE];
            char observed[LITERAL_SIZE];
            literal_format(scalar, command->values[i], expected);
            literal_format(scalar, seen, observed);
            return replay_fail(r, GLL_ERROR_INVALID, "at byte %zu\n  expected: %s\n  observed: %s",
                               offset, expected, observed);
        }
        offset += scalar_size(scalar);
    }
    return true;
}

bool replay_probe_counter(replay *r)
{
    return probe_buffer(r, r->counters, (size_t)r->command->numbers[0] * sizeof(uint32_t));
}

bool replay_probe_storage(replay *r)
{
    const double *numbers = r->command->numbers;
    return probe_buffer(r, r->storage[(size_t)numbers[0]], (size_t)numbers[1]);
}
