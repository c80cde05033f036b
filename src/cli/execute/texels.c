/* Checks that PNG files suit a texture, and lays them out as its layers, faces or slices. */
#include "cli/execute/texels.h"

#include "cli/execute/levels.h"
#include "cli/execute/png_file.h"
#include "cli/message.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

uint32_t texels_count_files(const char *files)
{
    uint32_t count = 1;
    for (; *files; files++)
        count += *files == ',';
    return count;
}

int texels_measure(const char *files, uint32_t extents[3])
{
    char *path = must_format("%.*s", (int)strcspn(files, ","), files);
    png_file file;
    int status = png_file_read(path, &file);
    extents[0] = file.width;
    extents[1] = file.height;
    extents[2] = texels_count_files(files);
    free(file.pixels);
    free(path);
    return status;
}

static int check_texture(const gll_texture_info *texture, uint32_t count)
{
    bool is_cube = texture->dimension == GLL_DIMENSION_CUBE;
    if (strcmp(texture->format, "srgb8_alpha8") != 0 &&
        (strncmp(texture->format, "rgba8", 5) != 0 || strchr(texture->format, '_')))
        return cli_error(CLI_WRONG_CALL, "--texture: '%s' has the format %s, and a PNG file rgba8",
                         texture->name, texture->format);
    if (is_cube && (texture->is_arrayed ? count % 6 != 0 : count != 6))
        return cli_error(CLI_WRONG_CALL,
                         "--texture: '%s' takes 6 files for a cube, by +x, -x, +y, -y, +z, -z; "
                         "found %u",
                         texture->name, count);
    if (count > 1 && !is_cube && !texture->is_arrayed && texture->dimension != GLL_DIMENSION_3D)
        return cli_error(CLI_WRONG_CALL,
                         "--texture: '%s' has no layers, so it takes 1 file; found %u",
                         texture->name, count);
    return CLI_SUCCESS;
}

/* The first file gives the size. */
static int make_room(stage *s, const gll_texture_info *texture, const char *path,
                     const png_file *file, gll_texture_layout *layout)
{
    gll_dimension dimension = texture->dimension;
    const char *fault = NULL;
    layout->width = file->width;
    layout->height = file->height;
    size_t end =
        gll_texture_pack(layout, texture->format, dimension, s->buffers[texture->texel_slot].size);
    if (end == 0)
        fault = "may have at most 32768 texels along an axis, and 2 GiB in all";
    if (dimension == GLL_DIMENSION_CUBE && file->width != file->height)
        fault = "is a cube, whose faces are square";
    if ((dimension == GLL_DIMENSION_1D || dimension == GLL_DIMENSION_BUFFER) && file->height > 1)
        fault = "has one dimension, so its height must be 1";
    if (fault)
        return cli_error(CLI_BAD_INPUT, "%s: it has %ux%u pixels, but '%s' %s", path, file->width,
                         file->height, texture->name, fault);
    stage_resize(s, texture->texel_slot, end);
    return CLI_SUCCESS;
}

static void copy_upright(const png_file *file, gll_texture_level level, size_t layer,
                         uint8_t *texels)
{
    texels += level.offset + layer * level.layer_pitch;
    for (size_t row = file->height; row-- > 0; texels += level.row_pitch)
        memcpy(texels, file->pixels[row * file->width], file->width * sizeof *file->pixels);
}

static int load_layer(stage *s, const gll_texture_info *texture, const char *path, uint32_t layer,
                      gll_texture_layout *layout)
{
    png_file file;
    int status = png_file_read(path, &file);
    if (status == CLI_SUCCESS && layer == 0)
        status = make_room(s, texture, path, &file, layout);
    if (status == CLI_SUCCESS && (file.width != layout->width || file.height != layout->height))
        status = cli_error(CLI_BAD_INPUT,
                           "%s: it has %ux%u pixels, but the first file of '%s' has %ux%u", path,
                           file.width, file.height, texture->name, layout->width, layout->height);
    if (status == CLI_SUCCESS)
        copy_upright(&file, layout->levels[0], layer, s->buffers[texture->texel_slot].data);
    free(file.pixels);
    return status;
}

int texels_load(stage *s, const gll_texture_info *texture, const char *files,
                gll_texture_layout *layout)
{
    *layout = (gll_texture_layout){
        .depth = texels_count_files(files),
        .level_count = texture->is_multisampled ? 1 : GLL_MAX_TEXTURE_LEVELS,
    };
    int status = check_texture(texture, layout->depth);
    for (uint32_t layer = 0; layer < layout->depth && status == CLI_SUCCESS; layer++) {
        int length = (int)strcspn(files, ",");
        char *path = must_format("%.*s", length, files);
        status = length ? load_layer(s, texture, path, layer, layout)
                        : cli_error(CLI_WRONG_CALL, "--texture: a file of '%s' has no name",
                                    texture->name);
        free(path);
        files += length + 1;
    }
    if (status == CLI_SUCCESS)
        levels_average(texture, layout, s->buffers[texture->texel_slot].data);
    return status;
}
