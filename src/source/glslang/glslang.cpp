// Calls glslang, through what is public in releases 12 to 16. Its C interface has no file names in
// errors.
#include "source/glslang/glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstdlib>
#include <cstring>
#include <list>

namespace
{

constexpr int default_version = 110;

// glslang's defaults are lower than drivers' limits, and it refuses a shader that is past them.
TBuiltInResource resources()
{
    TBuiltInResource limits = *GetDefaultResources();
    limits.maxAtomicCounterBindings = 128;
    limits.maxCombinedTextureImageUnits = 256;
    limits.maxComputeWorkGroupSizeZ = 1024;
    limits.maxGeometryOutputVertices = 1024;
    limits.minProgramTexelOffset = -32;
    limits.maxProgramTexelOffset = 31;
    return limits;
}

EShLanguage language_of(gll_stage stage)
{
    switch (stage) {
    case GLL_STAGE_VERTEX: return EShLangVertex;
    case GLL_STAGE_TESS_CONTROL: return EShLangTessControl;
    case GLL_STAGE_TESS_EVALUATION: return EShLangTessEvaluation;
    case GLL_STAGE_GEOMETRY: return EShLangGeometry;
    case GLL_STAGE_FRAGMENT: return EShLangFragment;
    default: return EShLangCompute;
    }
}

bool is_for_spirv(const glslang_request &request)
{
    return request.task != GLSLANG_CHECK || request.vulkan;
}

EShMessages rules_of(const glslang_request &request)
{
    unsigned rules = EShMsgSuppressWarnings;
    if (is_for_spirv(request))
        rules |= EShMsgSpvRules | (request.vulkan ? EShMsgVulkanRules : 0U);
    return static_cast<EShMessages>(rules);
}

void configure(glslang::TShader &shader, const glslang_request &request, size_t index)
{
    using namespace glslang;
    shader.setStrings(request.texts + index, 1);
    if (!is_for_spirv(request))
        return;
    EShClient client = request.vulkan ? EShClientVulkan : EShClientOpenGL;
    shader.setEnvInput(EShSourceGlsl, shader.getStage(), client, 100);
    shader.setEnvClient(client, request.vulkan ? EShTargetVulkan_1_1 : EShTargetOpenGL_450);
    shader.setEnvTarget(EShTargetSpv, request.spirv_1_3 ? EShTargetSpv_1_3 : EShTargetSpv_1_0);
    // With these, the source need not state its numbers. glslang is never asked to assign them.
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
}

gll_status preprocess(const glslang_request &request, std::string &output)
{
    glslang::TShader shader(language_of(request.stage));
    glslang::TShader::ForbidIncluder includer;
    const TBuiltInResource limits = resources();
    configure(shader, request, 0);
    if (shader.preprocess(&limits, default_version, ENoProfile, false, false, rules_of(request),
                          &output, includer))
        return GLL_OK;
    output = shader.getInfoLog();
    return GLL_ERROR_INVALID;
}

gll_status write_spirv(const glslang::TIntermediate &linked, bool emit_lines, std::string &output)
{
    std::vector<unsigned> words;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions options;
    options.generateDebugInfo = emit_lines;
    glslang::GlslangToSpv(linked, words, &logger, &options);
    output = logger.getAllMessages();
    if (output.find("Missing functionality") != std::string::npos)
        return GLL_ERROR_UNSUPPORTED;
    output.assign(reinterpret_cast<const char *>(words.data()), words.size() * sizeof words[0]);
    return GLL_OK;
}

gll_status compile(const glslang_request &request, std::string &output)
{
    EShLanguage language = language_of(request.stage);
    const TBuiltInResource limits = resources();
    std::list<glslang::TShader> shaders;
    glslang::TProgram program; // points into the shaders, so it is destroyed first
    for (size_t i = 0; i < request.text_count; i++) {
        glslang::TShader &shader = shaders.emplace_back(language);
        configure(shader, request, i);
        if (!shader.parse(&limits, default_version, false, rules_of(request))) {
            output = shader.getInfoLog();
            return GLL_ERROR_INVALID;
        }
        program.addShader(&shader);
    }
    if (!program.link(rules_of(request))) {
        output = program.getInfoLog();
        return GLL_ERROR_INVALID;
    }
    if (request.task == GLSLANG_CHECK)
        return GLL_OK;
    return write_spirv(*program.getIntermediate(language), request.emit_lines, output);
}

struct Process {
    Process()
    {
        glslang::InitializeProcess();
    }

    ~Process()
    {
        glslang::FinalizeProcess();
    }
};

} // namespace

gll_status gll_glslang_run(const glslang_request *request, char **output, size_t *size)
{
    *output = nullptr;
    try {
        static const Process process;
        std::string result;
        gll_status status = request->task == GLSLANG_PREPROCESS ? preprocess(*request, result)
                                                                : compile(*request, result);
        *size = result.size();
        *output = static_cast<char *>(std::malloc(*size + 1));
        if (!*output)
            return GLL_ERROR_OUT_OF_MEMORY;
        std::memcpy(*output, result.c_str(), *size + 1);
        return status;
    } catch (const std::exception &) {
        return GLL_ERROR_OUT_OF_MEMORY;
    }
}
