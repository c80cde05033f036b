// Buffers that overlap, or that the host changes while a shader runs, on every target.
#include "glsl-lower/program.h"
#include "glsl-lower/simulator.h"
#include "support/glsl.h"

#include <gtest/gtest.h>

#include <chrono>
#include <sys/mman.h>
#include <thread>

using namespace support;

namespace
{

using Words = std::vector<uint32_t>;

const std::string TWO_BUFFERS = "layout(std430, binding = 0) buffer A { uint a[]; };"
                                "layout(std430, binding = 1) readonly buffer B { uint b[]; };";

std::string kernel(const std::string &globals, const std::string &body, int group_size = 1)
{
    return "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
           "layout(local_size_x = " +
           std::to_string(group_size) + ") in;\n" + globals + "\nvoid main() { " + body + " }\n";
}

std::string specimen(const std::string &name)
{
    return read_file(source_path("tests/regression/memory/" + name));
}

class Memory : public testing::TestWithParam<const char *>
{
  protected:
    void SetUp() override
    {
#ifndef __x86_64__
        if (GetParam() == std::string("sse2"))
            GTEST_SKIP() << "needs an x86-64 processor";
#endif
    }

    // Gives every slot the same buffer.
    gll_status run_on(const std::string &module, gll_buffer buffer, uint32_t loop_budget = 0)
    {
        gll_options wanted = options(nullptr, GetParam());
        gll_program *made = nullptr;
        check(gll_program_compile(read_shader(module).get(), &wanted, &made, &error), error);
        std::unique_ptr<gll_program, void (*)(gll_program *)> program(made, gll_program_free);

        std::vector<gll_buffer> buffers(8, buffer);
        gll_dispatch dispatch = {sizeof dispatch, buffers.data(), buffers.size()};
        dispatch.loop_budget = loop_budget;
        return (GetParam()[0] == 'g' ? gll_simulator_run : gll_program_run)(made, &dispatch,
                                                                            &error);
    }

    Words after(const std::string &glsl, Words words)
    {
        check(run_on(spirv_of(glsl), {words.data(), 4 * words.size()}), error);
        return words;
    }

    void expect_to_see_the_host(const std::string &glsl)
    {
        uint32_t words[2] = {};
        std::string module = spirv_of(glsl);
        std::thread host([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            __atomic_store_n(&words[0], 1, __ATOMIC_RELEASE);
        });
        EXPECT_EQ(run_on(module, {words, sizeof words}, UINT32_MAX), GLL_OK) << glsl;
        host.join();
    }

