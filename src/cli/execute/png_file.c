/* Reads and writes PNG files with libpng. */
#include "cli/execute/png_file.h"

#include "cli/message.h"
#include "glsl-lower/texture.h"
#include "pipeline/memory.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    cli_input input;
    size_t position;
} reader;

static void take_bytes(png_structp png, png_bytep bytes, size_t count)
{
    reader *r = png_get_io_ptr(png);
    if (count > r->input.bytes.size - r->position)
        png_error(png, "it ends too early");
    memcpy(bytes, r->input.bytes.data + r->position, count);
    r->position += count;
}

static void report(png_structp png, const char *cause)
{
    const reader *r = png_get_error_ptr(png);
    cli_error(CLI_BAD_INPUT, "%s: cannot read it as a PNG file: %s", r->input.name, cause);
    png_longjmp(png, 1);
}

/* libpng warns only of what it can do without, such as a colour profile. */
static void ignore(png_structp png, const char *warning)
{
    (void)png, (void)warning;
}

static void read_pixels(png_structp png, png_infop info, png_file *file)
{
    png_read_info(png, info);
    file->width = png_get_image_width(png, info);
    file->height = png_get_image_height(png, info);
    size_t count = (size_t)file->width * file->height;
    if (count > GLL_MAX_BUFFER_SIZE / sizeof *file->pixels)
        png_error(png, "its pixels take 2 GiB or more");

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    file->pixels = must_allocate(count, sizeof *file->pixels);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < file->height; row++)
            png_read_row(png, file->pixels[row * file->width], NULL);
    png_read_end(png, NULL);
}

static bool try_to_read_pixels(png_structp png, png_infop info, png_file *file)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    read_pixels(png, info, file);
    return true;
}

int png_file_read(const char *path, png_file *file)
{
    *file = (png_file){0};
    reader r = {0};
    if (!cli_read(path, GLL_MAX_BUFFER_SIZE, &r.input))
        return CLI_BAD_INPUT;
    png_structp png = must_have(png_create_read_struct(PNG_LIBPNG_VER_STRING, &r, report, ignore));
    png_infop info = must_have(png_create_info_struct(png));
    png_set_read_fn(png, &r, take_bytes);
    if (!try_to_read_pixels(png, info, file)) {
        free(file->pixels);
        file->pixels = NULL;
    }
    png_destroy_read_struct(&png, &info, NULL);
    cli_input_free(&r.input);
    return file->pixels ? CLI_SUCCESS : CLI_BAD_INPUT;
}

int png_file_write(cli_output *output, uint32_t width, uint32_t height, const void *pixels)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = width,
        .height = height,
        .format = PNG_FORMAT_RGBA,
    };
    FILE *stream;
    int status = cli_output_open(output, &stream);
    if (status != CLI_SUCCESS)
        return status;
    png_int_32 upwards = -(png_int_32)PNG_IMAGE_ROW_STRIDE(image);
    if (!png_image_write_to_stdio(&image, stream, false, pixels, upwards, NULL) && !ferror(stream))
        status = cli_error(CLI_BAD_INPUT, "cannot encode the picture: %s", image.message);
    return cli_output_close(output, status);
}
