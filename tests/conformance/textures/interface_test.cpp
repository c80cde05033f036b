// How shaders name their textures, and how a host describes them.
#include "rig.h"

#include <cstring>
#include <gtest/gtest.h>

namespace
{

using oracle::Texture;
using oracle::Vector;
using std::string;
using Names = std::vector<string>;

const Vector BLACK = {0, 0, 0, 1};

// Two by two texels, whose red counts up from `first`.
struct Counting {
    std::vector<uint8_t> bytes;
    std::vector<gll_texture_layout> layouts;

    Counting(std::initializer_list<float> firsts)
    {
        for (float first : firsts) {
            gll_texture_layout layout = {2, 2};
            bytes.resize(gll_texture_pack(&layout, "r32f", GLL_DIMENSION_2D, bytes.size()));
            const float texels[] = {first, first + 1, first + 2, first + 3};
            memcpy(&bytes[layout.levels[0].offset], texels, sizeof texels);
            layouts.push_back(layout);
        }
    }

    uint8_t *give(rig::Program &program, const string &name) const
    {
        return program.give(name, bytes, layouts);
    }
};

gll_texture_state floats(const char *name = nullptr, gll_wrap wrap = GLL_WRAP_REPEAT)
{
    return {sizeof(gll_texture_state), name, "r32f", nullptr, {.wrap = {wrap, wrap}}};
}

// Each at the centre of the first texel, or of that one period on, with A.x as an index.
std::vector<rig::Inputs> at_indices(std::initializer_list<float> indices, float s = 0.25f)
{
    std::vector<rig::Inputs> all;
    for (float index : indices)
        all.push_back({{s, 0.25f}, {index}});
    return all;
}

std::vector<double> reds(const std::vector<Vector> &results)
{
    std::vector<double> all;
    all.reserve(results.size());
    for (Vector result : results)
        all.push_back(result[0]);
    return all;
}

Names names_of(const rig::Program &program)
{
    Names names;
    for (const gll_texture_info &info : program.textures())
        names.push_back(info.name);
    return names;
}

template <typename Work> string error_of(Work work)
{
    try {
        work();
    } catch (const std::exception &error) {
        return error.what();
    }
    return "no error";
}

#define EXPECT_ERROR(statement, text)                                                              \
    EXPECT_PRED_FORMAT2(testing::IsSubstring, text, error_of([&] { statement; }))

class Interface : public testing::TestWithParam<rig::Target>
{
};

TEST_P(Interface, ConstantIndicesGiveTexturesOfTheirOwn)
{
    auto shader = rig::fragment_shader("layout(binding = 3) uniform sampler2D maps[3], idle;",
                                       "result = texture(maps[2], P.xy) + texture(maps[0], P.xy);");
    rig::Program program(shader, GetParam(), {floats("maps"), floats("maps[0]", GLL_WRAP_CLAMP)});
    ASSERT_EQ(names_of(program), (Names{"maps[2]", "maps[0]"}));
    gll_texture_info info = program.textures()[0];
    EXPECT_EQ(std::tuple(info.kind, info.dimension, info.binding, info.element, info.length),
              std::tuple(GLL_OPAQUE_COMBINED, GLL_DIMENSION_2D, 3, 2u, 1u));
    EXPECT_STREQ(info.format, "r32f");
    Counting{10}.give(program, "maps[0]");
    Counting{200}.give(program, "maps[2]");
    EXPECT_EQ(reds(program.run(at_indices({0}, 1.25f))), std::vector<double>{211});
}

TEST_P(Interface, AnIndexMayDifferInEachInvocation)
{
    auto shader = rig::fragment_shader(
        "#extension GL_EXT_nonuniform_qualifier : require\n"
        "layout(set = 1, binding = 0) uniform texture2D maps[];\n"
        "layout(set = 1, binding = 1) uniform sampler how[3];",
        "int i = int(A.x);"
        "result = textureLod(nonuniformEXT(sampler2D(maps[i], how[i % 3])), P.xy, 0.0);");
    rig::Program program(shader, GetParam(), {floats("maps"), floats("how[1]", GLL_WRAP_CLAMP)});
    ASSERT_EQ(names_of(program), (Names{"maps", "how"}));
    EXPECT_EQ(program.textures()[1].kind, GLL_OPAQUE_SAMPLER);
    Counting{10, 20, 30}.give(program, "maps");
    auto results = program.run(at_indices({2, 0, 1, 3, -1, 1e9f}, 1.25f));
    EXPECT_EQ(reds(results), (std::vector<double>{30, 10, 21, 0, 0, 0}));
    EXPECT_EQ(results[3], BLACK);
}

TEST_P(Interface, OneTextureMayMeetSeveralSamplers)
{
    auto shader = rig::fragment_shader(
        "layout(set = 0, binding = 0) uniform texture2D map;\n"
        "layout(set = 0, binding = 1) uniform sampler tiled;\n"
        "layout(set = 0, binding = 2) uniform sampler edge;\n"
        "float red(texture2D t, sampler s, vec2 p) { return texture(sampler2D(t, s), p).r; }",
        "result = vec4(red(map, tiled, P.xy), red(map, edge, P.xy),"
        "              texelFetch(sampler2D(map, edge), ivec2(1), 0).r, 0);");
    rig::Program program(shader, GetParam(), {floats(), floats("edge", GLL_WRAP_CLAMP)});
    Counting{10}.give(program, "map");
    EXPECT_EQ(program.run(at_indices({0}, 1.25f))[0], (Vector{10, 11, 13, 0}));
}

TEST_P(Interface, TexturesMayLieInStructsAndPassToFunctions)
{
    auto shader = rig::fragment_shader(
        "struct Light { sampler2D map; float gain; };\n"
        "uniform Light lights[2]; uniform sampler2D grid[2][2];\n"
        "float red(sampler2D t, vec2 p) { return texture(t, p).r; }\n"
        "float lit(Light light, vec2 p) { return light.gain * red(light.map, p); }",
        "result = vec4(lit(lights[1], P.xy), red(grid[int(A.x)][1], P.xy), 0, 0);");
    rig::Program program(shader, GetParam(), {floats()});
    ASSERT_EQ(names_of(program), (Names{"lights[1].map", "grid"}));
    const float gain = 3;
    program.set("lights[1].gain", &gain, sizeof gain);
    Counting{5}.give(program, "lights[1].map");
    Counting{10, 20, 30, 40}.give(program, "grid");
    EXPECT_EQ(program.run(at_indices({1, 0})), (std::vector<Vector>{{15, 40}, {15, 20}}));
}

TEST_P(Interface, ImagesMayLieInArrays)
{
    auto shader = rig::fragment_shader(
        "layout(binding = 0, r32f) uniform image2D images[2];",
        "int i = int(A.x); result = vec4(imageLoad(images[i], ivec2(1, 0)).r, "
        "imageSize(images[i]), 0);"
        "imageStore(images[i], ivec2(0, 1), vec4(-1 - i)); imageStore(images[i], ivec2(2, 0), P);");
    rig::Program program(shader, GetParam());
    uint8_t *bytes = Counting{10, 20}.give(program, "images");
    EXPECT_EQ(program.run(at_indices({1, 0, 2})),
              (std::vector<Vector>{{21, 2, 2}, {11, 2, 2}, {}}));
    std::vector<float> after(8);
    memcpy(after.data(), bytes, 32);
    EXPECT_EQ(after, (std::vector<float>{10, 11, -1, 13, 20, 21, -2, 23}));
}

TEST_P(Interface, ImagesMayHaveSamples)
{
    auto shader = rig::fragment_shader(
        "layout(binding = 0, r32i) uniform iimage2DMS image;",
        "whole = ivec4(imageAtomicAdd(image, ivec2(1, 0), 1, 5), imageLoad(image, ivec2(1, 0), "
        "1).r,"
        "              imageLoad(image, ivec2(0), 2).r, imageSamples(image));");
    rig::Program program(shader, GetParam());
    gll_texture_layout layout = {2, 1, 1, 2};
    ASSERT_EQ(gll_texture_pack(&layout, "r32i", GLL_DIMENSION_2D, 0), 16u);
    program.give("image", {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0}, {layout});
    EXPECT_EQ(program.run(at_indices({0}))[0], (Vector{4, 9, 0, 2}));
}

TEST_P(Interface, ASubpassInputIsReadAtTheFragment)
{
    auto shader = rig::fragment_shader(
        "layout(input_attachment_index = 0, set = 0, binding = 0) uniform subpassInput before;",
        "result = subpassLoad(before);");
    rig::Program program(shader, GetParam(), {floats()});
    Counting{10}.give(program, "before");
    const float positions[] = {1.5f, 0.5f, 0, 1, 0.5f, 1.5f, 0, 1};
    program.set("gl_FragCoord", positions, sizeof positions);
    EXPECT_EQ(reds(program.run(at_indices({0, 0}))), (std::vector<double>{11, 12}));
}

// The second level is 50. The first lookup's coordinates lie a whole texture apart.
TEST_P(Interface, OnlyAFragmentDerivesItsLevel)
{
    auto lookup_in = [](const string &stage, const string &clamp) {
        return support::read_shader(
            "(stage " + stage +
            ") (declare (uniform) sampler2D T) (declare (shader_in) vec4 P)"
            "(declare (shader_out) vec4 result) (function main (signature void (parameters) ("
            "(assign (xyzw) (var_ref result) (tex vec4 (var_ref T) (swiz xy (var_ref P)) 0 0 1 "
            "() " +
            clamp + ")))))");
    };
    gll_texture_layout layout = {2, 2, 1, 1, 2};
    const float texels[] = {10, 11, 12, 13, 50};
    std::vector<uint8_t> bytes(gll_texture_pack(&layout, "r32f", GLL_DIMENSION_2D, 0));
    memcpy(bytes.data(), texels, sizeof texels);
    for (auto [stage, clamp, red] : {std::tuple{"fragment", "()", 50},
                                     {"vertex", "()", 10},
                                     {"vertex", "(constant float (0.5))", 30}}) {
        rig::Program program(lookup_in(stage, clamp), GetParam(), {floats()});
        program.give("T", bytes, {layout});
        auto results = program.run({{{0.25f, 0.25f}}, {{1.25f, 0.25f}}, {{0.25f, 1.25f}}, {}});
        EXPECT_EQ(results[0][0], red) << stage << clamp;
    }
}

TEST_P(Interface, ALayoutThatDoesNotFitIsRefused)
{
    auto shader = rig::fragment_shader("uniform sampler2D T;", "result = texture(T, P.xy);");
    rig::Program program(shader, GetParam(), {floats()});
    const std::pair<gll_texture_layout, const char *> faults[] = {
        {{2, 2, 1, 1, 1, {{4, 8}}}, "'T': level 0 ends at byte 20, but its buffer has 16"},
        {{2, 2, 1, 1, 2, {{0, 8}, {16}}}, "level 1 ends at byte 20"},
        {{2, 2, 1, 1, 1, {{0, 0xfffffffc}}}, "ends at byte 4294967300"},
        {{2, 2, 1, 1, 1, {{0, 4}}}, "less than a row's 8 bytes"},
        {{1, 1, 1, 1, 1, {{2}}}, "must be multiples of 4"},
        {{2, 2, 1, 1, 17}, "more levels than"},
        {{2, 2, 1, 1, 0}, "must be 1 or more"},
        {{1, 1, 2, 1, 1}, "it has no layers"},
        {{1, 1, 1, 2, 1}, "it is not multisampled"},
        {{1, 40000, 1, 1, 1}, "larger than GLL_MAX_TEXTURE_SIZE"},
    };
    for (auto [layout, message] : faults) {
        program.give("T", std::vector<uint8_t>(16), {layout});
        EXPECT_ERROR(program.run(at_indices({0})), message);
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, Interface, testing::ValuesIn(rig::targets(0)),
                         [](auto each) { return string(each.param.name); });

TEST(States, FaultsAreNamed)
{
    auto shader =
        rig::fragment_shader("uniform sampler2D T[2];", "result = texture(T[int(A.x)], P.xy);");
    auto compile = [&](const std::vector<gll_texture_state> &states) {
        rig::Program(shader, {"interp"}, states);
    };
    const size_t size = sizeof(gll_texture_state);
    EXPECT_ERROR(compile({{size, "T", "rbga8"}}), "unknown format 'rbga8'; did you mean");
    EXPECT_ERROR(compile({{size, "T", "r8ui"}}), "gives float, but the format 'r8ui' holds uint");
    EXPECT_ERROR(compile({{size, "T", nullptr, "rgb"}}), "its swizzle must be four");
    EXPECT_ERROR(compile({floats("T", gll_wrap(7))}), "no such wrap");
    EXPECT_ERROR(compile({{size, "T[0]", "r8"}, {size, "T[1]", "rg8"}}), "need one format");
    EXPECT_ERROR(compile({{0, "T"}}), "gll_texture_state.size is 0");
}

TEST(States, EachOfManyElementsMayHaveOne)
{
    auto shader = rig::fragment_shader("uniform sampler2D T[3000];",
                                       "result = textureLod(T[int(A.x)], P.xy, 0.0);");
    std::vector<string> names(3000);
    std::vector<gll_texture_state> states(names.size());
    for (size_t i = 0; i < names.size(); i++) {
        names[i] = "T[" + std::to_string(i) + "]";
        states[i] = floats(names[i].c_str(), i % 2 ? GLL_WRAP_CLAMP : GLL_WRAP_REPEAT);
    }
    states.push_back(floats("T[0]", GLL_WRAP_CLAMP)); // the first of a name counts
    rig::Program program(shader, {"interp"}, states);
    Counting{10, 20}.give(program, "T");
    EXPECT_EQ(reds(program.run(at_indices({0, 1}, 1.25f))), (std::vector<double>{10, 21}));

    for (int i = 0; i < 3000; i++)
        states[i].sampler.lod_bias = float(i);
    EXPECT_ERROR(rig::Program(shader, {"interp"}, states), "among 64 different samplers");
}

TEST(Packing, LevelsLieEndToEnd)
{
    gll_texture_layout layout = {5, 3, 2, 0, GLL_MAX_TEXTURE_LEVELS};
    EXPECT_EQ(gll_texture_pack(&layout, "rgb8", GLL_DIMENSION_3D, 1), 1u + 90 + 6 + 3);
    EXPECT_EQ(std::tuple(layout.level_count, layout.levels[1].offset, layout.levels[0].layer_pitch),
              std::tuple(3u, 91u, 45u));
    EXPECT_EQ(gll_texture_pack(&layout, "rgb8", GLL_DIMENSION_2D, 0), 2u * (45 + 6 + 3));
    EXPECT_EQ(gll_texture_pack(&layout, "dxt1", GLL_DIMENSION_2D, 0), 0u);
    layout = {32768, 32768};
    EXPECT_EQ(gll_texture_pack(&layout, "rg8", GLL_DIMENSION_2D, 0), 0u);
}

// The text that the pass leaves is read back, and run with plain storage buffers.
TEST(ThePassAlone, LeavesOnlyBuffers)
{
    auto shader = rig::fragment_shader("uniform sampler2D T, idle;", "result = texture(T, P.xy);");
    gll_texture_state state = floats();
    gll_options options = support::options("sample");
    options.textures = &state;
    options.texture_count = 1;
    gll_error error = support::no_error();
    support::check(gll_shader_lower(shader.get(), &options, &error), error);
    string text = support::print(shader);
    EXPECT_EQ(text.find("sampler2D"), string::npos);

    rig::Program program(support::read_shader(text), {"interp"});
    EXPECT_EQ(names_of(program), Names{});
    Counting texture{10};
    program.set("T_Texels.texels", texture.bytes.data(), texture.bytes.size());
    program.set("T_Layout.layouts[0].width", texture.layouts.data(), sizeof(gll_texture_layout));
    EXPECT_EQ(reds(program.run(at_indices({0}, 0.5f))), std::vector<double>{10.5});
}

} // namespace