    gll_error error = no_error();
};

TEST_P(Memory, ALoadSeesAStoreThroughAnotherBuffer)
{
    EXPECT_EQ(after(specimen("overlap.comp"), {10, 0}), (Words{11, 11}));
}

TEST_P(Memory, AliasedBuffersMayOverlap)
{
    Finished assembled =
        run({"spirv-as", "--target-env", "vulkan1.0", "-o", "-", "-"}, specimen("aliased.spvasm"));
    if (assembled.status == 127)
        GTEST_SKIP() << "needs spirv-as";
    Words words = {10, 0};
    check(run_on(assembled.out, {words.data(), 8}), error);
    EXPECT_EQ(words, (Words{11, 11}));
}

TEST_P(Memory, ALoadSeesTheStoreOfAnEarlierIteration)
{
    EXPECT_EQ(
        after(kernel(TWO_BUFFERS, "for (uint n = b[1]; n > 0; n--) a[0] = 2 * b[0];"), {1, 5}),
        (Words{32, 5}));
    EXPECT_EQ(after(kernel(TWO_BUFFERS + "void put(out uint to, uint x) { to = x; }"
                                         "void twice(uint x) { put(a[0], 2 * x); }",
                           "for (uint n = b[1]; n > 0; n--) twice(b[0]);"),
                    {1, 5}),
              (Words{32, 5}));
    EXPECT_EQ(after(kernel(TWO_BUFFERS, "while (b[0] < 9) atomicAdd(a[0], 2);"), {0}), Words{10});
}

TEST_P(Memory, ALoadDoesNotSinkPastAStore)
{
    const char *body = "uint x = b[0], n = b[2]; a[0] = 7;"
                       "if (n == 1) for (uint i = 0; i < n; i++) a[1] += x;";
    EXPECT_EQ(after(kernel(TWO_BUFFERS, body), {10, 0, 1}), (Words{7, 10, 1}));
}

TEST_P(Memory, AHalfIsNotLoadedLateIntoItsPair)
{
    const char *globals = "layout(std430, binding = 0) buffer A { uint a[]; };"
                          "layout(std430, binding = 1) readonly buffer B { uint16_t b[]; };";
    const char *body = "uint i = gl_LocalInvocationID.x; uint16_t high = b[4 * i]; a[2 * i] = 7;"
                       "a[2 * i + 1] = pack32(u16vec2(uint16_t(a[2 * i + 1]), high));";
    EXPECT_EQ(after(kernel(globals, body, 2), {1, 2, 3, 4}), (Words{7, 0x10002, 7, 0x30004}));
}

TEST_P(Memory, ALoadSeesTheGroupsStoresAfterABarrier)
{
    Words words(128), expected(128);
    for (uint32_t i = 0; i < 128; i++) {
        words[i] = i;
        expected[i] = i + 2;
    }
    const char *body = "uint i = gl_LocalInvocationID.x;"
                       "uint x = b[127 - i]; barrier(); a[i] = x + 1; barrier();"
                       "x = b[127 - i]; barrier(); a[i] = x + 1;";
    EXPECT_EQ(after(kernel(TWO_BUFFERS, body, 128), words), expected);
}

TEST_P(Memory, UniformBlocksAndImagesMayOverlapToo)
{
    const std::string written = "layout(std430, binding = 0) buffer A { uint a[]; };";
    EXPECT_EQ(after(kernel(written + "layout(binding = 1) uniform U { uint u; };",
                           "a[0] = u + 1; a[1] = u;"),
                    {10, 0}),
              (Words{11, 11}));
    // The first three words are also the image's size.
    EXPECT_EQ(after(kernel(written + "layout(binding = 1, r32ui) readonly uniform uimage1D image;",
                           "a[3] = imageLoad(image, 3).x + 1; a[4] = imageLoad(image, 3).x;"),
                    {5, 1, 1, 10, 0}),
              (Words{5, 1, 1, 11, 11}));
}

TEST_P(Memory, LooseUniformsKeepTheirValuesAtLaunch)
{
    EXPECT_EQ(after(kernel("layout(std430, binding = 0) buffer A { uint a[]; }; uniform uint u;",
                           "a[0] = u + 1; a[1] = u;"),
                    {10, 0}),
              (Words{11, 10}));
}

TEST_P(Memory, AShaderThatWaitsSeesTheHost)
{
    for (const char *name : {"volatile-flag.comp", "coherent-flag.comp", "atomic-flag.comp"})
        expect_to_see_the_host(specimen(name));
    expect_to_see_the_host(kernel("layout(std430, binding = 0) readonly buffer F {"
                                  "    volatile uint flag; uint other; };"
                                  "bool is_raised() { return flag != 0; }",
                                  "while (!is_raised()) {}"));
}

TEST_P(Memory, AnAtomicLoadDoesNotWrite)
{
    void *page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *static_cast<uint32_t *>(page) = 1;
    mprotect(page, 4096, PROT_READ);
    EXPECT_EQ(run_on(spirv_of(specimen("atomic-flag.comp")), {page, 4096}), GLL_OK);
    munmap(page, 4096);
}

TEST_P(Memory, ABufferPastTheLimitIsRefused)
{
    Words words = {10, 0};
    std::string module = spirv_of(specimen("overlap.comp"));
    for (size_t size : {size_t{1} << 31, size_t{5} << 30}) {
        EXPECT_EQ(run_on(module, {words.data(), size}), GLL_ERROR_LIMIT);
        EXPECT_NE(std::string(error.message).find("2147483647"), std::string::npos);
    }
    EXPECT_EQ(words, (Words{10, 0}));
}

INSTANTIATE_TEST_SUITE_P(Targets, Memory,
                         testing::Values("interp", "sse2", "host", "gfx6", "gfx8", "gfx9"),
                         [](const auto &info) { return std::string(info.param); });

} // namespace
