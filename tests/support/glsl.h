// GLSL for the tests that link the adapters.
#ifndef GLL_TESTS_SUPPORT_GLSL_H
#define GLL_TESTS_SUPPORT_GLSL_H

#include "glsl-lower/adapters.h"
#include "support/support.h"

namespace support
{

// Throws on failure.
inline std::string spirv_of(const std::string &glsl, gll_stage stage = GLL_STAGE_COMPUTE)
{
    gll_glsl_source source = {glsl.data(), glsl.size(), nullptr};
    gll_glsl_input input = {sizeof input, &source, 1, stage};
    gll_error error = no_error();
    std::string module;
    check(gll_glsl_to_spirv(&input, append_to_string, &module, &error), error);
    return module;
}

} // namespace support

#endif
