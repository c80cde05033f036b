// The example's GPU, beside the interpreter.
#include <random>

#include <gtest/gtest.h>

#include "../../../examples/gpu/gpu.h"
#include "bindings.h"
#include "support/glsl.h"

using namespace support;

namespace
{

constexpr uint32_t GROUPS = 2;

std::vector<Words> fresh_buffers()
{
    std::mt19937 random(1);
    Words input(8192);
    std::generate(input.begin(), input.end(), std::ref(random));
    return {input, Words(GROUPS * GPU_GROUP_SIZE)};
}

Words run_on_gpu(const Shader &shader)
{
    gll_error error = no_error();
    gpu_program program;
    std::vector<Words> words = fresh_buffers();
    gll_buffer buffers[GPU_BUFFERS] = {{words[0].data(), 4 * words[0].size()},
                                       {words[1].data(), 4 * words[1].size()}};
    EXPECT_TRUE(gpu_compile(shader.get(), &program, &error) && gpu_run(&program, buffers, GROUPS))
        << error.message;
    free(program.code);
    return words[1];
}

// A kernel says in its first lines if it is not exact.
void expect_interpreters_results(const std::string &bytes, const std::string &source)
{
    Shader shader = read_shader(bytes);
    Words expected = interpret(shader, fresh_buffers(), GROUPS)[1], found = run_on_gpu(shader);
    ASSERT_NE(expected, Words(expected.size()));
    int tolerance = source.find("check: each output byte within 1") != std::string::npos;
    for (size_t i = 0; i < 4 * expected.size(); i++) {
        auto byte = [&](const Words &words) { return int(words[i / 4] >> i % 4 * 8 & 255); };
        ASSERT_NEAR(byte(found), byte(expected), tolerance) << "invocation " << i / 4;
    }
}

TEST(Gpu, RunsTheKernels)
{
    for (const std::string suffix : {".comp", ".ir"}) {
        std::vector<std::string> paths = list_files(source_path("tests/data/kernels"), suffix);
        EXPECT_FALSE(paths.empty());
        for (const std::string &path : paths) {
            SCOPED_TRACE(path);
            std::string source = read_file(path);
            expect_interpreters_results(suffix == ".ir" ? source : spirv_of(source), source);
        }
    }
}

const std::string HEAD = R"(#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(std430, binding = 0) buffer In { uint src[]; };
layout(std430, binding = 1) buffer Out { uint dst[]; };
)";

TEST(Gpu, RunsWhatItHasNoInstructionsFor)
{
    std::string source = HEAD + R"(layout(local_size_x = 64) in;
        struct Pair { ivec2 v; uint n[2]; };
        uint search(uint x) {
            for (uint k = 0; k < 9; k++) {
                if (k == (x & 7)) continue;
                if (x % (k + 2) == 0) return k;
                if (bitCount(x >> k) < 10) break;
            }
            return 77;
        }
        void main() {
            uint i = gl_GlobalInvocationID.x, x = src[i];
            mat2 m = mat2(x & 15, 2, -3, x >> 28);
            m[x & 1][x >> 1 & 1] = 5.0;
            Pair p = Pair(ivec2(m * m * vec2(1, -2)), uint[](1, 1)), q = p;
            q.n[x >> 2 & 1] = x >> 3 & 1;
            p.v = p.v.yx;
            uint narrow = uint(int8_t(x) * int16_t(-7)) + uint(float16_t(x & 4095) + 1.5hf);
            dst[i] = search(x) + narrow + p.v.x * 3 + p.v.y + uint(q.n == p.n) * 1000;
        })";
    expect_interpreters_results(spirv_of(source), source);
}

TEST(Gpu, NamesWhatItCannotTake)
{
    const std::pair<std::string, std::string> cases[] = {
        {"layout(local_size_x = 8) in; void main() {}", "this size of work group"},
        {"layout(local_size_x = 64) in; void main() { atomicMin(dst[0], 1); }",
         "__intrinsic_atomic_min"},
    };
    for (const auto &[source, what] : cases) {
        gll_error error = no_error();
        gpu_program program;
        EXPECT_FALSE(gpu_compile(read_shader(spirv_of(HEAD + source)).get(), &program, &error));
        EXPECT_EQ(error.message, "the GPU cannot take " + what);
        free(program.code);
    }
}

} // namespace
