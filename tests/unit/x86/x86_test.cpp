// The x86 targets: the instructions that they pick, every shape of memory access, their assembly
// and objects, and what they leave to the caller. The interpreter gives the expected values.
#include <gtest/gtest.h>

#include <unistd.h>

#include <cfenv>
#include <random>
#include <sstream>

#include "glsl-lower/program.h"
#include "support/glsl.h"

namespace
{

using Words = std::vector<uint32_t>;
using Program = std::unique_ptr<gll_program, void (*)(gll_program *)>;

const char *const TARGETS[] = {"sse2", "sse4.1", "avx2"};
constexpr uint32_t INVOCATIONS = 83, WORDS = 1500;

// The body sees a, b and c, which vary by lane, u, v and w, which do not, and sets r.
support::Shader shader_of(const std::string &body)
{
    std::string text = R"(#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 32) in;
        layout(std430, binding = 0) readonly buffer In { uint src[]; };
        layout(std430, binding = 0) readonly buffer In16 { uint16_t src16[]; };
        layout(std430, binding = 0) readonly buffer In8 { uint8_t src8[]; };
        layout(std430, binding = 1) buffer Out { uint dst[]; };
        layout(std430, binding = 2) buffer Far { uint far[]; };
        layout(std430, binding = 3) buffer Far16 { uint16_t far16[]; };
        layout(std430, binding = 4) buffer Far8 { uint8_t far8[]; };
        #define F(x) (float(int(x) >> 20))
        #define D(x) (double(int(x) >> 20))
        void main() {
            uint i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x, r = 0u;
            uint a = src[i], b = src[i + 100u], c = src[i + 200u];
            uint u = src[group + 300u], v = src[group + 310u], w = src[group + 320u];
            )" + body + "; dst[i] = r; }";
    return support::read_shader(support::spirv_of(text));
}

std::string write(const support::Shader &shader, const char *target, gll_format format,
                  uint32_t registers = 0)
{
    gll_options options = support::options(nullptr, target);
    options.register_limit = registers;
    gll_error error = support::no_error();
    std::string out;
    support::check(
        gll_shader_write(shader.get(), &options, format, support::append_to_string, &out, &error),
        error);
    return out;
}

Program compile(const support::Shader &shader, const char *target, uint32_t flags = GLL_SELF_CHECK)
{
    gll_options options = support::options(nullptr, target, flags);
    gll_error error = support::no_error();
    gll_program *program = nullptr;
    support::check(gll_program_compile(shader.get(), &options, &program, &error), error);
    return Program(program, gll_program_free);
}

// Random words among edge values.
Words input_words()
{
    const uint32_t edges[] = {0, 1, 31, 0x7fffffff, 0x80000000, 0xffffffff};
    std::mt19937 random(1);
    Words words(WORDS);
    for (uint32_t &word : words)
        word = random() % 4 ? random() : edges[random() % 6];
    return words;
}

// All the buffers after a run, each said to be `bytes` long. Empty if the processor lacks the
// target.
std::vector<Words> run(const Program &program, size_t bytes = 4 * WORDS)
{
    gll_program_info info = {sizeof info};
    gll_program_get_info(program.get(), &info);
    std::vector<Words> memory(info.slot_count, input_words());
    std::vector<gll_buffer> buffers;
    buffers.reserve(memory.size());
    for (Words &words : memory)
        buffers.push_back({words.data(), bytes});
    gll_dispatch dispatch = {sizeof dispatch, buffers.data(), buffers.size()};
    dispatch.invocations = INVOCATIONS;
    gll_error error = support::no_error();
    gll_status status = gll_program_run(program.get(), &dispatch, &error);
    if (status == GLL_ERROR_UNSUPPORTED)
        return {};
    support::check(status, error);
    return memory;
}

void expect_like_interpreter(const support::Shader &shader,
                             const std::vector<size_t> &sizes = {4 * WORDS})
{
    Program reference = compile(shader, "interp");
    for (const char *target : TARGETS) {
        Program program = compile(shader, target);
        for (size_t bytes : sizes) {
            std::vector<Words> ours = run(program, bytes);
            EXPECT_TRUE(ours.empty() || ours == run(reference, bytes)) << target << ", " << bytes;
        }
    }
}

