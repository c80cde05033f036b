/* Compares an area of a plane with a colour. */
#include "cli/test/replay/probe.h"

#include "cli/execute/literal.h"
#include "cli/test/fail.h"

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

static area probed_area(const script_command *command, plane p)
{
    const double *n = command->numbers;
    bool is_pixel = command->number_count == 2, is_relative = command->option;
    if (command->number_count == 0)
        return (area){0, 0, p.width, p.height};
    if (!is_relative)
        return (area){(size_t)n[0], (size_t)n[1], is_pixel ? 1 : (size_t)n[2],
                      is_pixel ? 1 : (size_t)n[3]};
    if (is_pixel)
        return (area){scale(n[0], p.width, p.width - 1), scale(n[1], p.height, p.height - 1), 1, 1};
    return (area){scale(n[0], p.width, p.width), scale(n[1], p.height, p.height),
                  scale(n[2], p.width, p.width), scale(n[3], p.height, p.height)};
}

static bool is_inside(area a, plane p)
{
    return a.x + a.width <= p.width && a.y + a.height <= p.height;
}

bool probe_mark_pixels(plane p, const script_command *first, const script_command *end,
                       uint8_t *marks)
{
    for (const script_command *command = first; command < end; command++)
        if (command->verb == SCRIPT_PROBE_COLOUR && command->number_count == 0)
            return false;
    memset(marks, 0, (size_t)p.width * p.height);
    for (const script_command *command = first; command < end; command++) {
        area a = command->verb == SCRIPT_PROBE_COLOUR ? probed_area(command, p) : (area){0};
        for (size_t y = a.y; is_inside(a, p) && y < a.y + a.height; y++)
            memset(marks + y * p.width + a.x, 1, a.width);
    }
    return true;
}

static bool check_pixel(plane p, size_t x, size_t y, const script_command *command,
                        const double tolerance[4], gll_error *error)
{
    double seen[4], wanted[4];
    format_load(p.format, p.texels + (y * p.width + x) * format_bytes(p.format), seen);
    bool matches = true, is_exact = command->type.scalar != GLL_FLOAT;
    for (unsigned i = 0; i < command->type.rows; i++) {
        wanted[i] = (double)scalar_value(command->type.scalar, command->values[i]);
        matches &= fabs(seen[i] - wanted[i]) <= (is_exact ? 0 : tolerance[i]);
    }
    if (matches)
        return true;

    char expected[4 * LITERAL_SIZE] = "", observed[4 * LITERAL_SIZE] = "";
    for (int i = 0, e = 0, o = 0; i < (int)command->type.rows; i++) {
        e += snprintf(expected + e, LITERAL_SIZE, " %.*g", is_exact ? 10 : 6, wanted[i]);
        o += snprintf(observed + o, LITERAL_SIZE, " %.*g", is_exact ? 10 : 6, seen[i]);
    }
    return test_fail(error, "at pixel (%zu, %zu)\n  expected:%s\n  observed:%s", x, y, expected,
                     observed);
}

bool probe_pixels(plane p, const script_command *command, const double tolerance[4],
                  gll_error *error)
{
    area a = probed_area(command, p);
    if (a.width == 0 || a.height == 0 || !is_inside(a, p))
        return test_fail(error, "the probe is empty, or outside the %ux%u pixels", p.width,
                         p.height);

    /* A row that equals the first has passed already, and so has a pixel that equals the last. */
    size_t bytes = format_bytes(p.format), length = a.width * bytes;
    const char *first = p.texels + (a.y * p.width + a.x) * bytes;
    for (size_t y = 0; y < a.height; y++) {
        const char *row = first + y * p.width * bytes;
        if (y > 0 && memcmp(row, first, length) == 0)
            continue;
        size_t width = memcmp(row, row + bytes, length - bytes) == 0 ? 1 : a.width;
        for (size_t x = 0; x < width; x++)
            if ((x == 0 || memcmp(row + x * bytes, row + (x - 1) * bytes, bytes) != 0) &&
                !check_pixel(p, a.x + x, a.y + y, command, tolerance, error))
                return false;
    }
    return true;
}
