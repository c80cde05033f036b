// What a driver sees of geometry and tessellation shaders: reflection, and primitives that share
// vertices. tests/regression/stages has what they compute.
#include <gtest/gtest.h>

#include <map>

#include "glsl-lower/simulator.h"
#include "support/glsl.h"

namespace
{

using Words = std::vector<uint32_t>;

class Program
{
  public:
    Program(gll_stage stage, const std::string &source, const char *target = "interp")
        : is_simulated_(target[0] == 'g')
    {
        support::Shader shader =
            support::read_shader(support::spirv_of("#version 450\n" + source, stage));
        gll_options options = support::options(nullptr, target);
        gll_error error = support::no_error();
        support::check(gll_program_compile(shader.get(), &options, &program_, &error), error);
        gll_program_get_info(program_, &info);
    }
    Program(const Program &) = delete;
    ~Program()
    {
        gll_program_free(program_);
    }

    // -1 if the shader does not state it.
    int64_t layout(const char *name) const
    {
        uint32_t number;
        return gll_program_get_layout(program_, name, &number) ? int64_t{number} : -1;
    }

    gll_slot slot(uint32_t index) const
    {
        gll_slot found = {sizeof found};
        gll_program_get_slot(program_, index, &found);
        return found;
    }

    gll_variable find(gll_slot_kind kind, const std::string &link_name) const
    {
        gll_variable found = {sizeof found};
        for (uint32_t i = 0; gll_program_get_variable(program_, i, &found) == GLL_OK; i++)
            if (slot(found.slot).kind == kind && found.link_name == link_name)
                return found;
        throw std::runtime_error("no variable " + link_name);
    }

    // Runs it on buffers that go by their slots' names, and gives them back.
    std::map<std::string, Words> run(uint32_t invocations, std::map<std::string, Words> named) const
    {
        std::vector<gll_buffer> buffers;
        for (uint32_t i = 0; i < info.slot_count; i++) {
            Words &words = named[slot(i).name];
            buffers.push_back({words.data(), words.size() * sizeof words[0]});
        }
        gll_dispatch dispatch = {sizeof dispatch, buffers.data(), buffers.size(), {}, invocations};
        gll_error error = support::no_error();
        auto launch = is_simulated_ ? gll_simulator_run : gll_program_run;
        support::check(launch(program_, &dispatch, &error), error);
        return named;
    }

    gll_program_info info = {sizeof info};

  private:
    gll_program *program_ = nullptr;
    bool is_simulated_;
};

#ifdef __x86_64__
const char *const TARGETS[] = {"interp", "sse2", "host", "gfx6", "gfx9"};
#else
const char *const TARGETS[] = {"interp", "host", "gfx6", "gfx9"};
#endif
const uint32_t OLD = 0xdeadbeef;

TEST(Stages, PrimitivesShareVerticesAndWhatIsNotEmittedStays)
{
    const char *source = R"(
        layout(lines) in;  layout(line_strip, max_vertices = 2) out;
        in uint a[];  out uint b;
        void main() { for (uint i = 0; i < a[0]; i++) { b = a[1] + i;  EmitVertex(); } })";
    const uint32_t STARTS = GLL_EMITTED_STARTS_STRIP;
    for (const char *target : TARGETS) {
        auto after = Program(GLL_STAGE_GEOMETRY, source, target)
                         .run(3, {{"a", {1, 50, 0}},
                                  {"primitives", {2, 1, 0, 2, 1, 0, 1}},
                                  {"b", Words(7, OLD)},
                                  {"emitted", Words(10, OLD)}});
        EXPECT_EQ(after["b"], (Words{1, 2, OLD, OLD, 50, OLD, OLD})) << target;
        EXPECT_EQ(after["emitted"], (Words{2, STARTS, 0, 0, OLD, OLD, 1, STARTS, OLD, OLD}))
            << target;
    }
}

TEST(Stages, EachPointNamesItsPatch)
{
    const char *source = R"(
        layout(isolines) in;
        in uint a[];  patch in uint p;  out uint b;
        void main() { b = p + a[gl_PatchVerticesIn - 1] + a[-gl_PatchVerticesIn]; })";
    for (const char *target : TARGETS) {
        auto after = Program(GLL_STAGE_TESS_EVALUATION, source, target)
                         .run(4, {{"a", {1, 2, 3}},
                                  {"p", {100, 200}},
                                  {"primitives", {2, 0, 2, 2, 1}},
                                  {"patch_numbers", {1, 0, 0, 1}},
                                  {"b", Words(4)}});
        EXPECT_EQ(after["b"], (Words{202, 103, 103, 202})) << target;
    }
}