// The mnemonics of a listing, with spaces between.
std::string mnemonics(const std::string &listing)
{
    std::istringstream lines(listing);
    std::string all = " ";
    for (std::string line; std::getline(lines, line);)
        all += line[0] == '\t' && line[1] != '.' ? line.substr(1, line.find(' ') - 1) + " " : "";
    return all;
}

struct Combine {
    const char *name;
    const char *target;
    const char *wanted; // starts of mnemonics; those after a minus must not appear
    const char *body;
};

void PrintTo(const Combine &combine, std::ostream *out)
{
    *out << combine.body;
}

// clang-format off
const Combine COMBINES[] = {
    {"InsertHalfWord", "sse2", "pinsrw", "r = src16[a & 1023u]"},
    {"InsertByte", "sse4.1", "pinsrb", "r = src8[a & 1023u]"},
    {"InsertWord", "sse4.1", "pinsrd -insertps", "r = src[a & 1023u]"},
    {"InsertFloat", "sse4.1", "insertps -pinsrd", "r = uint(uintBitsToFloat(src[a & 1023u]) * 2.0 < 1.0)"},
    {"InsertByHalves", "avx2", "vpinsrd vinserti128", "r = src[a & 1023u]"},
    {"ShiftByOneIsAnAdd", "sse2", "paddd -pslld", "r = a << 1"},
    {"ShiftedMaskedCompareIsOneAnd", "sse2", "pand -pslld", "r = ((a == b ? ~0u : 0u) & 5u) << 3"},
    {"FloatEqual", "sse2", "cmpeqps -cmpordps", "r = F(a) == F(b) ? c : 0u"},
    {"FloatNotEqual", "sse2", "cmpneqps -cmpeqps", "r = F(a) != F(b) || a == c ? c : 0u"},
    {"MasksOfDoublesStayWide", "avx2", "vcmpltpd vblendvps -vunpcklps -vshufps",
     "r = uint(int(D(a) < D(b) ^^ D(b) < D(c) ? D(a) : D(c)))"},
    {"AndNot", "sse2", "pandn", "r = ~a & b"},
    {"Blend", "sse4.1", "blendvps -pandn", "uint m = a == c ? ~0u : 0u; r = (m & a) | (~m & b)"},
    {"BlendBySign", "avx2", "vblendvps -vpsrad", "uint m = uint(int(c) >> 31); r = (m & a) | (~m & b)"},
    {"ConditionalNegate", "sse4.1", "psignd", "r = int(b) < 0 ? -a : a"},
    {"ConditionalNegateByXor", "sse4.1", "psignd", "uint m = uint(int(b) >> 31); r = (a ^ m) - m"},
    {"Absolute", "sse4.1", "pabsd -psrad", "uint m = uint(int(a) >> 31); r = (a + m) ^ m"},
    {"LowestBit", "avx2", "blsi", "r = u & -u"},
    {"ClearLowestBit", "avx2", "blsr", "r = u & (u - 1u)"},
    {"UpToLowestBit", "avx2", "blsmsk", "r = u ^ (u - 1u)"},
    {"ScalarAndNot", "avx2", "andn", "r = ~u & v"},
    {"Rotate", "sse2", "rol", "r = u << 7 | u >> 25"},
    {"RotateLeftByCount", "sse2", "rol", "r = u << (w & 31u) | u >> (-w & 31u)"},
    {"RotateRightByCount", "sse2", "ror", "uint n = max(w & 31u, 1u); r = u >> n | u << (32u - n)"},
    {"DoubleShift", "sse2", "shld", "r = u << 7 | v >> 25"},
    {"DoubleShiftLeftByCount", "sse2", "shld", "uint n = max(w & 31u, 1u); r = u << n | v >> (32u - n)"},
    {"DoubleShiftRightByCount", "sse2", "shrd", "uint n = max(w & 31u, 1u); r = u >> n | v << (32u - n)"},
    {"SignExtensionBeforeWidening", "sse2", "movsx", "r = uint(int64_t(int8_t(u)) + int64_t(v) >> 16)"},
    {"HalfWordsAreWorkedAsWords", "sse2", "imul movzx", "r = uint16_t(u) * uint16_t(v) + uint16_t(w)"},
    {"RotateByBytes", "sse4.1", "pshufb", "r = (a << 8 | a >> 24) ^ (b << 16 | b >> 16) ^ (c << 24 | c >> 8)"},
    {"SecondByte", "sse4.1", "pshufb", "r = a << 16 >> 24"},
    {"MinusHalf", "sse2", "pmaddwd", "r = uint(-(int(a) >> 16))"},
    {"CountBits", "sse4.1", "pshufb pmaddubsw", "r = bitCount(a)"},
    {"ReverseBits", "avx2", "vpshufb", "r = bitfieldReverse(a)"},
    {"CountIf", "sse2", "psubd", "r = a + uint(b == c)"},
    {"ShortProduct", "sse4.1", "pmaddwd -pmulld", "r = (a >> 17) * (b & 0x7fffu)"},
    {"ShiftByUniform", "sse2", "psrld -shufps", "r = a >> (u & 31u)"},
    {"ShiftEachLane", "avx2", "vpsllvd vpsrlvd vpsravd",
     "b &= 31u; r = (a << b) + (c >> b) + uint(int(a) >> b)"},
    {"HighProducts", "sse4.1", "pmuludq pmuldq",
     "uint low; int high, rest; umulExtended(a, b, r, low); imulExtended(int(a), int(c), high, rest); r += high"},
    {"NegatedProduct", "avx2", "vfnmadd", "r = floatBitsToUint(fma(-F(a), F(b), 0.5))"},
    {"FloatToUnsigned", "sse2", "cvttps2dq maxps", "r = uint(float(a & 0xffffff00u)) + uint(abs(F(b)) / 7.0)"},
    {"DoubleToUnsigned", "sse4.1", "roundpd cvttpd2dq", "r = uint(double(a) + 0.75lf)"},
    {"ShortLookups", "avx2", "vpermd -vpinsrd",
     "const uvec2 pairs[7] = {{3, 1}, {4, 1}, {5, 9}, {2, 6}, {5, 3}, {5, 8}, {9, 7}};"
     "const uint words[3] = {2, 7, 1}; r = pairs[a & 7u].x * 16u + pairs[a & 7u].y + 256u * words[b & 3u]"},
    {"Halves", "avx2", "vcvtph2ps vcvtps2ph", "r = packHalf2x16(unpackHalf2x16(a & 0xbfffbfffu) * 3.0)"},
};
// clang-format on

