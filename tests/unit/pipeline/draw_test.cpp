// What a .shader_test file cannot ask of the pipeline, or cannot see: vertex formats, divisors,
// draws of many batches, streams, full buffers and the painter's shortcuts.
#include "glsl-lower/adapters.h"
#include "support/support.h"

#include <gtest/gtest.h>

extern "C" {
#include "pipeline/draw.h"
}

namespace
{

const char *const NUMBERS = "layout(xfb_offset = 0) out int n; void main() { n = gl_VertexID; }";

class Draw : public testing::Test
{
  protected:
    stage stages[PIPELINE_STAGES] = {};
    draw_state state = {};
    feedback captured = {};

    ~Draw() override
    {
        for (stage &s : stages)
            stage_close(&s);
    }

    void compile(unsigned index, gll_stage kind, const std::string &body,
                 const gll_tile_state *tiles = nullptr)
    {
        std::string text = "#version 450\n" + body;
        gll_glsl_source source = {text.data(), text.size(), nullptr};
        gll_glsl_input input = {};
        input.size = sizeof input;
        input.sources = &source;
        input.source_count = 1;
        input.stage = kind;
        gll_options options = support::options(nullptr, "interp");
        gll_error error = support::no_error();
        gll_shader *shader;
        support::check(gll_glsl_read(&input, &options, &shader, &error), error);
        support::Shader owner(shader, gll_shader_free);
        stage_code code = {};
        options.tiles = tiles;
        support::check(gll_program_compile(shader, &options, &code.program, &error), error);
        stage_close(&stages[index]);
        stage_open(&stages[index], code);
    }

    // Returns what buffer 0 has captured, of the `room` values that it has room for.
    template <typename T = int>
    std::vector<T> draw(pipeline_primitive kind, uint32_t count, size_t room = 1 << 16,
                        const std::vector<vertex_array> &arrays = {}, uint32_t instances = 1)
    {
        std::vector<T> values(room);
        captured.buffers[0] = {values.data(), room * sizeof(T)};
        captured.filled[0] = 0;
        state.feedback = &captured;
        stage *const all[] = {&stages[0], &stages[1], &stages[2], &stages[3], &stages[4]};
        const gll_variable *unmatched;
        std::unique_ptr<pipeline, void (*)(pipeline *)> p(pipeline_link(all, &unmatched),
                                                          pipeline_free);
        draw_call call = {kind, 0, count, instances, arrays.data(), arrays.size()};
        gll_error error = support::no_error();
        support::check(pipeline_draw(p.get(), &state, &call, &error), error);
        values.resize(captured.filled[0] / sizeof(T));
        return values;
    }

    template <typename T>
    vertex_array array(const char *name, gll_scalar scalar, const std::vector<T> &data,
                       bool is_normalised = false)
    {
        return {stage_find(stages, STAGE_INPUTS, name),
                0,
                data.data(),
                0,
                scalar,
                uint32_t(data.size()),
                is_normalised,
                0};
    }
};

using Ints = std::vector<int>;
using Floats = std::vector<float>;

TEST_F(Draw, ConvertsAttributesAndFillsInTheRest)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX,
            "in vec4 a; layout(xfb_offset = 0) out vec4 b; void main() { b = a; }");
    auto fetch = [&](vertex_array from) { return draw<float>(PIPELINE_POINTS, 1, 4, {from}); };
    EXPECT_EQ(fetch(array<int8_t>("a", GLL_INT8, {-128, -127, 127, 0}, true)),
              (Floats{-1, -1, 1, 0}));
    EXPECT_EQ(fetch(array<int8_t>("a", GLL_INT8, {-128})), (Floats{-128, 0, 0, 1}));
    EXPECT_EQ(fetch(array<uint16_t>("a", GLL_UINT16, {65535, 13107}, true)),
              (Floats{1, 0.2f, 0, 1}));
    EXPECT_EQ(fetch(array<uint32_t>("a", GLL_UINT, {0xffffffff})), (Floats{0x1p32f, 0, 0, 1}));
    EXPECT_EQ(fetch(array<uint16_t>("a", GLL_FLOAT16, {0xc100, 1})),
              (Floats{-2.5, 0x1p-24f, 0, 1}));
    EXPECT_EQ(fetch(array<double>("a", GLL_DOUBLE, {0.1, 2, 3})), (Floats{0.1f, 2, 3, 1}));
    EXPECT_EQ(fetch(array<float>("absent", GLL_FLOAT, {5})), (Floats{0, 0, 0, 1}));
}

