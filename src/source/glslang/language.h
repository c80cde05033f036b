/* The rules that a source is compiled by: OpenGL's or Vulkan's, its version and its extensions. */
#ifndef GLL_SOURCE_GLSLANG_LANGUAGE_H
#define GLL_SOURCE_GLSLANG_LANGUAGE_H

#include "source/glslang/resolve/resolve.h"

/* What lets #line name a file. */
#define FRONT_LINE_EXTENSION "#extension GL_GOOGLE_cpp_style_line_directive : enable\n"

typedef struct front_language {
    scan_version version;
    bool vulkan;
    front_names extensions;    /* that #extension lines turn on */
    util_map known_extensions; /* what glslang has said of each name */
} front_language;

static inline gll_dialect front_dialect(const front_language *language)
{
    return (gll_dialect){language->version.number, language->version.es, language->vulkan};
}

/* The lines that start each text for glslang, with the newest version of the source's language. */
const char *gll_front_version_lines(scan_version version);

/* Whether preprocessed source has something that only Vulkan has. */
bool gll_front_needs_vulkan(util_arena *arena, scan_version version, const scan_token *tokens);

/* For the source that was preprocessed last. */
resolve_rules gll_front_rules(const front_language *language);

/* shadertoy.c */
typedef enum front_shadertoy {
    SHADERTOY_NO,
    SHADERTOY_PERHAPS, /* it also has a main, which an #if may leave out */
    SHADERTOY_YES,
} front_shadertoy;

front_shadertoy gll_front_detect_shadertoy(const scan_token *tokens);

/* The source with all that the site supplies; its lines keep their numbers. Guesses at the types
 * of its channels count from 0, and past the last one this gives null. */
const char *gll_front_complete_shadertoy(util_arena *arena, const front_file *source,
                                         const char *version_line, unsigned guess);

#endif
