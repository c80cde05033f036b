/* Holds a drawn picture to one in a file, and says where they differ most. */
#include "cli/execute/compare.h"

#include "cli/message.h"

#include <stdlib.h>

int compare_read(const cli_arguments *arguments, uint32_t width, uint32_t height,
                 png_file *expected)
{
    int status = png_file_read(arguments->compared, expected);
    if (status == CLI_SUCCESS && (expected->width != width || expected->height != height))
        return cli_error(CLI_BAD_INPUT, "%s: it has %ux%u pixels, but --size is %ux%u",
                         arguments->compared, expected->width, expected->height, width, height);
    return status;
}

static uint32_t distance(const uint8_t a[4], const uint8_t b[4])
{
    int largest = 0;
    for (unsigned i = 0; i < 4; i++)
        largest = abs(a[i] - b[i]) > largest ? abs(a[i] - b[i]) : largest;
    return (uint32_t)largest;
}

/* The drawn pixel that stands where the file's `index` does. */
static const uint8_t *drawn_at(const png_file *expected, const uint8_t *drawn, size_t index)
{
    size_t row = expected->height - 1 - index / expected->width;
    return drawn + 4 * (row * expected->width + index % expected->width);
}

int compare_pixels(const cli_arguments *arguments, const png_file *expected, const void *drawn)
{
    size_t count = (size_t)expected->width * expected->height, differing = 0, worst = 0;
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t apart = distance(expected->pixels[i], drawn_at(expected, drawn, i));
        differing += apart > arguments->tolerance;
        if (apart > largest) {
            largest = apart;
            worst = i;
        }
    }
    if (differing == 0)
        return CLI_SUCCESS;

    const uint8_t *theirs = expected->pixels[worst], *ours = drawn_at(expected, drawn, worst);
    return cli_error(CLI_BAD_INPUT,
                     "%s: %zu of %zu pixels differ by more than %u; the most is %u, at (%zu, %zu) "
                     "from the top left: expected %u %u %u %u, drawn %u %u %u %u",
                     arguments->compared, differing, count, arguments->tolerance, largest,
                     worst % expected->width, worst / expected->width, theirs[0], theirs[1],
                     theirs[2], theirs[3], ours[0], ours[1], ours[2], ours[3]);
}
