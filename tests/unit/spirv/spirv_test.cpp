// The SPIR-V reader, importer and patcher on input that is odd, refused, cut or garbled.
#include "support/support.h"

#include <algorithm>
#include <cstring>
#include <gtest/gtest.h>
#include <pthread.h>
#include <random>

namespace
{

struct Outcome {
    gll_error error = support::no_error();
    std::string bytes;
};

Outcome translate(std::string_view module, gll_format format, const char *passes = nullptr)
{
    Outcome outcome;
    gll_options options = support::options(passes);
    outcome.error.status = gll_translate(module.data(), module.size(), &options, format,
                                         support::append_to_string, &outcome.bytes, &outcome.error);
    return outcome;
}

std::string tool(std::vector<std::string> command, const std::string &input)
{
    support::TemporaryFolder folder;
    command.insert(command.end(), {"-o", folder / "module"});
    support::Finished finished = support::run(command, input);
    if (finished.status != 0)
        throw std::runtime_error(finished.out + finished.err);
    return support::read_file(folder / "module");
}

std::string from_glsl(const std::string &source, const char *stage = "comp",
                      const char *rules = "-V")
{
    return tool({"glslangValidator", rules, "--stdin", "-S", stage}, "#version 450\n" + source);
}

std::string sample(const std::string &name)
{
    return tool({"glslangValidator", "--target-env", "vulkan1.1",
                 support::source_path("tests/conformance/spirv/shaders/" + name)},
                "");
}

// A compute shader with these instructions in main, and others before and after its types.
std::string assemble(const std::string &body, const std::string &declarations = "",
                     const std::string &capabilities = "")
{
    return tool({"spirv-as", "--target-env", "spv1.3", "-"}, "OpCapability Shader\n" +
                                                                 capabilities + R"(
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        %true = OpConstantTrue %bool
        %one = OpConstant %uint 1
        %half = OpConstant %float 0.5
        )" + declarations + R"(
        %main = OpFunction %void None %signature
        %entry = OpLabel
        )" + body + "\nOpReturn\nOpFunctionEnd\n");
}

void set_word(std::string &module, size_t index, uint32_t word)
{
    std::memcpy(&module[4 * index], &word, sizeof word);
}

testing::AssertionResult fails(const Outcome &outcome, gll_status status, const char *pattern)
{
    if (outcome.error.status == status &&
        testing::internal::RE::PartialMatch(outcome.error.message, pattern))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << outcome.error.status << ": " << outcome.error.message;
}

class Spirv : public testing::Test
{
    void SetUp() override
    {
        static const bool has_tools = support::run({"spirv-as", "--version"}).status == 0 &&
                                      support::run({"glslangValidator", "--version"}).status == 0;
        if (!has_tools)
            GTEST_SKIP() << "needs spirv-as and glslangValidator";
    }
};

TEST_F(Spirv, ErrorsNameTheInstructionAndItsOffset)
{
    const struct {
        gll_status status;
        const char *message;
        const char *body;
        const char *declarations;
    } cases[] = {
        {GLL_ERROR_INVALID, "^word 47: OpIAdd: expected an integer operand, found float",
         "%x = OpIAdd %uint %one %half", ""},
        {GLL_ERROR_INVALID, "^word 47: OpFAdd: expected uint, found float",
         "%x = OpFAdd %uint %half %half", ""},
        {GLL_ERROR_INVALID, "^word 47: OpNot: .* is never defined", "%x = OpNot %uint %absent", ""},
        {GLL_ERROR_INVALID, "OpNot: .*not available here", "%x = OpNot %uint %x", ""},
        {GLL_ERROR_INVALID, "OpLoad: .*expected a pointer, found OpConstant",
         "%x = OpLoad %uint %one", ""},
        {GLL_ERROR_INVALID, "OpCompositeExtract: uint has no part 0",
         "%x = OpCompositeExtract %uint %one 0", ""},
        {GLL_ERROR_INVALID, "OpBranch: unstructured control flow",
         "OpBranch %again\n%again = OpLabel\nOpBranch %again\n%dead = OpLabel", ""},
        {GLL_ERROR_INVALID, "OpBranch: unstructured control flow",
         "OpBranchConditional %true %left %right\n%left = OpLabel\nOpBranch %join\n"
         "%right = OpLabel\nOpBranch %join\n%join = OpLabel",
         ""},
        {GLL_ERROR_INVALID, "OpFunctionCall: recursion: 'main'", "%x = OpFunctionCall %void %main",
         ""},
        {GLL_ERROR_INVALID, "OpStore: 'variable[0-9]+' cannot be written to", "OpStore %in %one",
         "%pointer = OpTypePointer Input %uint\n%in = OpVariable %pointer Input"},
        {GLL_ERROR_LIMIT, "OpTypeArray: ", "",
         "%many = OpConstant %uint 4000000000\n%array = OpTypeArray %uint %many"},
        {GLL_ERROR_LIMIT, "OpConstantNull: .*out of all proportion", "",
         "%many = OpConstant %uint 16000000\n%array = OpTypeArray %uint %many\n"
         "%zeros = OpConstantNull %array"},
    };
    for (const auto &row : cases) {
        EXPECT_TRUE(fails(translate(assemble(row.body, row.declarations), GLL_FORMAT_IR),
                          row.status, row.message))
            << row.message;
    }
}

TEST_F(Spirv, NamesAnUnsupportedCapability)
{
    EXPECT_TRUE(fails(translate(assemble("", "", "OpCapability RayQueryKHR"), GLL_FORMAT_IR),
                      GLL_ERROR_UNSUPPORTED, "^word 7: OpCapability: the capability RayQueryKHR"));
}

TEST_F(Spirv, RefusesArgumentsThatCopyingWouldKeepApart)
{
    const std::string callee = R"(
        %pointer = OpTypePointer Function %uint
        %takes_two = OpTypeFunction %void %pointer %pointer
        %callee = OpFunction %void None %takes_two
        %written = OpFunctionParameter %pointer
        %read = OpFunctionParameter %pointer
        %start = OpLabel
        OpStore %written %one
        %value = OpLoad %uint %read
        OpReturn
        OpFunctionEnd)";
    const std::string call =
        "%a = OpVariable %pointer Function\n%b = OpVariable %pointer Function\n"
        "%x = OpFunctionCall %void %callee %a ";
    EXPECT_STREQ(translate(assemble(call + "%b", callee), GLL_FORMAT_IR).error.message, "");
    EXPECT_TRUE(fails(translate(assemble(call + "%a", callee), GLL_FORMAT_IR),
                      GLL_ERROR_UNSUPPORTED, "OpFunctionCall: .* in two ways"));
}

