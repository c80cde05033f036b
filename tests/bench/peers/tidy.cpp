// Times tidying a SPIR-V module in one process, from words to words: by a list of our passes, or
// for "-O" by the library behind spirv-opt. Neither side validates.
//
// Build: c++ -O2 tidy.cpp -lglsl-lower -lSPIRV-Tools-opt -lSPIRV-Tools
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <vector>

#include <glsl-lower/shader.h>
#include <spirv-tools/optimizer.hpp>

namespace
{

using Words = std::vector<uint32_t>;

constexpr int MOST_RUNS = 10;
constexpr double ENOUGH_US = 2e4;

double cpu_us()
{
    timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return double(now.tv_sec) * 1e6 + double(now.tv_nsec) / 1e3;
}

bool append(void *context, const void *bytes, size_t size)
{
    auto *words = static_cast<const uint32_t *>(bytes);
    auto *output = static_cast<Words *>(context);
    output->insert(output->end(), words, words + size / sizeof *words);
    return true;
}

// Each gives no words if it refuses the module.
Words ours(const Words &input, const char *passes)
{
    Words output;
    gll_options options = {sizeof options, passes};
    gll_status status = gll_translate(input.data(), input.size() * sizeof input[0], &options,
                                      GLL_FORMAT_SPIRV, append, &output, nullptr);
    return status == GLL_OK ? output : Words();
}

Words theirs(const Words &input)
{
    Words output;
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    optimizer.SetMessageConsumer([](auto...) {});
    optimizer.RegisterPerformancePasses();
    return optimizer.Run(input.data(), input.size(), &output, options) ? output : Words();
}

// Those from the first function on.
size_t count_instructions(const Words &module)
{
    constexpr uint32_t HEADER_WORDS = 5, OP_FUNCTION = 54;
    size_t count = 0;
    for (size_t i = HEADER_WORDS; i < module.size(); i += module[i] >> 16)
        count += count || (module[i] & 0xffff) == OP_FUNCTION;
    return count;
}

} // namespace

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : nullptr;
    if (!file) {
        fprintf(stderr, "usage: %s PASSES|-O MODULE\n", argv[0]);
        return 2;
    }
    Words input, output;
    for (uint32_t word; fread(&word, sizeof word, 1, file) == 1;)
        input.push_back(word);
    fclose(file);

    double best = INFINITY, began = cpu_us();
    for (int run = 0; run < MOST_RUNS && (run < 2 || cpu_us() - began < ENOUGH_US); run++) {
        double start = cpu_us();
        output = strcmp(argv[1], "-O") == 0 ? theirs(input) : ours(input, argv[1]);
        best = std::min(best, cpu_us() - start);
    }
    printf("us=%.1f before=%zu after=%zu\n", best, count_instructions(input),
           count_instructions(output));
    return 0;
}
