// Whole shaders through the DAG: the shape of the result, and its values beside the interpreter's.
#include "support/glsl.h"

#include "glsl-lower/program.h"

#include <cmath>
#include <cstring>
#include <gtest/gtest.h>
#include <random>

namespace
{

using Words = std::vector<uint32_t>;

support::Shader kernel(const std::string &body, const std::string &globals = "")
{
    std::string text = "#version 450\nlayout(local_size_x = 64) in;\n"
                       "layout(std430, binding = 0) restrict readonly buffer In { uint src[]; };\n"
                       "layout(std430, binding = 1) buffer Out { uint dst[]; };\n"
                       "#define F uintBitsToFloat\n#define U floatBitsToUint\n" +
                       globals + "\nvoid main() { uint i = gl_GlobalInvocationID.x, x = src[i];\n" +
                       body + "\n}\n";
    return support::read_shader(support::spirv_of(text));
}

std::string dag(const support::Shader &shader, const char *target = "avx2", uint32_t flags = 0,
                gll_format format = GLL_FORMAT_DAG, uint32_t interleave = 1)
{
    gll_options options = support::options(nullptr, target, flags | GLL_SELF_CHECK);
    options.interleave = interleave;
    gll_error error = support::no_error();
    std::string text;
    support::check(
        gll_shader_write(shader.get(), &options, format, support::append_to_string, &text, &error),
        error);
    return text;
}

size_t count(const std::string &text, const std::string &part)
{
    size_t found = 0;
    for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1))
        found++;
    return found;
}

// One invocation for each word of `input`; the output has twice as many words, all 7 at first.
Words run(const support::Shader &shader, Words input, const char *target, uint32_t flags = 0,
          uint32_t interleave = 0)
{
    gll_options options = support::options(nullptr, target, flags | GLL_SELF_CHECK);
    options.interleave = interleave;
    gll_error error = support::no_error();
    gll_program *made;
    support::check(gll_program_compile(shader.get(), &options, &made, &error), error);
    std::unique_ptr<gll_program, void (*)(gll_program *)> program(made, gll_program_free);

    Words output(2 * input.size(), 7);
    std::vector<gll_buffer> buffers;
    for (gll_slot slot = {sizeof slot};
         gll_program_get_slot(made, buffers.size(), &slot) == GLL_OK;) {
        Words &words = slot.binding == 1 ? output : input;
        buffers.push_back({words.data(), 4 * words.size()});
    }
    gll_dispatch dispatch = {sizeof dispatch, buffers.data(), buffers.size()};
    dispatch.invocations = input.size();
    dispatch.loop_budget = 100000;
    support::check(gll_program_run(made, &dispatch, &error), error);
    return output;
}

#define SKIP_UNLESS_X86()                                                                          \
    if (!IS_X86)                                                                                   \
    GTEST_SKIP() << "needs an x86-64 processor"
#ifdef __x86_64__
const bool IS_X86 = true;
#else
const bool IS_X86 = false;
#endif

void expect_as_interpreted(const support::Shader &shader)
{
    std::mt19937 random(1);
    Words input(101);
    for (uint32_t &word : input)
        word = random() >> random() % 32;
    Words expected = run(shader, input, "interp");
    for (const char *target : {"sse2", "host"})
        for (uint32_t vectors : {1, 2, 4})
            EXPECT_EQ(run(shader, input, target, 0, vectors), expected) << target << vectors;
}

// How many vectors of lanes run in step, when `asked` for.
uint32_t vectors_of(const support::Shader &shader, uint32_t asked = 0)
{
    std::string text = dag(shader, "avx2", 0, GLL_FORMAT_DAG, asked);
    return count(text, "; 4 vectors") ? 4 : count(text, "; 2 vectors") ? 2 : 1;
}

