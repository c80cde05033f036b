// IR text and Mesa logs: what is read, what is printed, and what is refused.
#include "support/support.h"

#include <gtest/gtest.h>
#include <map>
#include <sstream>

using namespace support;

static std::string reprint(const std::string &text)
{
    return print(read_shader(text));
}

static std::string in_main(const std::string &statements, const std::string &globals = "")
{
    return "(" + globals + "(function main (signature void (parameters) (\n" + statements +
           "\n))))";
}

// "line:column: message", or "" if the text is accepted.
static std::string refusal(const std::string &text)
{
    try {
        read_shader(text);
    } catch (const std::runtime_error &error) {
        return error.what();
    }
    return "";
}

static std::string squeezed(const std::string &text)
{
    std::istringstream words(text);
    std::string result;
    for (std::string word; words >> word;)
        result += (result.empty() ? "" : " ") + word;
    return result;
}

static bool has(const std::string &text, const std::string &part)
{
    return squeezed(text).find(part) != std::string::npos;
}

static std::string repeated(const std::string &text, int times)
{
    std::string result;
    while (times-- > 0)
        result += text;
    return result;
}

TEST(Text, EveryFormPrintsAsItWasRead)
{
    std::string text = read_file(source_path("tests/unit/core/every-form.ir"));
    EXPECT_EQ(reprint(text), text.substr(text.find("\n(") + 1));
}

TEST(Text, ACloneOutlivesItsOriginal)
{
    std::string text = read_file(source_path("tests/unit/core/every-form.ir"));
    gll_shader *copy = nullptr;
    ASSERT_EQ(gll_shader_clone(read_shader(text).get(), &copy, nullptr), GLL_OK);
    EXPECT_EQ(print(Shader(copy, gll_shader_free)), reprint(text));
}

TEST(Text, HowAFileWasSavedChangesNothing)
{
    const std::string clean = read_file(source_path("examples/brightness.ir"));
    std::string windows, tabs;
    for (char c : clean) {
        windows += c == '\n' ? "\r\n" : std::string(1, c);
        tabs += c == ' ' ? '\t' : c;
    }
    for (const std::string &saved :
         {windows, tabs, "\xef\xbb\xbf" + windows, clean.substr(0, clean.size() - 1),
          "; \xe6\xb3\xa8\xe9\x87\x88 (\n" + clean + "; \xd0\xba\xd0\xbe\xd0\xbd\xd0\xb5\xd1\x86 )",
          "(app:12): WARNING: no display\nusing driver (llvmpipe\n" + clean + "done :)\n"})
        EXPECT_EQ(reprint(saved), reprint(clean)) << saved;
}

TEST(Text, ErrorsGiveThePlaceAndTheCause)
{
    const std::string f = "(declare () float f) ";
    const std::pair<std::string, std::string> cases[] = {
        {in_main("(assign (x) (var_ref f) (expression float ldexq (var_ref f)))", f),
         "2:43: unknown operator 'ldexq'; did you mean 'ldexp'?"},
        {in_main("(assign (x) (var_ref g) (var_ref f))", f),
         "2:22: unknown variable 'g'; did you mean 'f'?"},
        {in_main("(assign (x) (var_ref f) (constant int (1)))", f),
         "2:1: the assigned value: expected float, found int"},
        {in_main("(assign (x) (var_ref f) (expression float bit_count (var_ref f)))", f),
         "2:25: operand 1 of 'bit_count': expected integers, found float"},
        {in_main("(assign (x) (var_ref f) (expression float ldexp (var_ref f)))", f),
         "2:25: operands of 'ldexp': expected 2, found 1"},
        {in_main("(assign (x) (var_ref f) (expression float u2f (constant int (1))))", f),
         "2:43: the conversion from int to float is spelt 'i2f', not 'u2f'"},
        {in_main("(assign (x) (var_ref f) (swiz y (var_ref f)))", f),
         "2:25: float has no component 'y'"},
        {in_main("(assign (y) (var_ref f) (var_ref f))", f),
         "2:1: the write mask does not fit float"},
        {in_main("(declare () uint8_t b) (constant uint8_t (256))"),
         "2:43: '256' is not a value of type uint8_t"},
        {in_main("(declare () flaot x)"), "2:13: unknown type 'flaot'; did you mean 'float'?"},
        {in_main("(declare (unifrom) float x)"), "2:11: unknown qualifier 'unifrom'"},
        {in_main("  break"), "2:3: 'break' stands outside any loop"},
        {in_main("(call main ())"), "2:1: 'main' calls itself: recursion is not allowed"},
        {in_main("(call absent ())"), "2:1: unknown function 'absent'"},
        {in_main("(return (var_ref f))", f), "2:1: the returned value: expected void, found float"},
        {"(\n(declare () float f)\n", "2:21: expected a statement or ')', but the text ends: is it "
                                      "cut short, or a ')' missing?"},
        {"(\n(declare () float f))\n(declare () float g)\n)",
         "3:1: this stands outside the shader's list: is there a ')' too many above?"},
        {"(\n; caf\xe9\n)", "2:6: the byte 0xe9 is not UTF-8; save the file as UTF-8"},
        {"; note\r(\r)\r", "1:7: lines end in CR alone; save the file with LF or CRLF"},
        {"((declare () (array (array float 65536) 65536) a))",
         "1:14: a type is too large: the limits are 16777216 components and 1073741824 bytes"},
    };
    for (const auto &[text, message] : cases)
        EXPECT_EQ(refusal(text), message);
}