TEST_F(Spirv, ChecksTheHeader)
{
    std::string module = assemble("");
    set_word(module, 3, UINT32_MAX);
    EXPECT_TRUE(fails(translate(module, GLL_FORMAT_IR), GLL_ERROR_LIMIT, "^word 3: "));
    set_word(module, 3, 4);
    EXPECT_TRUE(fails(translate(module, GLL_FORMAT_IR), GLL_ERROR_INVALID, "id 4 is out of range"));
    set_word(module, 1, 0x20000);
    EXPECT_TRUE(fails(translate(module, GLL_FORMAT_IR), GLL_ERROR_UNSUPPORTED, "^word 1: "));
}

TEST_F(Spirv, RefusesWhatRetypingCannotKeep)
{
    const std::string start = "#extension GL_ARB_gpu_shader_int64 : enable\n"
                              "#extension GL_EXT_shader_atomic_int64 : enable\n"
                              "layout(binding = 0) buffer B { uint64_t total; };\n";
    std::string atomic = tool({"glslangValidator", "-V", "-g", "--stdin", "-S", "comp"},
                              "#version 450\n" + start + "void main() { atomicAdd(total, 1ul); }");
    Outcome refused = translate(atomic, GLL_FORMAT_SPIRV, "int64");
    EXPECT_TRUE(fails(refused, GLL_ERROR_UNSUPPORTED, "64-bit atomics.*OpAtomicIAdd at word"));
    EXPECT_EQ(refused.error.line, 5u);
}