TEST(Dumps, ShowEachPhase)
{
    support::Shader shader = kernel("if (x > 3u) x *= 5u; dst[i] = x;");
    std::string invocation = dag(shader, "gfx9", 0, GLL_FORMAT_DAG_INVOCATION);
    std::string vector = dag(shader, "gfx9", 0, GLL_FORMAT_DAG_VECTOR);
    std::string program = dag(shader, "gfx9");
    EXPECT_EQ(count(invocation, "= merge "), 1u);
    EXPECT_EQ(count(invocation, "= select "), 0u);
    EXPECT_EQ(count(vector, "= merge "), 0u);
    EXPECT_EQ(count(vector, "= select "), 1u);
    EXPECT_EQ(count(vector, "= load_wide "), 1u);
    EXPECT_EQ(count(program, "= load_wide "), 0u);
}

TEST(Shape, EqualOperationsAreOneNode)
{
    std::string text = dag(kernel("uint y = src[i + 64], h, l; umulExtended(x, y, h, l);"
                                  "dst[i] = (y * x ^ h) + (x * y | l);"));
    EXPECT_EQ(count(text, "= imul "), 1u) << text;
}

TEST(Shape, NeighboursAreOneStridedAccess)
{
    std::string text = dag(kernel("dst[2 * i] = src[4 * i + 3]; dst[2 * i + 1] = src[4 * i + 1];"));
    EXPECT_EQ(count(text, "load"), 1u) << text;
    EXPECT_EQ(count(text, "12 bytes"), 1u) << text;
    EXPECT_EQ(count(text, "stride 16"), 1u) << text;
    EXPECT_EQ(count(text, "store"), 1u) << text;
}

TEST(Shape, AnIndexThatStepsUniformlyStaysStrided)
{
    std::string text = dag(kernel("for (uint k = i; k < src.length(); k += 64) dst[k] = src[k];"));
    EXPECT_EQ(count(text, "stride 4"), 2u) << text;
}

TEST(Interleaving, VectorsShareAddressesUniformWorkAndBranches)
{
    support::Shader shader = kernel("float scale = sqrt(F(src[0])), y = F(x);"
                                    "while (y < 9.0) y = y * scale + 1.0; dst[i] = U(y);");
    std::string one = dag(shader), four = dag(shader, "avx2", 0, GLL_FORMAT_DAG, 4);
    for (const char *shared : {"umin", "fsqrt", "any", "break_if", "fail_if"})
        EXPECT_EQ(count(four, shared), count(one, shared)) << shared << four;
    for (const char *repeated : {"fmul", "stride 4"})
        EXPECT_EQ(count(four, repeated), 4 * count(one, repeated)) << repeated << four;
    EXPECT_EQ(count(four, "offset 96, stride 4"), 2u) << four;
}

TEST(Interleaving, ACounterStaysScalarPastABreak)
{
    std::string text =
        dag(kernel("for (int k = 0; k < 90; k++) { x *= x + 1u; if (x < 9u) break; } dst[i] = x;"),
            "avx2", 0, GLL_FORMAT_DAG, 4);
    EXPECT_EQ(count(text, "bool = broadcast"), 0u) << text;
    EXPECT_EQ(count(text, " = ilt "), 1u) << text;
}

TEST(Interleaving, IsChosenForWaitingAndAgainstPressure)
{
    EXPECT_EQ(vectors_of(kernel("float y = F(x); for (int k = 0; k < 99; k++) y = sqrt(y) + 3.0;"
                                "dst[i] = U(y);")),
              4u);
    EXPECT_EQ(vectors_of(kernel("uint a[14]; for (int k = 0; k < 14; k++) a[k] = x + k;"
                                "for (int n = 0; n < 99; n++)"
                                "    for (int k = 0; k < 14; k++) a[k] += a[(k + 7) % 14] >> 1;"
                                "for (int k = 0; k < 14; k++) x ^= a[k]; dst[i] = x;")),
              1u);
}