TEST(Text, NestingIsLimited)
{
    auto nested = [](int levels) {
        return in_main("(assign (x) (var_ref i) " +
                           repeated("(expression int - (var_ref i) ", levels) + "(var_ref i)" +
                           repeated(")", levels + 1),
                       "(declare () int i)");
    };
    EXPECT_TRUE(has(refusal(nested(GLL_MAX_NESTING - 1)), "deeper than the limit of 1000 levels"));
    EXPECT_TRUE(has(refusal(in_main(repeated("(loop (", 100000))), "deeper than the limit"));

    // Each `-` becomes two levels, and the output must still read back.
    Shader deepest = read_shader(nested(GLL_MAX_NESTING - 2));
    lower(deepest, "sub");
    EXPECT_EQ(reprint(print(deepest)), print(deepest));
}

TEST(Text, Mesa20FormsAreRead)
{
    std::string text = reprint(in_main(
        "(assign (var_ref b) (xyzw) (var_ref v) (txl vec4 (var_ref s) (swiz xy (var_ref v)) 0 1 ()"
        " (constant float (+INF))))",
        "(declare (auto) vec4 v) (declare () bool b) (declare (uniform) sampler2D s)"));
    EXPECT_TRUE(has(text, "(if (var_ref b) ( (assign (xyzw)")) << text;
    EXPECT_TRUE(has(text, "(var_ref v)) 0 0 1 () (constant float (inf)))")) << text;
}

TEST(Text, NamesakesAreToldApartByUse)
{
    std::string text = reprint(in_main(
        "(assign (xyzw) (var_ref p@4) (array_ref (var_ref p) (constant int (0))))",
        "(declare (shader_out) vec4 p) (declare (shader_in) (array vec4 3) p)"
        "(declare (temporary) int t) (declare (temporary) float t) (declare () int i)"
        "(assign (x) (var_ref t) (constant int (1))) (assign (x) (var_ref i) (var_ref t))"));
    EXPECT_TRUE(has(text, "(assign (xyzw) (var_ref p) (array_ref (var_ref p@1)")) << text;
    EXPECT_TRUE(has(text, "(declare (temporary) int t) ")) << text;
    EXPECT_TRUE(has(text, "(assign (x) (var_ref i) (var_ref t))")) << text;
}

TEST(Text, ALocalHidesAGlobalOnlyInItsBlock)
{
    std::string text =
        reprint(in_main("(loop ((declare () int x) (assign (x) (var_ref x) (var_ref x))"
                        " break)) (assign (x) (var_ref x) (constant float (1)))",
                        "(declare () float x)"));
    EXPECT_TRUE(
        has(text, "(assign (x) (var_ref x@1) (var_ref x@1)) break )) (assign (x) (var_ref x)"))
        << text;
}