TEST_F(Spirv, PassesAnUnknownInstructionThrough)
{
    const std::string unknown("\xf0\xff\x02\x00\x2a\x00\x00\x00", 8);
    std::string module = assemble("%x = OpBitCount %uint %one\n!0x0002fff0 !42");
    std::string patched = translate(module, GLL_FORMAT_SPIRV, "bitcount").bytes;
    EXPECT_GT(patched.size(), module.size());
    EXPECT_NE(patched.find(unknown), std::string::npos);
    EXPECT_TRUE(fails(translate(module, GLL_FORMAT_IR), GLL_ERROR_UNSUPPORTED, "opcode 65520"));
}

// Opcode 47 lies among those of the constants, and nothing checks an unknown instruction's ids.
TEST_F(Spirv, DoesNotTakeAnUnknownOpcodeForAConstant)
{
    for (const char *words : {"!0x0003002f %bool !0x7fffffff", "!0x0003002f %bool %one"}) {
        std::string module = assemble("", std::string("OpNoLine\n") + words);
        EXPECT_TRUE(fails(translate(module, GLL_FORMAT_IR), GLL_ERROR_UNSUPPORTED, "opcode 47"));
    }
}

TEST_F(Spirv, TakesEitherByteOrderAtAnyAddress)
{
    std::string module = sample("memory.comp");
    std::string expected = translate(module, GLL_FORMAT_IR).bytes;
    std::string shifted = " " + module;
    EXPECT_EQ(translate(std::string_view(shifted).substr(1), GLL_FORMAT_IR).bytes, expected);
    for (auto word = module.begin(); word != module.end(); word += 4)
        std::reverse(word, word + 4);
    EXPECT_EQ(translate(module, GLL_FORMAT_IR).bytes, expected);
    EXPECT_EQ(translate(module, GLL_FORMAT_SPIRV).bytes, module);
    EXPECT_NE(expected.find("(function move"), std::string::npos);
}

TEST_F(Spirv, SpecialisesConstants)
{
    std::string module = sample("memory.comp");
    const gll_specialization values[] = {{0, 16}, {1, 7}};
    gll_options options = support::options();
    options.specializations = values;
    options.specialization_count = 2;
    Outcome outcome;
    support::check(gll_translate(module.data(), module.size(), &options, GLL_FORMAT_IR,
                                 support::append_to_string, &outcome.bytes, &outcome.error),
                   outcome.error);
    EXPECT_NE(outcome.bytes.find("(workgroup 16 2 1)"), std::string::npos);
    EXPECT_NE(outcome.bytes.find("(array dvec4 5) sums"), std::string::npos); // 7 * 2 % 5 + 1
}

TEST_F(Spirv, ReadsNoContractionAsPrecise)
{
    const std::string start = "layout(binding = 0) buffer B { float a, b, c; }; void main() { ";
    auto text = [&](const char *body) {
        return translate(from_glsl(start + body), GLL_FORMAT_IR).bytes;
    };
    EXPECT_NE(text("precise float r = a * b + c; c = r; }").find("precise"), std::string::npos);
    EXPECT_EQ(text("float r = a * b + c; c = r; }").find("precise"), std::string::npos);
}

std::string nested_ifs(int depth)
{
    std::string opening, closing;
    for (int i = 0; i < depth; i++) {
        std::string arm = "%arm" + std::to_string(i), end = "%end" + std::to_string(i);
        opening.append("OpSelectionMerge ").append(end).append(" None\nOpBranchConditional %true ");
        opening.append(arm).append(" ").append(end).append("\n").append(arm).append(" = OpLabel\n");
        closing.insert(
            0,
            std::string("OpBranch ").append(end).append("\n").append(end).append(" = OpLabel\n"));
    }
    return assemble(opening + closing);
}

