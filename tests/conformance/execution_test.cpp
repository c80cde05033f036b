// What every target must do alike: control flow, memory, barriers, atomics, images and bounds.
// Expected values come from plain C++. Each buffer ends at a page that may not be touched.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <thread>

#include "glsl-lower/simulator.h"
#include "support/glsl.h"

namespace
{

using Words = std::vector<uint32_t>;

// Memory with a forbidden page on each side, and flush with one of them.
class Guarded
{
  public:
    Guarded(const void *bytes, size_t size, bool at_end)
        : page_(sysconf(_SC_PAGESIZE)), inner_((size + page_ - 1) / page_ * page_)
    {
        mapping_ = static_cast<char *>(
            mmap(nullptr, inner_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        mprotect(mapping_ + page_, inner_, PROT_READ | PROT_WRITE);
        buffer = {mapping_ + page_ + (at_end ? inner_ - size : 0), size};
        std::copy_n(static_cast<const char *>(bytes), size, static_cast<char *>(buffer.data));
    }
    Guarded(const Guarded &) = delete;
    ~Guarded()
    {
        munmap(mapping_, inner_ + 2 * page_);
    }
    gll_buffer buffer;

  private:
    size_t page_;
    size_t inner_;
    char *mapping_;
};

class Execution : public testing::TestWithParam<std::string>
{
  protected:
    void SetUp() override
    {
        load(support::read_file(support::source_path("tests/data/kernels/hamming.ir")));
        if (run(1) == GLL_ERROR_UNSUPPORTED)
            GTEST_SKIP() << error.message;
    }

    void TearDown() override
    {
        gll_program_free(program_);
    }

    void load(const std::string &bytes)
    {
        gll_options options = support::options(nullptr, GetParam().c_str());
        gll_program_free(program_);
        program_ = nullptr;
        support::check(
            gll_program_compile(support::read_shader(bytes).get(), &options, &program_, &error),
            error);
        gll_program_info info = {sizeof info};
        gll_program_get_info(program_, &info);
        slots_.assign(info.slot_count, gll_slot{sizeof(gll_slot)});
        memory_.clear();
        for (uint32_t i = 0; i < info.slot_count; i++)
            gll_program_get_slot(program_, i, &slots_[i]);
    }

    // A compute shader has the buffers In and Out, and `id` for its global x.
    void compile(const std::string &body, gll_stage stage = GLL_STAGE_COMPUTE)
    {
        std::string text = "#version 450\n";
        if (stage == GLL_STAGE_COMPUTE)
            text += "layout(std430, binding = 0) buffer In { uint src[]; };\n"
                    "layout(std430, binding = 1) buffer Out { uint dst[]; };\n"
                    "#define id gl_GlobalInvocationID.x\n";
        text += body;
        load(support::spirv_of(text, stage));
    }

    template <typename T = uint32_t>
    void bind(const std::string &slot, const std::vector<T> &items, bool at_end = true)
    {
        memory_[slot] = std::make_unique<Guarded>(items.data(), items.size() * sizeof(T), at_end);
    }

    template <typename T = uint32_t> std::vector<T> read(const std::string &slot)
    {
        gll_buffer buffer = memory_.at(slot)->buffer;
        const T *items = static_cast<const T *>(buffer.data);
        return std::vector<T>(items, items + buffer.size / sizeof(T));
    }

    gll_status run(gll_dispatch dispatch, gll_error *report)
    {
        std::vector<gll_buffer> buffers;
        for (const gll_slot &slot : slots_)
            buffers.push_back(memory_.count(slot.name) ? memory_.at(slot.name)->buffer
                                                       : gll_buffer{});
        dispatch.size = sizeof dispatch;
        dispatch.buffers = buffers.data();
        dispatch.buffer_count = buffers.size();
        bool simulated = GetParam().rfind("gfx", 0) == 0;
        return (simulated ? gll_simulator_run : gll_program_run)(program_, &dispatch, report);
    }

    gll_status run(uint32_t invocations, uint32_t loop_budget = 0)
    {
        gll_dispatch dispatch = {};
        dispatch.invocations = invocations;
        dispatch.loop_budget = loop_budget;
        return run(dispatch, &error);
    }

    // Runs `count` invocations, each of which must leave expected(id) in dst[id].
    void expect_each(uint32_t count, const std::function<uint32_t(uint32_t)> &expected)
    {
        Words wanted(count);
        for (uint32_t id = 0; id < count; id++)
            wanted[id] = expected(id);
        bind("Out", Words(count));
        support::check(run(count), error);
        EXPECT_EQ(read("Out"), wanted);
    }

    gll_error error = support::no_error();

  private:
    gll_program *program_ = nullptr;
    std::vector<gll_slot> slots_;
    std::map<std::string, std::unique_ptr<Guarded>> memory_;
};

// The same text is compiled as C++ and as GLSL.
#define IN_BOTH_LANGUAGES(name, ...)                                                               \
    __VA_ARGS__                                                                                    \
    const char name[] = #__VA_ARGS__;

// clang-format off
IN_BOTH_LANGUAGES(wandering,
    uint wander(uint seed)
    {
        uint sum = 0u;
        for (uint i = 0u; i < seed % 7u + 1u; i++) {
            if ((seed + i) % 3u == 0u)
                continue;
            for (uint j = 0u; j < 9u; j++) {
                if (j > seed % 5u + i)
                    break;
                switch ((seed + j) % 4u) {
                case 0u: sum += 3u;
                case 1u: sum ^= j; break;
                case 2u: continue;
                default: if (sum > 150u) return sum + 1000u;
                }
                sum = sum * 2u + i;
            }
        }
        return sum;
    })
// clang-format on

TEST_P(Execution, LanesTakeTheirOwnWays)
{
    compile(std::string("layout(local_size_x = 64) in;") + wandering +
            "void main() { dst[id] = wander(id) + wander(id * 31u); }");
    expect_each(203, [](uint32_t id) { return wander(id) + wander(id * 31); });
}

TEST_P(Execution, ArgumentsAreCopiedInAndOut)
{
    compile(R"(layout(local_size_x = 8) in;
        struct Pair { uint first; uvec2 rest[2]; };
        Pair change(inout uint a, out uint b, uint c) {
            a += c; c = 0u; b = a * 2u;
            return Pair(a, uvec2[](uvec2(1, 2), uvec2(3, b)));
        }
        void main() {
            uint items[4] = uint[](10u, 20u, 30u, 40u), doubled, step = id;
            Pair pair = change(items[id % 4u], doubled, step);
            dst[id] = items[id % 4u] + doubled + step + pair.rest[id % 2u].y;
        })");
    expect_each(13, [](uint32_t id) {
        uint32_t item = 10 * (id % 4 + 1) + id;
        return 3 * item + id + (id % 2 ? 2 * item : 2);
    });
}

TEST_P(Execution, IndicesOutsideReadZeroAndWriteNothing)
{
    compile(R"(layout(local_size_x = 16) in;
        void main() {
            int i = int(src[id]);
            uint items[3] = uint[](1u, 2u, 3u);
            items[i] += 100u;
            dst[id] = items[0] + items[1] + items[2] + items[i] + src[i];
            if (uint(i) > 20u)
                dst[i] = 7u;
        })");
    Words indices = {0, 1, 2, 3, ~0u, 1u << 30, 1u << 31, (1u << 30) + 1, 0x7fffffff, 1024};
    for (bool at_end : {false, true}) {
        bind("In", indices, at_end);
        expect_each(indices.size(), [&](uint32_t id) {
            return id < 3 ? 207 + 2 * id : id == 3 ? 9 : 6;
        });
    }
}

TEST_P(Execution, OddCountsAndShortBuffersTouchNothingOutside)
{
    compile(R"(layout(local_size_x = 64) in;
        void main() {
            dst[id] = 1u + src[4u * id] + src[4u * id + 1u] + src[4u * id + 2u] + src[4u * id + 3u];
        })");
    for (uint32_t count : {1, 7, 64, 67}) {
        for (uint32_t words : {0u, 1u, 4 * count - 1, 4 * count}) {
            for (uint32_t results : {0u, count - 1, count, count + 9}) {
                Words input(words), wanted(results);
                std::iota(input.begin(), input.end(), 5);
                std::fill_n(wanted.begin(), std::min(count, results), 1);
                for (uint32_t i = 0; i < words && i / 4 < results; i++)
                    wanted[i / 4] += input[i];
                bind("In", input);
                bind("Out", Words(results));
                support::check(run(count), error);
                EXPECT_EQ(read("Out"), wanted) << count << " invocations, " << words << " words";
            }
        }
    }
}

TEST_P(Execution, BlocksKeepTheirDeclaredLayout)
{
    compile(R"(layout(local_size_x = 4) in;
        layout(std140, binding = 2) uniform Block { float pad; layout(row_major) mat2x3 m; uint list[3]; };
        void main() { dst[id] = uint(m[id % 2u][id % 3u]) + list[id % 3u] + uint(src.length()); })");
    bind<float>("Block", {0,  0, 0, 0,         10, 20, 0, 0,         11, 21, 0, 0,        12,
                          22, 0, 0, 0x1p-149f, 0,  0,  0, 0x2p-149f, 0,  0,  0, 0x3p-149f});
    bind("In", Words(100));
    expect_each(6, [](uint32_t id) { return 10 * (id % 2 + 1) + id % 3 + (id % 3 + 1) + 100; });
}

TEST_P(Execution, AGroupSharesMemoryAcrossBarriers)
{
    compile(R"(layout(local_size_x = 20, local_size_y = 5) in;
        shared uint sums[100];
        void main() {
            uint i = gl_LocalInvocationIndex;
            sums[i] = i + gl_WorkGroupID.y;
            for (uint step = 1u; step < 100u; step *= 2u) {
                barrier();
                uint before = i >= step ? sums[i - step] : 0u;
                barrier();
                sums[i] += before;
            }
            dst[(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 100u + i] = sums[i];
        })");
    Words wanted(600);
    for (uint32_t n = 0; n < wanted.size(); n++)
        wanted[n] = (n % 100 + 1) * (n % 100) / 2 + (n % 100 + 1) * (n / 200);
    bind("Out", Words(wanted.size()));
    gll_dispatch dispatch = {0, nullptr, 0, {2, 3, 1}};
    support::check(run(dispatch, &error), error);
    EXPECT_EQ(read("Out"), wanted);
}

TEST_P(Execution, AtomicsHoldAcrossThreads)
{
    compile(R"(layout(local_size_x = 64) in;
        layout(binding = 0, offset = 4) uniform atomic_uint tickets;
        layout(std430, binding = 2) buffer Extremes { int least; uint most; uint sum; uint claimed; };
        void main() {
            dst[atomicCounterIncrement(tickets)] += 1u;
            atomicMin(least, 100 - int(id));
            atomicMax(most, id << 18);
            atomicAdd(sum, atomicCompSwap(claimed, 0u, 1u) == 0u ? 5u : 1u);
        })");
    const uint32_t count = 1 << 14;
    bind("tickets", Words(2));
    bind("Extremes", Words(4));
    bind("Out", Words(count));
    auto run_half = [&](uint64_t half) {
        gll_dispatch dispatch = {0, nullptr, 0, {}, count, half * count / 128, count / 128};
        EXPECT_EQ(run(dispatch, nullptr), GLL_OK);
    };
    std::thread other(run_half, 1);
    run_half(0);
    other.join();
    EXPECT_EQ(read("tickets"), (Words{0, count}));
    EXPECT_EQ(read("Extremes"), (Words{101 - count, (count - 1) << 18, count + 4, 1}));
    EXPECT_EQ(read("Out"), Words(count, 1));
}

TEST_P(Execution, TexelsAreStoredInTheirFormats)
{
    const struct {
        const char *format, *prefix, *colour, *read_back;
        std::vector<uint8_t> bytes;
    } cases[] = {
        {"rgba8", "", "2, 0.2, -1, 1", "1, 0.2, 0, 1", {255, 51, 0, 255}},
        {"rg8_snorm", "", "-3, 1, 0, 0", "-1, 1, 0, 1", {0x81, 0x7f}},
        {"r8i", "i", "-200, 0, 0, 0", "-128, 0, 0, 1", {0x80}},
        {"rg16f", "", "-2, 0.5, 9, 9", "-2, 0.5, 0, 1", {0, 0xc0, 0, 0x38}},
        {"rgba16ui", "u", "1, 70000, 3, 4", "1, 65535, 3, 4", {1, 0, 255, 255, 3, 0, 4, 0}},
        {"rg32f", "", "1, -2, 0, 0", "1, -2, 0, 1", {0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0}},
        {"rgb10_a2ui", "u", "1, 2, 3, 9", "1, 2, 3, 3", {0x01, 0x08, 0x30, 0xc0}},
        {"r11f_g11f_b10f", "", "1, -5, 2, 0", "1, 0, 2, 1", {0xc0, 0x03, 0x00, 0x80}},
    };
    for (const auto &c : cases) {
        SCOPED_TRACE(c.format);
        std::string vector = std::string(c.prefix) + "vec4(";
        compile(std::string("layout(local_size_x = 4) in; layout(") + c.format + ") uniform " +
                c.prefix + "image2D picture; void main() { ivec2 at = ivec2(int(id) - 1, 1);" +
                "imageStore(picture, at, " + vector + c.colour + "));" +
                "dst[id] = uint(distance(vec4(imageLoad(picture, at)), vec4(" + c.read_back +
                ")) < 1e-6) + 10u * imageSize(picture).y; }");
        std::vector<uint8_t> wanted(6 * c.bytes.size());
        bind("picture", wanted);
        bind("uniforms", Words{2, 3, 1});
        expect_each(4, [](uint32_t id) { return 30 + (id == 1 || id == 2); });
        for (size_t texel : {2, 3})
            std::copy(c.bytes.begin(), c.bytes.end(), &wanted[texel * c.bytes.size()]);
        EXPECT_EQ(read<uint8_t>("picture"), wanted);
    }
}

TEST_P(Execution, ImageAtomicsKeepTheirSign)
{
    compile(R"(layout(local_size_x = 8) in;
        layout(r32i) uniform iimage3D volume;
        void main() { imageAtomicMin(volume, ivec3(0, 1, id % 3u), 2 - int(id)); })");
    bind<int32_t>("volume", {9, 9, 9, 9});
    bind("uniforms", Words{1, 2, 2});
    support::check(run(8), error);
    EXPECT_EQ(read<int32_t>("volume"), (std::vector<int32_t>{9, -4, 9, -5}));
}

TEST_P(Execution, ADiscardedFragmentStopsAtOnce)
{
    compile(R"(flat in int depth; out int colour;
        layout(std430, binding = 0) buffer Count { uint steps; };
        void descend(int i) { if (i == depth) discard; atomicAdd(steps, 1u); }
        void main() { for (int i = 0; i < 3; i++) descend(i); colour = depth; })",
            GLL_STAGE_FRAGMENT);
    bind("depth", Words{0, 5, 2, 1, 4});
    bind("colour", Words(5));
    bind("discarded", Words(5, 7));
    bind("Count", Words(1));
    support::check(run(5), error);
    EXPECT_EQ(read("discarded"), (Words{1, 0, 1, 1, 0}));
    EXPECT_EQ(read("Count"), Words{9});
    EXPECT_EQ(read("colour")[1], 5u);
}

TEST_P(Execution, ARunawayLoopIsStopped)
{
    compile(R"(layout(local_size_x = 4) in;
        void main() { uint n = 0u; while (n != src[id]) n += 2u; dst[id] = n; })");
    bind("In", Words{2, 100, 4});
    EXPECT_EQ(run(3, 1000), GLL_OK);
    bind("In", Words{2, 101, 4});
    EXPECT_EQ(run(3, 1000), GLL_ERROR_LOOP_BUDGET);
    EXPECT_NE(std::strstr(error.message, "--loop-budget"), nullptr);
}

INSTANTIATE_TEST_SUITE_P(On, Execution, testing::Values(GLL_TARGETS), [](const auto &tested) {
    std::string name = tested.param;
    std::replace(name.begin(), name.end(), '.', '_');
    return name;
});

} // namespace