TEST(Text, MembersOfUndefinedStructsLowerWhereTheirTypeFollows)
{
    auto with = [](const std::string &op) {
        return read_shader(in_main("(assign (x) (var_ref n) (expression int " + op +
                                       " (record_ref (var_ref u) bits)))",
                                   "(declare (uniform) UBO u) (declare () int n)"));
    };
    Shader counted = with("bit_count");
    lower(counted, "bitcount");
    EXPECT_FALSE(has(print(counted), "bit_count"));
    EXPECT_EQ(reprint(print(counted)), print(counted));

    gll_options wanted = options("findmsb");
    gll_error error = no_error();
    EXPECT_EQ(gll_shader_lower(with("find_msb").get(), &wanted, &error), GLL_ERROR_UNSUPPORTED);
    EXPECT_TRUE(has(error.message, "UBO.bits")) << error.message;
}

TEST(Log, YieldsEachShaderAndNamesThoseThatFailed)
{
    const std::string log = "GLSL source for fragment shader 3:\nvoid main()\n(\n) {}\n"
                            "GLSL IR for shader 3:\n(\n(declare () int a)\n)\n\n"
                            "GLSL source for vertex shader 4:\nnonsense\n"
                            "GLSL shader 4 failed to compile.\nGLSL shader 4 info log:\n"
                            "0:1(1): error: syntax error\n"
                            "GLSL IR for linked tessellation control program 5:\n(\n)\n"
                            "NIR IR for linked fragment program 5:\nimpl main {\n}\n";
    std::string text;
    gll_error error = no_error();
    check(gll_translate(log.data(), log.size(), nullptr, GLL_FORMAT_IR, append_to_string, &text,
                        &error),
          error);
    EXPECT_EQ(squeezed(text), "( (origin shader 3) (stage fragment) (declare () int a) ) "
                              "( (origin program 5) (stage tess_control) )");

    gll_reader *reader = nullptr;
    check(gll_reader_open(log.data(), log.size(), &reader, &error), error);
    EXPECT_TRUE(gll_reader_get_missing(reader, 0, &error));
    EXPECT_EQ(error.line, 12u);
    EXPECT_STREQ(error.message, "GLSL shader 4 failed to compile: 0:1(1): error: syntax error");
    EXPECT_FALSE(gll_reader_get_missing(reader, 1, &error));
    gll_reader_free(reader);
}

TEST(Log, WithoutIrNamesTheVariablesToSet)
{
    for (const char *log : {"", "PIGLIT: {\"result\": \"pass\" }\n",
                            "GLSL source for vertex shader 1:\nvoid main() {}\n"
                            "No GLSL IR for shader 1 (shader may be from cache)\n"})
        EXPECT_TRUE(
            has(refusal(log), "MESA_GLSL=dump MESA_DEBUG=1 MESA_SHADER_CACHE_DISABLE=true"));
}

// How often each word stands in IR text, apart from numbers and the @N of names.
static std::map<std::string, int> count_words(std::string text)
{
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == '(' || c == ')'; }, ' ');
    std::map<std::string, int> counts;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        char *end = nullptr;
        strtod(word.c_str(), &end);
        bool is_mask = word.find_first_not_of("xyzw") == std::string::npos;
        if (*end && !is_mask)
            counts[word.substr(0, word.find('@'))]++;
    }
    return counts;
}

TEST(Corpus, PrintingADumpLosesNoWord)
{
    std::vector<std::string> paths = list_files(shared_path("corpus/mesa-ir"), ".ir");
    if (paths.empty())
        GTEST_SKIP() << "no corpus";
    for (const std::string &path : paths) {
        std::string dump = read_file(path);
        std::map<std::string, int> printed = count_words(reprint(dump));
        for (const auto &[word, count] : count_words(dump)) {
            // Mesa runs two qualifiers together, and gives some initialisers an integer's type.
            if (word != "flathighp" && word != "smoothhighp" && word != "int" && word != "uint") {
                EXPECT_GE(printed[word], count) << word << " in " << path;
            }
        }
    }
}

TEST(Text, KeepsWhicheverPropertyOpensItemsThatHaveNoList)
{
    for (std::string property : {"(stage fragment)", "(workgroup 2 1 1)", "(origin shader 3)",
                                 "(layout early_fragment_tests)"})
        EXPECT_NE(reprint(property + "\n(declare (uniform) float x)").find(property),
                  std::string::npos);
}