Outcome import_on_the_stated_stack(const std::string &module)
{
    std::pair<const std::string &, Outcome> work(module, {});
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, GLL_STACK_SIZE);
    pthread_t thread;
    auto run = [](void *argument) -> void * {
        auto *asked = static_cast<decltype(&work)>(argument);
        asked->second = translate(asked->first, GLL_FORMAT_IR);
        return nullptr;
    };
    pthread_create(&thread, &attributes, run, &work);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return work.second;
}

TEST_F(Spirv, LimitsNesting)
{
    EXPECT_EQ(import_on_the_stated_stack(nested_ifs(990)).error.status, GLL_OK);
    EXPECT_TRUE(
        fails(import_on_the_stated_stack(nested_ifs(3000)), GLL_ERROR_LIMIT, "nests deeper"));
}

// None of these nests in SPIR-V, and so none may reach the tree's limit.
TEST_F(Spirv, KeepsLongCodeShallow)
{
    std::string chain = "%x0 = OpNot %uint %one\n", exits, cases;
    for (int i = 1; i < 1500; i++) {
        std::string number = std::to_string(i);
        chain.append("%x")
            .append(number)
            .append(" = OpNot %uint %x")
            .append(std::to_string(i - 1))
            .append("\n");
        exits.append("if (n == ").append(number).append(") continue;\n");
        cases.append("case ").append(number).append(": n += 3;\n");
    }
    const std::string start = "layout(binding = 0) buffer B { int n; }; void main() { ";
    const std::string modules[] = {assemble(chain),
                                   from_glsl(start + "for (; n < 9; n++) {" + exits + "} }"),
                                   from_glsl(start + "switch (n) {" + cases + "} }")};
    for (const std::string &module : modules)
        EXPECT_STREQ(import_on_the_stated_stack(module).error.message, "");
}

TEST_F(Spirv, RefusesEveryCutModule)
{
    std::string module = sample("stages.tesc");
    for (size_t size = 4; size < module.size(); size++) {
        std::string cut = module.substr(0, size);
        ASSERT_TRUE(fails(translate(cut, GLL_FORMAT_IR), GLL_ERROR_INVALID, "")) << size;
    }
}

// The self-check validates whatever is imported, and reports a bad tree as an internal error.
TEST_F(Spirv, SurvivesGarbledModules)
{
    const char *asked = std::getenv("GLL_GARBLED_MODULES");
    const long rounds = asked ? std::strtol(asked, nullptr, 10) : 1000;
    std::mt19937 random(1);
    for (const char *name : {"memory.comp", "textures.frag", "stages.geom"}) {
        const std::string plain = sample(name);
        const std::string forms[] = {plain, tool({"spirv-opt", "-O", "-"}, plain)};
        long accepted = 0;
        for (long round = 0; round < rounds; round++) {
            std::string module = forms[round % 2];
            size_t index = 5 + random() % (module.size() / 4 - 5);
            uint32_t word, other;
            std::memcpy(&word, &module[4 * index], sizeof word);
            std::memcpy(&other, &module[random() % (module.size() / 4) * 4], sizeof other);
            const uint32_t choices[] = {other, word + 1, word - 1, word ^ 1u << random() % 32,
                                        (word & 0xffff0000) | uint32_t(random() % 400)};
            set_word(module, index, choices[random() % 5]);

            Outcome imported = translate(module, GLL_FORMAT_IR);
            Outcome patched = translate(module, GLL_FORMAT_SPIRV, round % 8 < 2 ? "exact" : "sub");
            for (const Outcome *outcome : {&imported, &patched})
                ASSERT_NE(outcome->error.status, GLL_ERROR_INTERNAL)
                    << name << ", round " << round << ": " << outcome->error.message;
            if (imported.error.status == GLL_OK) {
                ASSERT_STREQ(translate(imported.bytes, GLL_FORMAT_IR).error.message, "")
                    << name << ", round " << round;
                accepted++;
            }
        }
        EXPECT_GT(accepted, rounds / 20);
        EXPECT_LT(accepted, rounds);
    }
}

} // namespace
