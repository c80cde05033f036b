/* Lowers SPIR-V for a device.
 *
 * The capabilities that a module declares choose the passes. The library knows nothing of the
 * device, so its output is then held to what the driver has:
 *
 *     it gained a type that is not enabled     that type's pass runs too
 *     a lowered capability had no use          it goes, with its extension
 *     it gained a float mode                   that goes, since the program never asked for it
 *     it gained non-uniform indexing           likewise
 *     it gained anything else that is lacking  it is refused
 *     the entry point became `main`            it gets its name back
 */
#include "layer/vulkan/code.h"

#include "glsl-lower/shader.h"
#include "layer/report.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION_WORD = 1, HEADER_WORDS = 5, ENTRY_NAME_WORD = 3 };

/* ---- Reading a module's declarations ---- */

typedef struct summary {
    feature_set features;
    uint32_t float_modes; /* see mode_bit */
    uint32_t indexing;    /* see indexing_bit */
    uint32_t entry_count;
    const uint32_t *first_entry;
    bool has_constants;
    bool has_subgroup_arithmetic;
} summary;

static SpvOp op_of(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static size_t length_of(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

static const char *name_of(const uint32_t *entry)
{
    return (const char *)&entry[ENTRY_NAME_WORD];
}

/* The five modes that take a width are in the same order as their capabilities. Each has four
 * bits, of which three stand for 16, 32 and 64. */
static uint32_t mode_bits(uint32_t number, uint32_t first, uint32_t widths)
{
    enum { MODE_COUNT = SpvExecutionModeRoundingModeRTZ - SpvExecutionModeDenormPreserve + 1 };
    return number - first < MODE_COUNT ? (widths / 16 & 7) << 4 * (number - first) : 0;
}

static uint32_t mode_bit(const uint32_t *instruction)
{
    return op_of(instruction) == SpvOpExecutionMode && length_of(instruction) == 4
               ? mode_bits(instruction[2], SpvExecutionModeDenormPreserve, instruction[3])
               : 0;
}

/* One bit for each kind of resource whose arrays may have a non-uniform index. */
static uint32_t indexing_bit(uint32_t capability)
{
    enum {
        FIRST = SpvCapabilityUniformBufferArrayNonUniformIndexing,
        LAST = SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
    };
    return capability >= FIRST && capability <= LAST ? 1U << (capability - FIRST) : 0;
}

static bool is_named_entry(const uint32_t *at)
{
    return op_of(at) == SpvOpEntryPoint && length_of(at) > ENTRY_NAME_WORD &&
           memchr(name_of(at), 0, (length_of(at) - ENTRY_NAME_WORD) * sizeof *at);
}

/* Stops at what is malformed: the library or the driver will judge that. */
static summary summarise(vulkan_code code)
{
    summary found = {0};
    size_t count = code.size / sizeof *code.words;
    if (count < HEADER_WORDS || code.words[0] != SpvMagicNumber)
        return found;
    const uint32_t *end = code.words + count;
    for (const uint32_t *at = code.words + HEADER_WORDS; at < end; at += length_of(at)) {
        SpvOp op = op_of(at);
        if (op == SpvOpFunction || length_of(at) == 0 || length_of(at) > (size_t)(end - at))
            break;
        if (op == SpvOpCapability && length_of(at) == 2) {
            found.features |= gll_vulkan_feature_of(at[1]);
            found.indexing |= indexing_bit(at[1]);
            found.has_subgroup_arithmetic |= at[1] == SpvCapabilityGroupNonUniformArithmetic;
        }
        if (is_named_entry(at) && found.entry_count++ == 0)
            found.first_entry = at;
        found.float_modes |= mode_bit(at);
        found.has_constants |= op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant;
    }
    return found;
}

vulkan_choices gll_vulkan_choices(vulkan_code code)
{
    summary found = summarise(code);
    return (vulkan_choices){found.has_constants, found.entry_count > 1};
}

/* ---- Calling the library ---- */

static const gll_options plain_options = {.size = sizeof plain_options,
                                          .dialect = {.version = 450, .vulkan = true}};

typedef struct output {
    uint32_t *words; /* from malloc */
    size_t size, capacity;
} output;

static bool append(void *context, const void *bytes, size_t size)
{
    output *out = context;
    if (size > out->capacity - out->size) {
        uint32_t *larger = realloc(out->words, 2 * out->size + size);
        if (!larger)
            return false;
        *out = (output){larger, out->size, 2 * out->size + size};
    }
    memcpy((char *)out->words + out->size, bytes, size);
    out->size += size;
    return true;
}

static bool read_constants(vulkan_copies *copies, const VkSpecializationInfo *given,
                           gll_options *options)
{
    gll_specialization *values = gll_vulkan_allocate(copies, given->mapEntryCount * sizeof *values);
    if (!values)
        return false;
    options->specializations = values;
    for (uint32_t i = 0; i < given->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &given->pMapEntries[i];
        if (entry->size > sizeof values->bits || entry->offset + entry->size > given->dataSize)
            continue;
        gll_specialization *value = &values[options->specialization_count++];
        value->id = entry->constantID;
        memcpy(&value->bits, (const char *)given->pData + entry->offset, entry->size);
    }
    return true;
}

/* Vulkan's bits, SPIR-V's models and the library's stages are in one order. The library has no
 * names for meshes and rays, so there all entry points stay. Narrow types leave only one. */
static void choose_entry(const summary *input, const vulkan_use *use, feature_set round,
                         gll_options *options)
{
    for (unsigned model = 0; model <= SpvExecutionModelGLCompute; model++) {
        bool is_chosen =
            use ? use->stage == 1U << model
                : round & FEATURES_NARROW && input->first_entry && input->first_entry[1] == model;
        if (is_chosen) {
            options->stage = (gll_stage)(GLL_STAGE_VERTEX + model);
            options->entry = use ? use->entry : name_of(input->first_entry);
        }
    }
}

/* Runs passes until nothing is left that the driver lacks, and notes in `*removed` what went. The
 * 64-bit types go first and alone: only the patcher keeps their constants and subgroup operations,
 * and narrow types need the tree. The first round applies the use for all. */
static gll_status translate(const vulkan_device *device, vulkan_code code, const vulkan_use *use,
                            gll_options options, feature_set *removed, output *out,
                            gll_error *error)
{
    summary current = summarise(code);
    feature_set allowed = (device->enabled | current.features) & ~device->lowered;
    for (feature_set left; (left = current.features & ~allowed & ~*removed);) {
        feature_set round = left & ~FEATURES_NARROW ? left & ~FEATURES_NARROW : left;
        pass_list passes = gll_vulkan_passes_for(round);
        options.passes = passes.names;
        choose_entry(&current, use, round, &options);
        output next = {0};
        gll_status status =
            gll_translate(code.words, code.size, &options, GLL_FORMAT_SPIRV, append, &next, error);
        free(out->words);
        *out = next;
        if (status != GLL_OK)
            return status;
        *removed |= round;
        code = (vulkan_code){out->words, out->size};
        current = summarise(code);
        options = plain_options;
        use = NULL;
    }
    return GLL_OK;
}

/* ---- Fitting the output to the driver ---- */

/* Takes a summary of what stays. */
static bool stays(const summary *kept, const uint32_t *instruction)
{
    if (op_of(instruction) == SpvOpExtension) {
        const char *name = (const char *)&instruction[1];
        return !strcmp(name, "SPV_KHR_16bit_storage")  ? kept->features & FEATURES_STORAGE16
               : !strcmp(name, "SPV_KHR_8bit_storage") ? kept->features & FEATURES_STORAGE8
                                                       : true;
    }
    if (op_of(instruction) != SpvOpCapability)
        return !(mode_bit(instruction) & ~kept->float_modes);
    uint32_t capability = instruction[1];
    uint32_t modes = mode_bits(capability, SpvCapabilityDenormPreserve, 16 | 32 | 64);
    return (!modes || modes & kept->float_modes) && !(indexing_bit(capability) & ~kept->indexing) &&
           !(gll_vulkan_feature_of(capability) & ~kept->features);
}

static size_t words_for(const char *name)
{
    return strlen(name) / sizeof(uint32_t) + 1;
}

/* `to` holds zeros. Gives the end of what it wrote. */
static uint32_t *write_renamed(uint32_t *to, const uint32_t *entry, const char *name)
{
    const uint32_t *interface = entry + ENTRY_NAME_WORD + words_for(name_of(entry));
    size_t interface_count = (size_t)(entry + length_of(entry) - interface);
    size_t length = ENTRY_NAME_WORD + words_for(name) + interface_count;
    to[0] = (uint32_t)length << SpvWordCountShift | SpvOpEntryPoint;
    to[1] = entry[1];
    to[2] = entry[2];
    memcpy(to + ENTRY_NAME_WORD, name, strlen(name) + 1);
    memcpy(to + length - interface_count, interface, interface_count * sizeof *to);
    return to + length;
}

/* Replaces the program's `*code` by what the driver gets. */
static bool fit(vulkan_copies *copies, vulkan_code lowered, const vulkan_use *use,
                feature_set removed, vulkan_code *code)
{
    summary input = summarise(*code), kept = summarise(lowered);
    kept.features &= ~removed;
    kept.float_modes &= input.float_modes;
    kept.indexing &= input.indexing;
    const char *name = use ? use->entry : input.first_entry ? name_of(input.first_entry) : "";
    uint32_t *words = gll_vulkan_allocate(copies, lowered.size + words_for(name) * sizeof *words);
    if (!words)
        return false;

    uint32_t *to =
        (uint32_t *)memcpy(words, lowered.words, HEADER_WORDS * sizeof *to) + HEADER_WORDS;
    const uint32_t *end = lowered.words + lowered.size / sizeof *end;
    for (const uint32_t *at = lowered.words + HEADER_WORDS; at < end; at += length_of(at)) {
        if (at == kept.first_entry && kept.entry_count == 1)
            to = write_renamed(to, at, name);
        else if (stays(&kept, at))
            to = (uint32_t *)memcpy(to, at, length_of(at) * sizeof *at) + length_of(at);
    }
    *code = (vulkan_code){words, (size_t)(to - words) * sizeof *to};
    return true;
}

/* ---- The whole ---- */

static VkResult refuse(const char *label, const gll_error *error)
{
    if (error->status == GLL_ERROR_CALLBACK || error->status == GLL_ERROR_OUT_OF_MEMORY)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (error->line)
        gll_layer_complain("%s cannot be lowered: %s:%u: %s", label, error->file, error->line,
                           error->message);
    else
        gll_layer_complain("%s cannot be lowered: %s", label, error->message);
    return VK_ERROR_UNKNOWN;
}

/* Fails if lowering has added what the driver lacks and the output cannot do without. */
static gll_status check_gains(const vulkan_device *device, vulkan_code given, vulkan_code lowered,
                              gll_error *error)
{
    uint32_t version = lowered.words[VERSION_WORD];
    const char *gain = NULL;
    if (version > given.words[VERSION_WORD] && version > device->spirv_version)
        gain = "a newer SPIR-V";
    else if (!device->has_subgroup_arithmetic && summarise(lowered).has_subgroup_arithmetic &&
             !summarise(given).has_subgroup_arithmetic)
        gain = "subgroup arithmetic";
    if (!gain)
        return GLL_OK;
    snprintf(error->message, sizeof error->message, "it would need %s, which the driver lacks",
             gain);
    return error->status = GLL_ERROR_UNSUPPORTED;
}

VkResult gll_vulkan_lower(const vulkan_device *device, vulkan_copies *copies, const char *label,
                          const vulkan_use *use, vulkan_code *code)
{
    vulkan_code given = *code;
    if (!(summarise(given).features & device->lowered)) {
        gll_layer_report("%s is unchanged", label);
        return VK_SUCCESS;
    }
    gll_options options = plain_options;
    if (use && use->constants && !read_constants(copies, use->constants, &options))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    feature_set removed = 0;
    output out = {0};
    gll_error error = {.size = sizeof error};
    gll_status status = translate(device, given, use, options, &removed, &out, &error);
    vulkan_code lowered = {out.words, out.size};
    VkResult result = VK_SUCCESS;
    if (status != GLL_OK || check_gains(device, given, lowered, &error) != GLL_OK)
        result = refuse(label, &error);
    else if (!fit(copies, lowered, use, removed, code))
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    else
        gll_layer_report("%s is lowered with %s, from %zu to %zu bytes", label,
                         gll_vulkan_passes_for(removed).names, given.size, code->size);
    free(out.words);
    return result;
}
