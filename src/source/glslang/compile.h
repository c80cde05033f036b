/* From GLSL as drivers take it to SPIR-V. */
#ifndef GLL_SOURCE_GLSLANG_COMPILE_H
#define GLL_SOURCE_GLSLANG_COMPILE_H

#include "source/glslang/language.h"
#include "spirv/read/module.h"

typedef struct front_module {
    spirv_module spirv;
    front_language language; /* with the version of the last source */
} front_module;

typedef struct front_settings {
    bool assigns_locations; /* and bindings; else the module has only the source's */
    bool is_for_es;         /* the output, whatever the source is */
} front_settings;

front_module gll_front_compile(gll_job *job, const gll_glsl_input *given, front_settings settings);

#endif