TEST_F(Draw, StepsAnArrayByItsDivisor)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX,
            "in int a; layout(xfb_offset = 0) out int b; void main() { b = a + gl_InstanceID; }");
    const int16_t data[] = {-10, 20};
    vertex_array stepped = {
        stage_find(stages, STAGE_INPUTS, "a"), 0, data, 2, GLL_INT16, 1, false, 2};
    EXPECT_EQ(draw(PIPELINE_POINTS, 2, 6, {stepped}, 3), (Ints{-10, -10, -9, -9, 22, 22}));
}

TEST_F(Draw, ComesBackToTheFirstVertexInEveryBatch)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX, NUMBERS);
    for (int count : {3, 257, 258, 259, 1000}) {
        Ints fan, loop, strip;
        for (int i = 0; i < count; i++) {
            loop.insert(loop.end(), {i, (i + 1) % count});
            if (i + 2 < count) {
                fan.insert(fan.end(), {0, i + 1, i + 2});
                strip.insert(strip.end(), {i + i % 2, i + 1 - i % 2, i + 2});
            }
        }
        EXPECT_EQ(draw(PIPELINE_TRIANGLE_FAN, uint32_t(count)), fan);
        EXPECT_EQ(draw(PIPELINE_LINE_LOOP, uint32_t(count)), loop);
        EXPECT_EQ(draw(PIPELINE_TRIANGLE_STRIP, uint32_t(count)), strip);
    }
}

// Table 10.1 of OpenGL 4.6, less 1.
TEST_F(Draw, GivesAStripItsAdjacentVertices)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX, NUMBERS);
    EXPECT_EQ(draw(PIPELINE_TRIANGLE_STRIP_ADJACENCY, 9), (Ints{0, 2, 4, 4, 2, 6}));
    EXPECT_EQ(draw(PIPELINE_LINE_STRIP_ADJACENCY, 5), (Ints{1, 2, 2, 3}));
    compile(PIPELINE_GEOMETRY, GLL_STAGE_GEOMETRY, R"(
        layout(triangles_adjacency) in; layout(points, max_vertices = 6) out;
        in int n[]; layout(xfb_offset = 0) out int m;
        void main() { for (int i = 0; i < 6; i++) { m = n[i]; EmitVertex(); } })");
    EXPECT_EQ(draw(PIPELINE_TRIANGLE_STRIP_ADJACENCY, 6), (Ints{0, 1, 2, 5, 4, 3}));
    EXPECT_EQ(draw(PIPELINE_TRIANGLE_STRIP_ADJACENCY, 10),
              (Ints{0, 1, 2, 6, 4, 3, 4, 0, 2, 5, 6, 8, 4, 2, 6, 9, 8, 7}));
    EXPECT_THROW(draw(PIPELINE_TRIANGLES, 6), std::exception);
    EXPECT_THROW(draw(PIPELINE_PATCHES, 6), std::exception);
}

TEST_F(Draw, CapturesOnlyWholePrimitives)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX, NUMBERS);
    EXPECT_EQ(draw(PIPELINE_TRIANGLES, 10, 8), (Ints{0, 1, 2, 3, 4, 5}));
    EXPECT_EQ(captured.generated[0], 3u);
    EXPECT_EQ(captured.written[0], 2u);
}

TEST_F(Draw, KeepsStreamsApartAndInOrder)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX, "void main() {}");
    compile(PIPELINE_GEOMETRY, GLL_STAGE_GEOMETRY, R"(
        layout(points, invocations = 2) in; layout(points, max_vertices = 200) out;
        layout(stream = 2, xfb_buffer = 0, xfb_offset = 0) out int m;
        void main() {
            m = 2 * gl_PrimitiveIDIn + gl_InvocationID;
            EmitStreamVertex(2); EmitStreamVertex(0); EmitStreamVertex(0);
        })");
    Ints expected;
    while (expected.size() < 600)
        expected.push_back(int(expected.size()));
    EXPECT_EQ(draw(PIPELINE_POINTS, 300), expected);
    EXPECT_EQ(captured.generated[0], 1200u);
    EXPECT_EQ(captured.written[0], 0u);
    EXPECT_EQ(captured.written[2], 600u);
}