using Combines = testing::TestWithParam<Combine>;

TEST_P(Combines, ShowsItsInstructionAndComputesTheSame)
{
    support::Shader shader = shader_of(GetParam().body);
    std::string found = mnemonics(write(shader, GetParam().target, GLL_FORMAT_ASSEMBLY));
    std::istringstream wanted(GetParam().wanted);
    for (std::string name; wanted >> name;) {
        bool is_banned = name[0] == '-';
        EXPECT_NE(found.find(" " + name.substr(is_banned)) != std::string::npos, is_banned)
            << name << " in" << found;
    }
    expect_like_interpreter(shader);
}

INSTANTIATE_TEST_SUITE_P(X86, Combines, testing::ValuesIn(COMBINES),
                         [](const auto &tested) { return tested.param.name; });

// Whether some line has this mnemonic and reads memory that is no constant and no spill slot.
bool reads_buffer(const std::string &listing, const std::string &mnemonic)
{
    std::istringstream lines(listing);
    for (std::string line; std::getline(lines, line);) {
        auto has = [&](const std::string &text) { return line.find(text) != std::string::npos; };
        if (has("\t" + mnemonic + " ") && has("[") && !has("[rip") && !has("[rbp"))
            return true;
    }
    return false;
}

TEST(X86, LoadsAreFoldedIntoTheirOneUser)
{
    support::Shader shader = shader_of("r = max(a, b) + (u ^ v) + (a ^ w)");
    std::string listing = write(shader, "avx2", GLL_FORMAT_ASSEMBLY);
    EXPECT_TRUE(reads_buffer(listing, "vpmaxud")) << listing;
    EXPECT_TRUE(reads_buffer(listing, "vpbroadcastd")) << listing;
    EXPECT_TRUE(reads_buffer(listing, "xor")) << listing;
    expect_like_interpreter(shader);
}

TEST(X86, NeighbouringWordsAreLoadedWholeAndTransposed)
{
    std::string found = mnemonics(
        write(shader_of("r = src[4u * i] + src[4u * i + 3u]"), "sse4.1", GLL_FORMAT_ASSEMBLY));
    EXPECT_NE(found.find(" movups movups movups movups "), std::string::npos) << found;
    EXPECT_EQ(found.find("pinsr"), std::string::npos) << found;
}

