// The text that the polyfill calls write. tests/conformance/drivers runs such text on drivers.
#include <gtest/gtest.h>

#include "glsl-lower/polyfill.h"
#include "support/support.h"

namespace
{

constexpr uint32_t all_extensions = GLL_MESA_SHADER_INTEGER_FUNCTIONS |
                                    GLL_ARB_SHADING_LANGUAGE_PACKING |
                                    GLL_INTEL_SHADER_INTEGER_FUNCTIONS2;
const std::string mesa = "#extension GL_MESA_shader_integer_functions : require\n";
const std::string header = "#version 330\n" + mesa;

struct Written {
    gll_error error = support::no_error();
    std::string text;

    bool has(const std::string &part) const
    {
        return text.find(part) != std::string::npos;
    }
};

Written rewrite(const std::string &source, const char *prefix = "p_",
                uint32_t extensions = all_extensions)
{
    Written result;
    gll_polyfill_rewrite(source.data(), source.size(), extensions, prefix,
                         support::append_to_string, &result.text, &result.error);
    return result;
}

Written print(std::vector<const char *> names, const char *target, const char *prefix = nullptr)
{
    Written result;
    gll_polyfill_print(names.data(), names.size(), target, prefix, support::append_to_string,
                       &result.text, &result.error);
    return result;
}

std::string fold(const std::string &source)
{
    Written result;
    support::check(gll_polyfill_fold(source.data(), source.size(), support::append_to_string,
                                     &result.text, &result.error),
                   result.error);
    return result.text;
}

std::string repeat(const std::string &text, int count)
{
    std::string repeated;
    for (int i = 0; i < count; i++)
        repeated += text;
    return repeated;
}

TEST(Print, WithNoNamesGivesWhatTheTargetLacks)
{
    Written webgl = print({}, "webgl2"), mac = print({}, "gl410");
    EXPECT_TRUE(webgl.has("highp ivec3 gll_bitCount(highp uvec3 value_)"));
    EXPECT_FALSE(webgl.has("packHalf2x16") || webgl.has("double") || webgl.has("int64"));
    EXPECT_TRUE(mac.has("gll_packHalf2x16") && mac.has("#ifdef gll_INT64"));
    EXPECT_FALSE(mac.has("bitCount"));
}

TEST(Print, NeverRedefinesABuiltIn)
{
    Written result = print({"packHalf2x16", "findLSB", "findLSB"}, "webgl2", "");
    EXPECT_FALSE(result.has("packHalf2x16("));
    const std::string scalar = "int findLSB(highp uint value_)";
    EXPECT_TRUE(result.has(scalar));
    EXPECT_EQ(result.text.find(scalar), result.text.rfind(scalar));
}

TEST(Print, RefusesWrongCalls)
{
    EXPECT_STREQ(print({"bitcount"}, "gl330").error.message,
                 "no polyfill for 'bitcount'; the nearest is 'bitCount'");
    for (const Written &result : {print({nullptr}, "gl330"), print({}, "avx2"), print({}, nullptr),
                                  print({}, "gl330", "gl_"), print({}, "gl330", "1a"),
                                  print({}, "gl330", "a__"), print({}, "gl330", "a();")}) {
        EXPECT_EQ(result.error.status, GLL_ERROR_ARGUMENT);
        EXPECT_EQ(result.text, "");
    }
}

TEST(Rewrite, LeavesAloneWhatNeedsNothing)
{
    for (const std::string source :
         {"", "#version 330\r\nint f(int x) { return bitCount(x); }", "/* never closed \xff",
          "#version 330\n// #extension GL_MESA_shader_integer_functions : require\n"})
        EXPECT_EQ(rewrite(source).text, source);
    const std::string native = header + "int f(int x) { return bitCount(x); }";
    EXPECT_EQ(rewrite(native, "p_", GLL_ARB_SHADING_LANGUAGE_PACKING).text, native);
}

TEST(Rewrite, KeepsCallsThatTheVersionHas)
{
    const std::string code = "int f(int x) { return bitCount(x); }";
    EXPECT_EQ(rewrite("#version 400\n" + mesa + code).text, "#version 400\n\n" + code);
}

TEST(Rewrite, RenamesOnlyCallsOfEnabledExtensions)
{
    Written result =
        rewrite(header + "uniform int findLSB; int average(int x);\n"
                         "int f() { return bitCount /**/ (findLSB) + average(s.ldexp); }");
    EXPECT_TRUE(result.has("#line 3\nuniform int findLSB; int average(int x);\n"
                           "int f() { return p_bitCount /**/ (findLSB) + average(s.ldexp); }"));
    EXPECT_FALSE(result.has("p_findLSB"));
}

TEST(Rewrite, GivesCallsBackWhereTheExtensionStaysOff)
{
    Written result = rewrite("#version 330\n#if A\n" + mesa + "#endif\nint n = bitCount(x);");
    EXPECT_TRUE(result.has("#if A\n#define p_ENABLED_MESA_shader_integer_functions\n#endif\n"));
    EXPECT_TRUE(
        result.has("#ifdef p_ENABLED_MESA_shader_integer_functions\nhighp int p_bitCount("));
    EXPECT_TRUE(result.has("#else\n#define p_bitCount bitCount\n#endif\n"));
}

TEST(Rewrite, AnswersTestsOfTheExtensionsMacros)
{
    EXPECT_EQ(rewrite("#ifndef GL_ARB_shading_language_packing\n"
                      "#elif defined GL_ARB_shading_language_packing && defined(GL_ES)\n"
                      "#elif GL_INTEL_shader_integer_functions2 == 1\n")
                  .text,
              "#if 0\n#elif 1  && defined(GL_ES)\n#elif 1 == 1\n");
}

TEST(Rewrite, CountsLinesAsTheVersionAndTheShaderDo)
{
    const std::string code = "int f(int x) { return findMSB(x); }";
    EXPECT_TRUE(rewrite("#version 150\n" + mesa + code).has("#line 2\nint f("));
    EXPECT_TRUE(rewrite("#version 300 es\n" + mesa + code).has("#line 3\nint f("));
    EXPECT_TRUE(rewrite("#version 330\n#line 100\n#extension all : warn\n" + mesa + code)
                    .has("#line 102\nint f("));
    EXPECT_TRUE(rewrite("#version 330\n#line 010\n#extension all : warn\n" + mesa + code)
                    .has("#line 10\nint f("));
}

TEST(Rewrite, GivesEachSourceItsOwnPrefix)
{
    auto prefix_of = [](const std::string &function) {
        std::string text = rewrite(header + "int " + function + "{ findLSB(x); }", nullptr).text;
        return text.substr(text.find("#ifndef"), 20);
    };
    EXPECT_EQ(prefix_of("f(int x)"), prefix_of("f(int x)"));
    EXPECT_NE(prefix_of("f(int x)"), prefix_of("g(int x)"));
}

TEST(Rewrite, SaysWhyItCannot)
{
    Written old = rewrite("#version 120\n\n" + mesa);
    EXPECT_EQ(old.error.status, GLL_ERROR_UNSUPPORTED);
    EXPECT_EQ(old.error.line, 3u);
    Written tangled = rewrite("#version 330\n" + repeat("#if A\nint a;\n#endif\n", 100) + mesa +
                              "#extension all : warn\n" + "int f(int x) { return findMSB(x); }");
    EXPECT_EQ(tangled.error.status, GLL_ERROR_LIMIT);
    EXPECT_EQ(old.text + tangled.text, "");
}

TEST(Fold, GivesValues)
{
    const std::pair<const char *, const char *> rows[] = {
        {"bitCount(0xF0u)", "int(4)"},
        {"findMSB(ivec3(-1, 010, 1 << 4 + 1))", "ivec3(-1, 3, 5)"},
        {"bitfieldReverse(1)", "int(int(0x80000000u))"},
        {"bitfieldExtract(uvec2(~0), 2 * (1 + 1), 9 % 6)", "uvec2(7u)"},
        {"packUnorm4x8(vec4(vec2(1, 0.), .2f, 1e9))", "uint(0xff3300ffu)"},
        {"ldexp(3, -1)", "float(1.5)"},
        {"ldexp(-1.0, 200)", "float(uintBitsToFloat(0xff800000u))"},
        {"unpackDouble2x32(1.5lf)", "uvec2(0u, 0x3ff80000u)"},
        {"addSaturate(0xfffffffffffffffeul, 5u)", "uint64_t(0xfffffffffffffffful)"},
        {"countTrailingZeros(packHalf2x16(vec2(0)))", "uint(32u)"},
        {"bitCount(\n3\n)", "int(2)\n\n"},
        {"#define N (3 + 4)\nconst uint m = N, k = 1u; bitCount(m)",
         "#define N (3 + 4)\nconst uint m = N, k = 1u; int(3)"},
    };
    for (auto [source, expected] : rows)
        EXPECT_EQ(fold(source), expected);
}

TEST(Fold, EnablesTheBitCastThatItWrites)
{
    EXPECT_EQ(fold("#version 150\nldexp(1.0, 200)"),
              "#version 150\n\n#extension GL_ARB_shader_bit_encoding : enable\n#line 1\n"
              "float(uintBitsToFloat(0x7f800000u))");
}

TEST(Fold, LeavesWhatIsUnsure)
{
    for (const char *source : {
             "bitCount(x)",
             "bitCount(1.5)",
             "bitCount(1, 2)",
             "bitCount(4294967296)",
             "bitCount(09)",
             "bitCount(ivec2(1, 2, 3))",
             "bitCount(ivec2(1) + ivec3(1))",
             "bitCount(--1)",
             "uaddCarry(1u, 2u, 3u)",
             "s.bitCount(1)",
             "bitCount(1",
             "int bitCount(int x); bitCount(1)",
             "int n = 1; bitCount(n)",
             "const int n = 1; void f(int n) { bitCount(n); }",
             "const int n = 1; void f() { int a, n; bitCount(n); }",
             "const int n = n; bitCount(n)",
             "const int n = 1;\n#define F(n) bitCount(n)\n",
             "#define N 1 + 2\nbitCount(N * 2)",
             "#if A\n#define N 1\n#else\n#define N 3\n#endif\nbitCount(N)",
             "#define vec2 dvec2\npackHalf2x16(vec2(1))",
         })
        EXPECT_EQ(fold(source), source);
}

TEST(Fold, StopsAtGreatDepth)
{
    const std::string deep = "bitCount(" + repeat("(", 50000) + "1" + repeat(")", 50001);
    EXPECT_EQ(fold(deep), deep);
}

} // namespace
