// A fragment shader that is compiled for tiles, with the picture that it draws.
#ifndef GLL_TESTS_TILES_RIG_H
#define GLL_TESTS_TILES_RIG_H

#include "../textures/oracle.h"
#include "glsl-lower/simulator.h"
#include "glsl-lower/tile.h"
#include "support/glsl.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace rig
{

inline constexpr uint8_t POISON = 0x3d;

struct Target {
    const char *name;
    uint32_t flags = GLL_SELF_CHECK;
    uint32_t subgroup_size = 0;
    uint32_t interleave = 0;
};

inline const std::vector<Target> TARGETS = {
    {"interp"},
    {"interp", GLL_SELF_CHECK, 16},
    {"interp", GLL_SELF_CHECK, 32},
    {"gfx6"},
    {"gfx8"},
    {"gfx9", GLL_SELF_CHECK | GLL_RELAXED},
#ifdef __x86_64__
    {"sse2", GLL_SELF_CHECK, 0, 2},
    {"host", GLL_SELF_CHECK, 0, 1},
    {"host", GLL_SELF_CHECK, 0, 4},
    {"sse2"},
    {"sse4.1", GLL_SELF_CHECK | GLL_RELAXED},
    {"host"},
    {"host", GLL_SELF_CHECK | GLL_RELAXED},
#endif
};

inline support::Shader fragment_shader(const std::string &source)
{
    return support::read_shader(support::spirv_of("#version 450\n" + source, GLL_STAGE_FRAGMENT));
}

// It starts as poison, which also lies between its rows and after the last.
struct Surface {
    oracle::Format format;
    uint32_t width, height, pitch;
    std::vector<uint8_t> bytes;

    Surface(const std::string &name, uint32_t columns, uint32_t rows)
        : format(oracle::format(name)), width(columns), height(rows),
          pitch((columns + 3) * format.bytes()), bytes(size_t(rows + 8) * pitch, POISON)
    {
    }
    uint8_t *at(uint32_t x, uint32_t y)
    {
        return &bytes[y * pitch + x * format.bytes()];
    }
    oracle::Vector read(uint32_t x, uint32_t y)
    {
        return format.decode(at(x, y));
    }
    bool is_untouched(uint32_t x, uint32_t y)
    {
        return std::count(at(x, y), at(x, y) + format.bytes(), POISON) == format.bytes();
    }
    bool is_untouched_outside()
    {
        bool holds = true;
        for (uint32_t y = 0; y < height + 8; y++)
            for (uint32_t x = y < height ? width : 0; x < width + 3; x++)
                holds &= is_untouched(x, y);
        return holds;
    }
    gll_surface describe()
    {
        return {{bytes.data(), bytes.size()}, pitch};
    }
};

// Its functions throw on failure, unless they return a status.
struct Painter {
    std::unique_ptr<gll_program, void (*)(gll_program *)> program{nullptr, gll_program_free};
    gll_program_info info = {sizeof info};
    gll_draw draw = {sizeof draw};
    gll_error error = support::no_error();
    gll_tiler *tiler = nullptr;
    std::vector<gll_buffer> buffers;
    std::vector<uint8_t> planes, workspace;

    Painter(const support::Shader &shader, Target target, const gll_tile_state &state,
            uint32_t width, uint32_t height)
    {
        gll_options options = support::options(nullptr, target.name, target.flags);
        options.subgroup_size = target.subgroup_size;
        options.interleave = target.interleave;
        options.tiles = &state;
        gll_program *compiled;
        support::check(gll_program_compile(shader.get(), &options, &compiled, &error), error);
        program.reset(compiled);
        gll_program_get_info(compiled, &info);
        buffers.resize(info.slot_count);
        planes.resize(3 * size_t(info.plane_bytes));
        workspace.resize(info.workspace_bytes + 1, POISON);
        draw.width = width;
        draw.height = height;
        draw.buffers = buffers.data();
        draw.buffer_count = buffers.size();
    }

    gll_variable find(const std::string &name) const
    {
        gll_variable variable = {sizeof variable};
        for (uint32_t i = 0; gll_program_get_variable(program.get(), i, &variable) == GLL_OK; i++)
            if (variable.name == name)
                return variable;
        throw std::runtime_error("no variable " + name);
    }

    template <typename T> void put(unsigned record, size_t offset, T value)
    {
        memcpy(&planes.at(record * info.plane_bytes + offset), &value, sizeof value);
    }

    // The workspace is at an odd address.
    gll_status try_start()
    {
        return gll_tiler_start(program.get(), &draw, {&workspace[1], workspace.size() - 1}, &tiler,
                               &error);
    }

    gll_status try_shade(gll_tile tile)
    {
        tile.planes = planes.data();
        if (strncmp(info.target, "gfx", 3) != 0)
            return gll_tiler_shade(tiler, &tile, &error);
        gll_dispatch dispatch = {sizeof dispatch};
        gll_status status = gll_tiler_get_dispatch(tiler, &tile, &dispatch, &error);
        return status == GLL_OK ? gll_simulator_run(program.get(), &dispatch, &error) : status;
    }

    void start()
    {
        support::check(try_start(), error);
    }
    void shade(gll_tile tile = {0, 0, 64, 64})
    {
        support::check(try_shade(tile), error);
    }
};

} // namespace rig

#endif