TEST(Stages, ReflectsOneVertexOrOnePatch)
{
    Program control(GLL_STAGE_TESS_CONTROL, R"(
        layout(vertices = 4) out;
        in Block { vec3 a; float b[2]; } inputs[];
        layout(location = 3, component = 2) out vec2 pair[][2];
        patch out Patch { int n; };
        void main() {
            pair[gl_InvocationID][1] = inputs[0].a.xy + gl_in[1].gl_Position.xy;
            gl_TessLevelOuter[0] = n = gl_PrimitiveID;
        })");
    EXPECT_EQ(control.info.primitive_invocations, 4u);
    EXPECT_EQ(control.layout("vertices"), 4);
    EXPECT_EQ(control.layout("quads"), -1);

    gll_variable b = control.find(GLL_SLOT_INPUT, "Block.b");
    EXPECT_EQ(std::tuple(b.offset, b.length, b.xfb_offset), std::tuple(12u, 2u, -1));
    gll_variable pair = control.find(GLL_SLOT_OUTPUT, "pair");
    EXPECT_EQ(std::tuple(pair.location, pair.component, pair.length), std::tuple(3, 2u, 2u));
    EXPECT_EQ(control.slot(pair.slot).stride, 16u);

    auto rate = [&](gll_slot_kind kind, const char *name) {
        return control.slot(control.find(kind, name).slot).rate;
    };
    EXPECT_EQ(rate(GLL_SLOT_INPUT, "gl_Position"), GLL_PER_VERTEX);
    EXPECT_EQ(rate(GLL_SLOT_INPUT, "gl_PrimitiveID"), GLL_PER_PRIMITIVE);
    EXPECT_EQ(rate(GLL_SLOT_OUTPUT, "pair"), GLL_PER_VERTEX);
    EXPECT_EQ(rate(GLL_SLOT_OUTPUT, "Patch.n"), GLL_PER_PRIMITIVE);
    EXPECT_EQ(rate(GLL_SLOT_OUTPUT, "gl_TessLevelOuter"), GLL_PER_PRIMITIVE);
    EXPECT_THROW(control.find(GLL_SLOT_INPUT, "gl_InvocationID"), std::runtime_error);
}

// The offsets are those of GLSL 4.60, section 4.4.2.1.
TEST(Stages, ReflectsStreamsAndCaptures)
{
    Program geometry(GLL_STAGE_GEOMETRY, R"(
        layout(points, invocations = 2) in;  layout(points, max_vertices = 7) out;
        struct S { float f; dvec2 d; vec3 v; };
        layout(stream = 1, xfb_buffer = 1, xfb_offset = 8, xfb_stride = 96) out S s[2];
        layout(xfb_buffer = 2) out Block {
            layout(xfb_offset = 4) vec2 kept;  float lost;
        } blocks[2];
        void main() { s[0].f = blocks[0].lost = 1.0;  EmitStreamVertex(1); })");
    EXPECT_EQ(geometry.info.primitive_invocations, 2u);
    EXPECT_EQ(geometry.info.output_vertices, 7u);
    EXPECT_EQ(geometry.layout("output_points"), 0);

    auto capture = [&](const char *name) {
        gll_variable v = geometry.find(GLL_SLOT_OUTPUT, name);
        return std::vector<int64_t>{v.stream, v.xfb_buffer, v.xfb_offset};
    };
    using Numbers = std::vector<int64_t>;
    EXPECT_EQ(capture("s[0].f"), (Numbers{1, 1, 8}));
    EXPECT_EQ(capture("s[0].d"), (Numbers{1, 1, 16}));
    EXPECT_EQ(capture("s[0].v"), (Numbers{1, 1, 32}));
    EXPECT_EQ(capture("s[1].f"), (Numbers{1, 1, 48}));
    EXPECT_EQ(geometry.find(GLL_SLOT_OUTPUT, "s[1].v").xfb_stride, 96u);
    EXPECT_EQ(capture("Block[0].kept"), (Numbers{0, 2, 4}));
    EXPECT_EQ(capture("Block[0].lost"), (Numbers{0, 2, -1}));
    EXPECT_EQ(capture("Block[1].kept"), (Numbers{0, 3, 4}));
}

} // namespace
