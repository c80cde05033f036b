#include "rig.h"

#include "glsl-lower/simulator.h"
#include "support/glsl.h"

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>

namespace rig
{

// Floats are kept near one, so that a small one shows beside a large one.
static void fill_texel(Random &random, const oracle::Format &format, uint8_t *texel)
{
    for (unsigned i = 0; i < format.bytes(); i++)
        texel[i] = uint8_t(random());
    for (unsigned i = 3; format.kind == "float" && format.fields[1] == '3' && i < format.bytes();
         i += 4)
        texel[i] = (texel[i] & 0x81) | 0x3e;
    for (double channel : format.decode(texel))
        if (!format.is_integer() && !(std::abs(channel) <= 4))
            return fill_texel(random, format, texel);
}

static void fill_level(Random &random, oracle::Texture &texture, int level)
{
    unsigned bytes = texture.format.bytes(), unit = bytes % 3 ? bytes : bytes / 3;
    auto padded = [&](size_t size) { return uint32_t(size + unit * (1 + random() % 3)); };
    gll_texture_level &at = texture.layout.levels[level];
    int width = texture.size(0, level) * int(texture.layout.samples);
    int height = texture.size(1, level), depth = texture.size(2, level);
    at.offset = padded(texture.bytes.size());
    at.row_pitch = padded(width * bytes);
    at.layer_pitch = padded(height * at.row_pitch);
    texture.bytes.resize(texture.address(level, 0, height - 1, depth - 1, width), POISON);
    for (int z = 0; z < depth; z++)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                fill_texel(random, texture.format,
                           &texture.bytes[texture.address(level, 0, y, z, x)]);
}

oracle::Texture random_texture(Random &random, const std::string &format, gll_dimension dimension,
                               bool is_arrayed, std::array<uint32_t, 3> size, uint32_t samples)
{
    oracle::Texture texture = {
        oracle::format(format), dimension, is_arrayed, {size[0], size[1], size[2], samples, 1}};
    uint32_t longest = std::max({size[0], size[1], dimension == GLL_DIMENSION_3D ? size[2] : 1});
    if (dimension != GLL_DIMENSION_RECT && dimension != GLL_DIMENSION_BUFFER && samples == 1)
        texture.layout.level_count += uint32_t(std::log2(longest));
    for (uint32_t level = 0; level < texture.layout.level_count; level++)
        fill_level(random, texture, int(level));
    return texture;
}

gll_texture_state state_of(const char *name, const oracle::Texture &texture)
{
    return {sizeof(gll_texture_state), name, texture.format.name.c_str(), texture.swizzle.c_str(),
            texture.sampler};
}

support::Shader fragment_shader(const std::string &declarations, const std::string &body)
{
    bool is_whole = body.find("whole") != std::string::npos;
    return support::read_shader(support::spirv_of(
        "#version 450\n" + declarations +
            "\nlayout(location = 0) in vec4 P; layout(location = 1) in vec4 A;\n"
            "layout(location = 2) in vec4 B; layout(location = 0) out " +
            (is_whole ? "ivec4 whole" : "vec4 result") + ";\nvoid main() {" + body + "}",
        GLL_STAGE_FRAGMENT));
}

std::vector<Target> targets(unsigned turn)
{
    static const char *const x86[] = {"host", "sse2", "host", "sse4.1"};
    static const char *const gfx[] = {"gfx9", "gfx6", "gfx8"};
    uint32_t flags = GLL_SELF_CHECK | (turn % 5 < 2 ? GLL_RELAXED : 0);
#ifdef __x86_64__
    return {{"interp"}, {x86[turn % 4], flags}, {gfx[turn % 3], flags}};
#else
    return {{"interp"}, {gfx[turn % 3], flags}};
#endif
}

Program::Program(const support::Shader &shader, Target target,
                 const std::vector<gll_texture_state> &states)
{
    gll_options options = support::options(nullptr, target.name, target.flags);
    options.textures = states.data();
    options.texture_count = states.size();
    gll_error error = support::no_error();
    support::check(gll_program_compile(shader.get(), &options, &program_, &error), error);
    gll_program_get_info(program_, &info_);
    buffers_.resize(info_.slot_count);
}

Program::~Program()
{
    for (gll_buffer mapping : mappings_)
        munmap(mapping.data, mapping.size);
    gll_program_free(program_);
}

std::vector<gll_texture_info> Program::textures() const
{
    std::vector<gll_texture_info> all(info_.texture_count, {sizeof(gll_texture_info)});
    for (uint32_t i = 0; i < info_.texture_count; i++)
        gll_program_get_texture(program_, i, &all[i]);
    return all;
}

uint8_t *Program::fill(uint32_t slot, const void *bytes, size_t size)
{
    size_t page = size_t(getpagesize()), room = (size / page + 1) * page;
    auto *start = static_cast<uint8_t *>(
        mmap(nullptr, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (start == MAP_FAILED || mprotect(start + room, page, PROT_NONE))
        throw std::runtime_error("no guard page");
    mappings_.push_back({start, room + page});
    memset(start, POISON, room);
    buffers_[slot] = {start + room - size, size};
    if (bytes)
        memcpy(buffers_[slot].data, bytes, size);
    return start + room - size;
}

uint8_t *Program::give(const std::string &name, const std::vector<uint8_t> &bytes,
                       const std::vector<gll_texture_layout> &layouts)
{
    for (const gll_texture_info &info : textures()) {
        if (info.name != name)
            continue;
        fill(info.layout_slot, layouts.data(), layouts.size() * sizeof layouts[0]);
        return fill(info.texel_slot, bytes.data(), bytes.size());
    }
    throw std::runtime_error("no texture " + name);
}

void Program::give(const std::string &name, const oracle::Texture &texture)
{
    give(name, texture.bytes, {texture.layout});
}

std::optional<gll_variable> Program::find(const std::string &name) const
{
    gll_variable variable = {sizeof variable};
    for (uint32_t i = 0; gll_program_get_variable(program_, i, &variable) == GLL_OK; i++)
        if (variable.name == name)
            return variable;
    return {};
}

void Program::set(const std::string &name, const void *bytes, size_t size)
{
    gll_variable variable = find(name).value();
    memcpy(fill(variable.slot, nullptr, variable.offset + size) + variable.offset, bytes, size);
}

std::vector<oracle::Vector> Program::run(const std::vector<Inputs> &inputs)
{
    for (auto [name, member] : {std::pair{"P", &Inputs::P}, {"A", &Inputs::A}, {"B", &Inputs::B}}) {
        std::vector<std::array<float, 4>> values;
        values.reserve(inputs.size());
        for (const Inputs &each : inputs)
            values.push_back(each.*member);
        if (find(name))
            set(name, values.data(), 16 * values.size());
    }
    bool is_whole = find("whole").has_value();
    uint8_t *out = fill(find(is_whole ? "whole" : "result")->slot, nullptr, 16 * inputs.size());

    gll_dispatch dispatch = {sizeof dispatch, buffers_.data(), buffers_.size()};
    dispatch.invocations = uint32_t(inputs.size());
    gll_error error = support::no_error();
    auto launch = strncmp(info_.target, "gfx", 3) ? gll_program_run : gll_simulator_run;
    support::check(launch(program_, &dispatch, &error), error);

    std::vector<oracle::Vector> results(inputs.size());
    for (size_t i = 0; i < 4 * inputs.size(); i++)
        results[i / 4][i % 4] = is_whole ? double(reinterpret_cast<int32_t *>(out)[i])
                                         : double(reinterpret_cast<float *>(out)[i]);
    return results;
}

} // namespace rig
