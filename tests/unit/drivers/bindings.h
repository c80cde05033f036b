// Runs a compute shader on the interpreter, with its storage buffers by binding.
#ifndef GLL_TESTS_DRIVERS_BINDINGS_H
#define GLL_TESTS_DRIVERS_BINDINGS_H

#include "glsl-lower/glsl-lower.h"
#include "support/support.h"

using Words = std::vector<uint32_t>;

// Returns the buffers afterwards. Throws on failure.
inline std::vector<Words> interpret(const support::Shader &shader, std::vector<Words> bindings,
                                    uint32_t groups = 1)
{
    gll_options wanted = support::options(nullptr, "interp", 0);
    gll_error error = support::no_error();
    gll_program *program = nullptr;
    support::check(gll_program_compile(shader.get(), &wanted, &program, &error), error);
    std::vector<gll_buffer> buffers;
    gll_slot slot{sizeof slot};
    while (gll_program_get_slot(program, buffers.size(), &slot) == GLL_OK) {
        Words &words = bindings.at(std::max(slot.binding, 0));
        buffers.push_back({words.data(), 4 * words.size()});
    }
    gll_dispatch dispatch{sizeof dispatch, buffers.data(), buffers.size(), {groups}};
    gll_status status = gll_program_run(program, &dispatch, &error);
    gll_program_free(program);
    support::check(status, error);
    return bindings;
}

#endif