TEST(Interleaving, LeavesSubgroupsFreeToWaitForEachOther)
{
    support::Shader shader =
        kernel("if (i % 8u == 0u) { float y = F(x);"
               "    while (atomicCompSwap(dst[0], 7u, 0u) != 7u) y = sqrt(sqrt(sqrt(y)));"
               "    dst[1] += U(y); atomicExchange(dst[0], 7u); }");
    EXPECT_EQ(vectors_of(shader), 1u);
    EXPECT_EQ(vectors_of(shader, 2), 2u);
}

TEST(Interleaving, RunsFillTheirGroup)
{
    for (auto [size, vectors] : {std::pair{96, 4u}, {48, 2u}, {24, 1u}, {61, 4u}, {8, 1u}}) {
        std::string text =
            "#version 450\nlayout(local_size_x = " + std::to_string(size) +
            ") in; layout(std430, binding = 1) buffer Out { uint dst[]; };"
            "void main() { dst[gl_GlobalInvocationID.x] += gl_LocalInvocationIndex; }";
        support::Shader shader = support::read_shader(support::spirv_of(text));
        EXPECT_EQ(vectors_of(shader, 4), vectors) << size;
        if (IS_X86)
            expect_as_interpreted(shader);
    }
}

// The row is uniform in each vector, but differs between them.
TEST(Interleaving, VectorsMayDisagreeAboutAUniformBranch)
{
    SKIP_UNLESS_X86();
    std::string text = R"(#version 450
        layout(local_size_x = 8, local_size_y = 4) in;
        layout(std430, binding = 0) readonly buffer In { uint src[]; };
        layout(std430, binding = 1) buffer Out { uint dst[]; };
        void main() {
            uint row = gl_LocalInvocationID.y, i = gl_WorkGroupID.x * 32u + gl_LocalInvocationIndex;
            uint n = 0u, x = src[i];
            while (n < row * row) n += 2u;
            for (uint k = n; k < 12u; k += 3u) x = x * 5u + k;
            if (row == 2u) { dst[i] = x * x / (n + 1u); return; }
            dst[i] = x + n;
        })";
    expect_as_interpreted(support::read_shader(support::spirv_of(text)));
}

// Runs that straddle either end of a buffer, or whose addresses wrap, take the slow path together.
TEST(Interleaving, ARunSharesOneBoundsCheck)
{
    SKIP_UNLESS_X86();
    for (std::string statement : {
             "dst[i + 110u] = src[i - 11u] + src[i + 50u];",
             "dst[i - 21u] = src[i + 0xfffffff3u] ^ src[i + 0x3ffffff5u];",
             "dst[2u * i + 9u] = src[4u * i + 2u]; dst[2u * i + 10u] = src[4u * i];",
             "dst[3u * i - 7u] += src[16u * i - 99u] + src[24u * i];",
             "for (uint k = i; k < 300u; k += 128u) dst[k] = src[k - 70u];",
         }) {
        support::Shader shader = kernel(statement);
        expect_as_interpreted(shader);
    }
    support::Shader shader = kernel("dst[i] = x + src[4u * i + 2u];");
    for (uint32_t vectors : {1, 2, 4})
        EXPECT_EQ(count(dag(shader, "avx2", 0, GLL_FORMAT_ASSEMBLY, vectors), "bsf"), 3u)
            << vectors;
}

const std::string MIX = "float mixed(float v) { for (int k = 0; k < 6; k++) v = v * v * 0.25 + 0.5;"
                        "return v; }";

