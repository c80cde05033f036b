// Calls glslang, whose own C interface has no file names in errors.
#include "source/glslang/glslang.h"

#include "source/glslang/glslang_tree.h"

#include <glslang/MachineIndependent/iomapper.h>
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

EShMessages rules_of(const glslang_request &request)
{
    unsigned rules = EShMsgSuppressWarnings;
    if (request.task != GLSLANG_CHECK)
        rules |= EShMsgSpvRules | (request.vulkan ? EShMsgVulkanRules : 0U);
    return static_cast<EShMessages>(rules);
}

void configure(glslang::TShader &shader, const glslang_request &request, size_t index)
{
    using namespace glslang;
    shader.setStrings(request.texts + index, 1);
    if (request.task == GLSLANG_CHECK)
        return;
    if (request.has_older_overloading && request.has_older_overloading[index])
        gll_glslang_keep_older_overloading(shader);
    EShClient client = request.vulkan ? EShClientVulkan : EShClientOpenGL;
    shader.setEnvInput(EShSourceGlsl, shader.getStage(), client, 100);
    shader.setEnvClient(client, request.vulkan ? EShTargetVulkan_1_1 : EShTargetOpenGL_450);
    shader.setEnvTarget(EShTargetSpv, request.spirv_1_3 ? EShTargetSpv_1_3 : EShTargetSpv_1_0);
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

gll_status parse(glslang::TShader &shader, const glslang_request &request, std::string &log)
{
    const TBuiltInResource limits = resources();
    if (!shader.parse(&limits, default_version, false, rules_of(request))) {
        log = shader.getInfoLog();
        return GLL_ERROR_INVALID;
    }
    if (TIntermNode *root = shader.getIntermediate()->getTreeRoot())
        log = gll_glslang_check_costs(*root);
    return log.empty() ? GLL_OK : GLL_ERROR_LIMIT;
}

bool is_wide(const glslang::TType &type)
{
    return type.containsDouble() || type.contains64BitInt();
}

// The locations that a type fills once its 64-bit numbers have become pairs of words.
int lowered_locations(const glslang::TType &type, bool is_uniform)
{
    int count = 0;
    if (type.isStruct()) {
        for (const glslang::TTypeLoc &member : *type.getStruct())
            count += lowered_locations(*member.type, is_uniform);
    } else {
        int rows = type.isMatrix() ? type.getMatrixRows() : type.getVectorSize();
        int columns = type.isMatrix() && (is_wide(type) || !is_uniform) ? type.getMatrixCols() : 1;
        count = columns * (is_wide(type) && rows > 2 ? 2 : 1);
    }
    return type.isSizedArray() ? count * type.getCumulativeArraySize() : count;
}

// Unlike the default resolver, this one's base steps around the numbers that the shader gives. But
// it counts too few locations for 64-bit variables, which need all of theirs when they are lowered.
class RoomyResolver : public glslang::TDefaultGlslIoResolver
{
  public:
    RoomyResolver(glslang::TIntermediate &shader, bool skip)
        : TDefaultGlslIoResolver(shader), linked(shader), skips_varyings(skip)
    {
    }

  private:
    glslang::TIntermediate &linked;
    bool skips_varyings;

    // 0 for a variable that is left to the base.
    static int room_for(const glslang::TVarEntryInfo &entry)
    {
        const glslang::TType &type = entry.symbol->getType();
        if (!is_wide(type) || type.isBuiltIn() || type.getBasicType() == glslang::EbtBlock)
            return 0;
        int count = lowered_locations(type, type.getQualifier().isUniform());
        bool is_per_vertex = type.isSizedArray() && type.getQualifier().isArrayedIo(entry.stage);
        return is_per_vertex ? count / type.getOuterArraySize() : count;
    }

    int space_of(const glslang::TVarEntryInfo &entry)
    {
        const glslang::TQualifier &qualifier = entry.symbol->getQualifier();
        if (qualifier.isUniform())
            return buildStorageKey(EShLangCount, glslang::EvqUniform);
        return buildStorageKey(qualifier.isPipeInput() ? preStage : currentStage,
                               glslang::EvqInOut);
    }

    bool assign(glslang::TVarEntryInfo &entry)
    {
        if (!room_for(entry) || entry.symbol->getQualifier().hasLocation())
            return false;
        entry.newLocation = getFreeSlot(space_of(entry), 0, room_for(entry));
        return true;
    }

    void reserverStorageSlot(glslang::TVarEntryInfo &entry, TInfoSink &sink) override
    {
        TDefaultGlslIoResolver::reserverStorageSlot(entry, sink);
        const glslang::TQualifier &qualifier = entry.symbol->getQualifier();
        if (room_for(entry) && qualifier.hasLocation())
            reserveSlot(space_of(entry), static_cast<int>(qualifier.layoutLocation),
                        room_for(entry));
    }

    int resolveUniformLocation(EShLanguage stage, glslang::TVarEntryInfo &entry) override
    {
        if (!assign(entry))
            return TDefaultGlslIoResolver::resolveUniformLocation(stage, entry);
        // This OpSourceExtension tells the patcher that no host relies on where the parts lie.
        if (entry.symbol->isArray() || entry.symbol->isStruct())
            linked.addRequestedExtension(
                ("GLL_assigned_location_" + std::to_string(entry.newLocation)).c_str());
        return entry.newLocation;
    }

    int resolveInOutLocation(EShLanguage stage, glslang::TVarEntryInfo &entry) override
    {
        bool is_input = entry.symbol->getQualifier().isPipeInput();
        if (skips_varyings && stage != (is_input ? EShLangVertex : EShLangFragment))
            return entry.newLocation = -1;
        return assign(entry) ? entry.newLocation
                             : TDefaultGlslIoResolver::resolveInOutLocation(stage, entry);
    }
};

bool assign_locations(glslang::TProgram &program, const glslang_request &request)
{
    RoomyResolver resolver(*program.getIntermediate(language_of(request.stage)),
                           request.skips_varyings);
    glslang::TGlslIoMapper mapper;
    return program.mapIO(&resolver, &mapper);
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
    std::list<glslang::TShader> shaders;
    glslang::TProgram program; // points into the shaders, so it is destroyed first
    for (size_t i = 0; i < request.text_count; i++) {
        glslang::TShader &shader = shaders.emplace_back(language);
        configure(shader, request, i);
        if (gll_status status = parse(shader, request, output))
            return status;
        program.addShader(&shader);
    }
    if (!program.link(rules_of(request))) {
        output = program.getInfoLog();
        return GLL_ERROR_INVALID;
    }
    if (request.task == GLSLANG_CHECK)
        return GLL_OK;

    glslang::TIntermediate &linked = *program.getIntermediate(language);
    output = request.needs_own_locations ? gll_glslang_check_locations(linked) : "";
    if (!output.empty())
        return GLL_ERROR_UNSUPPORTED;
    if (!request.assign_locations) {
        gll_glslang_declare_in_order(linked);
    } else if (!assign_locations(program, request)) {
        output = program.getInfoLog();
        return GLL_ERROR_INVALID;
    }
    return write_spirv(linked, request.emit_lines, output);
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
