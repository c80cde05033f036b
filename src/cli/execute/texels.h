/* Fills a texture from PNG files. */
#ifndef GLL_CLI_TEXELS_H
#define GLL_CLI_TEXELS_H

#include "glsl-lower/texture.h"
#include "pipeline/stage.h"

/* How many files a list with commas has. */
uint32_t texels_count_files(const char *files);

/* The first file's size, and the number of files. Returns the exit status. */
int texels_measure(const char *files, uint32_t extents[3]);

/* Adds the files' texels and their levels to the texture's buffer, and tells where they lie.
 * Reports a failure, and returns the exit status. */
int texels_load(stage *s, const gll_texture_info *texture, const char *files,
                gll_texture_layout *layout);

#endif