TEST(Memo, KeepsWhatFollowsFromTheIteration)
{
    SKIP_UNLESS_X86();
    const char *const LOOPS[] = {
        // Later vectors go further than the first, and some beyond the last row.
        "for (uint k = 0u; k < 7u * i; k++) y += mixed(float(k % 9u) * 0.125);",
        "float f = 0.5; for (uint k = 0u; k < x % 40u; k++) { f = mixed(f) * 0.75; y += f; }",
        "for (uint k = 0u; k < 99u; k++) { if (k > x % 70u) break;"
        "    if ((x >> k % 32u & 1u) == 1u) y += mixed(float(k) / 99.0); }",
        // One wide load serves both the memo and the lanes.
        "for (uint k = 0u; k < x % 20u; k++)"
        "    y += mixed(float(src[4u * k] % 8u) / 8.0) + float(x & src[4u * k + 2u] & 255u);",
        "for (uint n = 0u; n < x % 3u; n++) for (uint k = n * 0u; k < x % 9u; k++) {"
        "    y += mixed(float(k) / 9.0); dst[i + 101u] += k; }",
        // A table for each outer trip, which vectors fill unevenly, or beyond its last row.
        "for (uint n = 0u; n < 3u; n++) for (uint k = 0u; k < 7u * i >> n; k++)"
        "    y += mixed(float((k + n) % 9u) / 9.0);",
        "for (uint n = 0u; n < 16u; n++) { if (n > i / 6u) break; if ((i / 8u + n) % 3u == 0u)"
        "    for (uint k = n; k < x % 40u; k++) y += mixed(float(k) / 40.0); }",
    };
    for (std::string loop : LOOPS) {
        support::Shader shader = kernel("float y = 0.0;" + loop + "dst[i] = U(y);", MIX);
        std::string text = dag(shader);
        EXPECT_EQ(count(text, "seldom if"), 1u) << text;
        EXPECT_EQ(text.find("fmul", text.find("end_if", text.find("seldom"))), text.npos) << text;
        expect_as_interpreted(shader);
    }
}

TEST(Memo, AnInnerLoopMayUseWhatTheOuterKeeps)
{
    SKIP_UNLESS_X86();
    support::Shader shader = kernel("float y = 0.0; for (uint n = 0u; n < 5u; n++) {"
                                    "    float f = mixed(float(n) / 5.0); y *= f;"
                                    "    for (uint k = 0u; k < x % 9u; k++)"
                                    "        y += mixed(f * float(k) / 9.0); } dst[i] = U(y);",
                                    MIX);
    EXPECT_EQ(count(dag(shader), "seldom if"), 2u);
    expect_as_interpreted(shader);
}

TEST(Memo, KeepsNothingThatAGroupOrAStoreMayChange)
{
    for (std::string value : {"k + gl_WorkGroupID.x", "k + dst[200]"}) {
        support::Shader shader = kernel("for (uint k = 0u; k < x % 9u; k++)"
                                        "    dst[i] += U(mixed(float(" +
                                            value + ") / 32.0));",
                                        MIX);
        EXPECT_EQ(count(dag(shader), "memo"), 0u) << value;
    }
}

TEST(Shape, AStoredValueIsForwarded)
{
    std::string text = dag(kernel("dst[2 * i] = x; dst[2 * i] += 1u;"));
    EXPECT_EQ(count(text, "load"), 1u) << text;
}

TEST(Shape, ShortCountedLoopsAreUnrolledAndKeepArraysInRegisters)
{
    std::string text = dag(kernel("uint a[40]; for (int k = 0; k < 40; k++) a[k] = x * k;"
                                  "for (int k = 39; k >= 0; k -= 3) x ^= a[k]; dst[i] = x;"));
    EXPECT_EQ(count(text, "loop") + count(text, "private"), 0u) << text;
}

TEST(Shape, InvariantsLeaveLoopsAndCountersStayScalar)
{
    std::string text = dag(kernel("uint s = 0; for (uint k = 0; k < 50; k++) {"
                                  "s += x * 12345u + src[k]; if (s < x) break; } dst[i] = s;"));
    EXPECT_LT(text.find("= imul"), text.find("loop\n")) << text;
    EXPECT_EQ(count(text, "scalar word = load"), 1u) << text;
    EXPECT_EQ(count(text, "fail_if"), 0u) << text;
}