TEST_F(Draw, NumbersPatchesAcrossBatchesAndPastDiscardedOnes)
{
    compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX, "out int n; void main() { n = gl_VertexID; }");
    compile(PIPELINE_CONTROL, GLL_STAGE_TESS_CONTROL, R"(
        layout(vertices = 2) out; in int n[]; out int m[]; patch out int id;
        void main() {
            m[gl_InvocationID] = n[2 * gl_InvocationID];
            id = gl_PrimitiveID;
            gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_PrimitiveID % 2;
        })");
    compile(PIPELINE_EVALUATION, GLL_STAGE_TESS_EVALUATION, R"(
        layout(isolines) in; in int m[]; patch in int id; layout(xfb_offset = 0) out ivec2 r;
        void main() { r = ivec2(m[int(gl_TessCoord.x)], id + gl_PrimitiveID); })");
    state.patch_vertices = 3;
    Ints expected;
    for (int id = 1; id < 600; id += 2)
        expected.insert(expected.end(), {3 * id, 2 * id, 3 * id + 2, 2 * id});
    EXPECT_EQ(draw(PIPELINE_PATCHES, 1801), expected);
}

// Three triangles, each on a layer of its own, of two targets.
class Paint : public Draw
{
  protected:
    static constexpr size_t WIDTH = 67, HEIGHT = 9, PIXELS = WIDTH * HEIGHT, LAYERS = 3;
    using Picture = std::pair<Floats, std::vector<uint8_t>>;

    Picture paint(const std::string &body)
    {
        compile(PIPELINE_VERTEX, GLL_STAGE_VERTEX, R"(
            #extension GL_ARB_shader_viewport_layer_array : require
            void main() {
                gl_Position = vec4(1.2 * cos(2.0 * gl_VertexID), 1.2 * sin(2.0 * gl_VertexID), 0, 1);
                gl_Layer = gl_VertexID / 3;
            })");
        gll_tile_state tiles = {};
        tiles.size = sizeof tiles;
        tiles.colours[0] = "rgba32f";
        tiles.colours[2] = "r8ui";
        compile(PIPELINE_FRAGMENT, GLL_STAGE_FRAGMENT,
                "layout(location = 0) out vec4 a; layout(location = 2) out uint b; void main() {" +
                    body + "}",
                &tiles);
        Picture picture = {Floats(4 * PIXELS * LAYERS), std::vector<uint8_t>(PIXELS * LAYERS)};
        state.target = {WIDTH, HEIGHT, LAYERS, {}, {}};
        state.target.colours[0] = {picture.first.data(), picture.first.size() * sizeof(float)};
        state.target.colours[2] = {picture.second.data(), picture.second.size()};
        draw(PIPELINE_TRIANGLES, 3 * LAYERS);
        return picture;
    }
};

TEST_F(Paint, FillsAnEvenTriangleAsTilesWould)
{
    std::string even =
        "if (gl_Layer == 1) discard; a = vec4(-1, 2.5, 3, gl_Layer); b = 7 + gl_PrimitiveID;";
    Picture filled = paint(even);
    EXPECT_EQ(filled, paint(even + "if (gl_FragCoord.x < 0) discard;"));
    for (size_t layer = 0; layer < LAYERS; layer++)
        EXPECT_EQ(filled.second[layer * PIXELS + PIXELS / 2], layer == 1 ? 0 : 7 + layer);
}

TEST_F(Paint, ShadesTheWantedPixelsAsIfAllWere)
{
    std::string body = "a = gl_FragCoord; b = 1 + uint(fwidth(float(gl_HelperInvocation)));";
    Picture all = paint(body);
    std::vector<uint8_t> wanted(PIXELS);
    for (size_t i = 0; i < PIXELS; i += 11)
        wanted[i] = 1;
    state.wanted = wanted.data();
    Picture some = paint(body);
    EXPECT_NE(some, all);
    for (size_t i = 0; i < PIXELS * LAYERS; i++)
        EXPECT_TRUE(!wanted[i % PIXELS] || some.second[i] == all.second[i]) << i;
}

} // namespace