// Each lane's first element; no two lanes' four elements overlap from the fifth on.
const char *const INDICES[] = {"group",          "i",
                               "2u * i",         "3u * i",
                               "4u * i",         "5u * i - 7u",
                               "1400u - 4u * i", "70u * i",
                               "4u * (i ^ 21u)", "(i ^ 5u) * 16u + (a & 7u)"};

// The short sizes end inside a vector, inside a lane's words and inside a word.
const std::vector<size_t> SIZES = {4 * WORDS, 1333, 330, 3};

TEST(X86, EveryShapeOfLoadStaysInItsBuffer)
{
    for (const std::string index : INDICES) {
        std::string body = "uint at = " + index + "; r = src8[at] + 3u * src16[at];";
        for (int count = 1; count <= 4; count++) {
            for (int word = 0; word < count; word++)
                body += "r = r * 3u + far[at + " + std::to_string(8 * count + word) + "u];";
        }
        SCOPED_TRACE(body);
        expect_like_interpreter(shader_of(body), SIZES);
    }
}

TEST(X86, EveryShapeOfStoreStaysInItsBuffer)
{
    for (int shape = 1; shape < int(std::size(INDICES)); shape++) {
        for (int count = 1; count <= std::min(shape, 4); count++) {
            std::string body = "if (i < 48u || a > b) { uint at = " + std::string(INDICES[shape]) +
                               "; far8[at] = uint8_t(b); far16[at] = uint16_t(c);";
            for (int word = 0; word < count; word++)
                body += "far[at + " + std::to_string(word) + "u] = a++;";
            SCOPED_TRACE(body);
            expect_like_interpreter(shader_of(body + "}"), SIZES);
        }
    }
}

// Uses barriers, atomics, private memory, a table, a loop, doubles and many registers.
const char *const BUSY = R"(
    const uint table[5] = uint[](3u, 1u, 4u, 1u, 5u);
    uint own[7] = uint[](a, b, c, u, v, w, i);
    for (uint n = 0u; n < (u & 7u); n++) {
        own[(a + n) % 7u] += table[(b >> n) % 5u] + own[n];
        uint t = a; a = b; b = c; c = t; t = u >> 8; u = u & 7u | v << 8; v = w; w = t;
    }
    atomicMin(far[a & 63u], b);
    atomicAdd(far[64u + (b & 63u)], c);
    barrier();
    r = own[c % 7u] + uint(int(floor(D(a) * D(b) / 7.0lf))) + uint(sqrt(abs(F(c)))) + v / (w | 1u))";

TEST(X86, ABusyShaderComputesTheSame)
{
    expect_like_interpreter(shader_of(BUSY));
}

std::string text_section(const support::TemporaryFolder &folder, const std::string &object)
{
    support::run({"objcopy", "-O", "binary", "-j", ".text", folder / object, folder / "text"});
    return support::read_file(folder / "text");
}

TEST(X86, GnuAsAssemblesTheTextToOurBytes)
{
    if (support::run({"objcopy", "--info"}).out.find("elf64-x86-64") == std::string::npos)
        GTEST_SKIP() << "needs binutils for x86-64";
    std::string everything = BUSY;
    for (const Combine &combine : COMBINES)
        everything += "; a += r; u = u * 3u + v; {" + std::string(combine.body) + ";}";
    for (const char *index : INDICES) {
        everything += "; {uint at = " + std::string(index) + "; far8[at] = uint8_t(r);" +
                      "far16[at] = uint16_t(r); far[at] = far[at + 1u] = far[at + 2u] = r++;}";
    }
    support::Shader shader = shader_of(everything);
    support::TemporaryFolder folder;
    for (const char *target : TARGETS) {
        for (uint32_t registers : {4, 16}) {
            support::write_file(folder / "ours.o",
                                write(shader, target, GLL_FORMAT_OBJECT, registers));
            support::Finished assembled =
                support::run({"as", "--fatal-warnings", "-o", folder / "theirs.o"},
                             write(shader, target, GLL_FORMAT_ASSEMBLY, registers));
            ASSERT_EQ(assembled.status, 0) << assembled.err;
            std::string ours = text_section(folder, "ours.o");
            EXPECT_GT(ours.size(), 1000u);
            EXPECT_TRUE(ours == text_section(folder, "theirs.o")) << target;
        }
    }
}