TEST(Shape, OnlyUniformOrLongArmsBranch)
{
    const std::string costly = "x = U(sin(F(x)) + log(F(x)));";
    EXPECT_EQ(count(dag(kernel("if (x > 5) x++; dst[i] = x;")), "end_if"), 0u);
    EXPECT_EQ(count(dag(kernel("if (x > 5)" + costly + "dst[i] = x;")), "= any"), 1u);
    std::string uniform = dag(kernel("if (src[0] > 5)" + costly + "dst[i] = x;"));
    EXPECT_EQ(count(uniform, "end_if"), 1u) << uniform;
    EXPECT_EQ(count(uniform, "= any"), 0u) << uniform;
}

TEST(Shape, NestedIfsAndReturnedLoopVariablesBlendOnce)
{
    std::string nested =
        dag(kernel("uint y = i; if (x > 5u) { if (x * x < i) y = x; } dst[i] = y;"));
    EXPECT_EQ(count(nested, "= select"), 1u) << nested;
    std::string march =
        dag(kernel("dst[i] = march(x);", "uint march(uint t) { for (int k = 0; k < 99; k++) {"
                                         "    if (t < 9u) return t; t *= t + 1u; } return 0u; }"));
    EXPECT_EQ(count(march, "word = phi undef"), 0u) << march;
}

TEST(Shape, KnownBitsDropMasks)
{
    EXPECT_EQ(count(dag(kernel("dst[i] = x >> 24 & 0xffu;")), "iand"), 0u);
}

TEST(Shape, ALoweringSeesTheConstantsThatUnrollingFinds)
{
    support::Shader shader = kernel("for (uint k = 5; k < 8; k++) x += part(x, k); dst[i] = x;",
                                    "uint part(uint v, uint divisor) { return v / divisor; }");
    for (const char *target : {"sse2", "gfx9"}) {
        std::string text = dag(shader, target);
        EXPECT_EQ(count(text, "= umul_high "), 3u) << text;
        EXPECT_EQ(count(text, "ddiv") + count(text, "frcp"), 0u) << text;
    }
}

TEST(Shape, PackingFoldsToWhatTheTargetHas)
{
    for (const char *target : {"avx2", "gfx9"}) {
        std::string bytes = dag(kernel("dst[i] = packUnorm4x8(F(x + uvec4(1, 2, 3, 4)));"), target);
        EXPECT_EQ(count(bytes, "iand"), 0u) << bytes;
    }
    std::string halves = dag(kernel("dst[i] = packSnorm2x16(vec2(F(x), F(i)));"), "gfx9");
    EXPECT_EQ(count(halves, "= pack_halves "), 1u) << halves;
}

TEST(Shape, OnlyRelaxedCodeOutsidePreciseIsRewritten)
{
    const std::string sum = "float y = F(x) / 3.0 * F(x) + 1.0; dst[i] = U(y);";
    for (const std::string &exact :
         {dag(kernel(sum)), dag(kernel("precise " + sum), "avx2", GLL_RELAXED)}) {
        EXPECT_EQ(count(exact, "ffma"), 0u) << exact;
        EXPECT_EQ(count(exact, "fdiv"), 1u) << exact;
    }
    std::string relaxed = dag(kernel(sum), "avx2", GLL_RELAXED);
    EXPECT_EQ(count(relaxed, "ffma"), 1u) << relaxed;
    EXPECT_EQ(count(relaxed, "fdiv"), 0u) << relaxed;
}

TEST(Values, AwkwardShadersEqualTheInterpreter)
{
    SKIP_UNLESS_X86();
    const char *const globals =
        "shared uint tile[64]; uint seen; const uint TABLE[7] = uint[](3, 1, 4, 1, 5, 9, 2);"
        "uint never_early(uint v) { bool stop = false; while (v < 9) { if (stop) return 0; v += 4; "
        "} return v; }"
        "uint find(uint v, out uint steps) { for (steps = 0; steps < 40; steps++) {"
        "  for (uint k = 0; k < (v & 3); k++) { seen++; if (v % 7 == k) return v; }"
        "  if (v % 5 == 0) continue; if (v < 9) break; v /= 3; } return ~v; }";
    for (
        const char *body : {
            "dst[i] = src[i - 1] + src[i + 1] + src[i + 0x40000000u] + src[100 - i];",
            "dst[i + 150] = x; dst[i] = dst[i + 150] + 1;",
            "for (uint k = 0; k < (x & 3); k++) seen += never_early(k); dst[i] = seen;",
            "uint n; dst[i] = find(x, n); dst[i + 101] = n * 1000 + seen;",
            "uint a[50]; for (uint k = 0; k < 50; k++) a[k] = x + k; a[x % 60] = 5;"
            "dst[i] = a[x % 61] + a[7] + TABLE[x % 9];",
            "uvec2 a[3][2] = uvec2[3][2](uvec2[](uvec2(1), uvec2(2)), uvec2[](uvec2(3), uvec2(x)),"
            "uvec2[](uvec2(5), uvec2(6))); a[x % 4][x % 3].y = i; dst[i] = a[i % 4][i % 3][x & 1];",
            "for (uint k = 0; k < 5; k++) switch (x % 4) { case 0: x += 7; case 1: x ^= i; break;"
            "case 2: x /= 2; continue; default: dst[i] = k; return; } dst[i] = x;",
            "uint k = 0; do { x >>= 1; if (src[k] > 1000000) break; } while (++k < x); dst[i] = k;",
            "uint l = gl_LocalInvocationIndex; tile[l] = x; barrier(); dst[i] = tile[l & 31] + "
            "tile[l + 64];",
        }) {
        SCOPED_TRACE(body);
        expect_as_interpreted(kernel(body, globals));
    }
}

TEST(Values, ManyEarlyReturnsKeepLaterVariables)
{
    SKIP_UNLESS_X86();
    std::string body;
    for (unsigned k = 0; k < 40; k++)
        body += "x = x * 5 + 1; dst[i] += x; if (x % 29 == " + std::to_string(k) + ") return;";
    expect_as_interpreted(kernel(body));
}