TEST(X86, ACProgramLinksAndCallsAnObject)
{
    support::Shader shader = support::read_shader(
        support::read_file(support::source_path("tests/data/kernels/hamming.ir")));
    if (run(compile(shader, "sse2")).empty() || support::run({"cc", "--version"}).status != 0)
        GTEST_SKIP() << "needs x86-64 and a C compiler";
    support::TemporaryFolder folder;
    support::write_file(folder / "hamming.o", write(shader, "sse2", GLL_FORMAT_OBJECT));
    support::Finished linked =
        support::run({"cc", "-fPIE", "-pie", "-Wl,--fatal-warnings", "-o", folder / "caller",
                      support::source_path("tests/unit/x86/caller.c"), folder / "hamming.o"});
    ASSERT_EQ(linked.status, 0) << linked.err;
    support::Finished called = support::run({folder / "caller"});
    EXPECT_EQ(called.status, 0) << called.out;
}

// As docs/x86.md gives it.
struct Launch {
    const gll_buffer *buffers;
    void *workspace;
    uint64_t group_count;
    uint32_t first_group[3], groups[3], invocations, loop_budget;
};

// Generated code has no type signature for the sanitizer to read ahead of its entry.
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
int call(const void *code, const Launch &launch)
{
    return reinterpret_cast<int (*)(const Launch *)>(const_cast<void *>(code))(&launch);
}

TEST(X86, SharedMemoryShowsNothingOfTheCallersWorkspace)
{
    support::Shader shader = support::read_shader(R"(
        (workgroup 9 1 1)
        (declare (shader_storage) (array uint 9) seen)
        (declare (shader_shared) (array uint 9) cells)
        (declare (sys) uint gl_LocalInvocationIndex)
        (function main (signature void (parameters) (
          (barrier)
          (assign (x) (array_ref (var_ref seen) (var_ref gl_LocalInvocationIndex))
            (array_ref (var_ref cells) (var_ref gl_LocalInvocationIndex)))))))");
    Program program = compile(shader, "sse2", 0);
    if (run(program).empty())
        GTEST_SKIP() << "needs x86-64";
    gll_program_info info = {sizeof info};
    gll_program_get_info(program.get(), &info);
    Words seen(9, 7), workspace(1 << 14, 0x5ec2e7);
    gll_buffer buffer = {seen.data(), 4 * seen.size()};
    Launch launch = {&buffer, workspace.data(), 1, {0, 0, 0}, {1, 1, 1}, 9, 1};
    EXPECT_EQ(call(info.code, launch), GLL_OK);
    EXPECT_EQ(seen, Words(9, 0));
}

TEST(X86, CodeIsNeverWritable)
{
    Program program = compile(shader_of("r = a"), "sse2");
    if (run(program).empty())
        GTEST_SKIP() << "needs x86-64";
    gll_program_info info = {sizeof info};
    gll_program_get_info(program.get(), &info);
    std::istringstream maps(
        support::run({"cat", "/proc/" + std::to_string(getpid()) + "/maps"}).out);
    std::string rights = "unmapped";
    for (std::string line; std::getline(maps, line);) {
        uintptr_t start = 0, end = 0, code = reinterpret_cast<uintptr_t>(info.code);
        char dash = 0;
        std::istringstream fields(line);
        if (fields >> std::hex >> start >> dash >> end && start <= code && code < end)
            fields >> rights;
    }
    EXPECT_EQ(rights, "r-xp");
}

TEST(X86, TheCallersRoundingIsNeitherUsedNorLost)
{
    support::Shader shader =
        shader_of("precise float f = F(a) / 3.0 + F(b); r = floatBitsToUint(f)");
    Program program = compile(shader, "sse2");
    std::vector<Words> expected = run(program);
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    std::vector<Words> found = run(program);
    EXPECT_EQ(fetestexcept(FE_ALL_EXCEPT), 0);
    EXPECT_EQ(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    EXPECT_TRUE(found == expected);
}

TEST(X86, ANameStaysInsideItsComment)
{
    support::Shader shader = shader_of("r = a");
    std::string text = support::print(shader);
    for (size_t at = 0; (at = text.find("Out", at)) != std::string::npos;)
        text.replace(at, 3, "\xc3\xa9/*\\");
    std::string listing = write(support::read_shader(text), "sse2", GLL_FORMAT_ASSEMBLY);
    EXPECT_NE(listing.find(": \\xc3\\xa9/*\\x5c, binding 1\n"), std::string::npos) << listing;
}

} // namespace