TEST(Values, ALocalMayOutliveItsBlock)
{
    SKIP_UNLESS_X86();
    expect_as_interpreted(support::read_shader(R"(
        (declare (binding=0 readonly shader_storage) (array uint 0) src)
        (declare (binding=1 shader_storage) (array uint 0) dst)
        (declare (sys) uvec3 gl_GlobalInvocationID)
        (function main (signature void (parameters) (
          (declare () uint i)
          (assign (x) (var_ref i) (swiz x (var_ref gl_GlobalInvocationID)))
          (if (expression bool < (array_ref (var_ref src) (var_ref i)) (constant uint (999))) (
            (declare () uint inner)
            (assign (x) (var_ref inner) (var_ref i))) ())
          (assign (x) (array_ref (var_ref dst) (var_ref i)) (var_ref inner))))))"));
}

TEST(Values, AFunctionThatRunsOffItsEndGivesZero)
{
    SKIP_UNLESS_X86();
    support::Shader shader = support::read_shader(R"(
        (declare (binding=0 shader_storage) (array uint 0) src)
        (declare (binding=1 shader_storage) (array uint 0) dst)
        (function some (signature uint (parameters (declare (in) uint x)) (
          (if (expression bool < (var_ref x) (constant uint (9))) ((return (var_ref x))) ()))))
        (function none (signature uint (parameters) ((declare () uint unused))))
        (function main (signature void (parameters) (
          (call some (array_ref (var_ref dst) (constant int (0)))
            ((array_ref (var_ref src) (constant int (0)))))
          (call none (array_ref (var_ref dst) (constant int (1))) ())))))");
    for (const char *target : {"interp", "sse2", "host"}) {
        EXPECT_EQ(run(shader, {5}, target), Words({5, 0})) << target;
        EXPECT_EQ(run(shader, {50}, target), Words({0, 0})) << target;
    }
}

TEST(Values, AScalarIsAVectorOfOne)
{
    SKIP_UNLESS_X86();
    std::string path = support::source_path("tests/fuzz/found/ir_text/extract-from-scalar.ir");
    expect_as_interpreted(support::read_shader(support::read_file(path)));
}

TEST(Limits, ARunawayLoopStops)
{
    SKIP_UNLESS_X86();
    support::Shader shader = kernel("while (x != 5) x |= 2; dst[i] = x;");
    EXPECT_EQ(run(shader, {5}, "host")[0], 5u);
    EXPECT_THROW(run(shader, {5, 1}, "host"), std::exception);
}

TEST(Limits, InliningIsCapped)
{
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "millions of operations take too long under the sanitizers";
#endif

    std::string functions = "uint f0(uint v) { return v * v + 1; }";
    for (unsigned k = 1; k <= 40; k++)
        functions += "uint f" + std::to_string(k) + "(uint v) { return f" + std::to_string(k - 1) +
                     "(f" + std::to_string(k - 1) + "(v)); }";
    support::Shader shader = kernel("dst[i] = f40(x);", functions);
    gll_program *program;
    gll_options options = support::options(nullptr, "gfx9");
    EXPECT_EQ(gll_program_compile(shader.get(), &options, &program, nullptr), GLL_ERROR_LIMIT);
}

struct Bounded {
    const char *expression; // of v
    double (*exact)(double);
    double low, high;
    double (*bound)(double v, double ulp); // GLSL 4.60 section 4.7.1, or Vulkan's
};

double exp_bound(double v, double ulp)
{
    return (3 + 2 * std::fabs(v)) * ulp;
}

double log_bound(double v, double ulp)
{
    return v >= 0.5 && v <= 2 ? 0x1p-21 : 3 * ulp;
}

// Far inside the 2^-11 and the 4096 ulp that Vulkan allows, since users expect that. Relaxed,
// these functions are held to Vulkan's bounds by unit/x86/bounds.c.
double angle_bound(double, double)
{
    return 2e-6;
}

TEST(Values, TranscendentalsKeepTheirBounds)
{
    SKIP_UNLESS_X86();
    const Bounded functions[] = {
        {"exp2(v)", std::exp2, -125, 127.9, exp_bound},
        {"exp2(v)", std::exp2, -1, 1, exp_bound},
        {"exp(v)", std::exp, -86, 88, exp_bound},
        {"log2(v)", std::log2, 1e-3, 8, log_bound},
        {"log(v)", std::log, 1e-3, 8, log_bound},
        {"log(v)", std::log, 1, 1e38, log_bound},
        {"sin(v)", std::sin, -100, 100, angle_bound},
        {"cos(v)", std::cos, -100, 100, angle_bound},
        {"atan(v)", std::atan, -20, 20, angle_bound},
        {"atan(v, -0.5)", [](double v) { return std::atan2(v, -0.5); }, -3, 3, angle_bound},
    };
    for (const Bounded &f : functions) {
        std::vector<float> values(20000);
        for (size_t i = 0; i < values.size(); i++)
            values[i] = f.low + (f.high - f.low) * i / values.size();
        Words input(values.size());
        std::memcpy(input.data(), values.data(), 4 * values.size());
        support::Shader shader =
            kernel(std::string("float v = F(x); dst[i] = U(") + f.expression + ");");

        for (const char *target : {"sse2", "host"})
            for (uint32_t flags : {0u, uint32_t(GLL_RELAXED)}) {
                if (flags && f.bound == angle_bound)
                    continue;
                Words output = run(shader, input, target, flags);
                for (size_t i = 0; i < values.size(); i++) {
                    double exact = f.exact(values[i]);
                    double ulp = exact ? std::ldexp(1, std::ilogb(exact) - 23) : 0;
                    ASSERT_NEAR(util_float_from_bits(output[i]), exact, f.bound(values[i], ulp))
                        << f.expression << " of " << values[i] << " on " << target << ", " << flags;
                }
            }
    }
}

} // namespace
