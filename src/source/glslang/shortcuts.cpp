// Spares glslang the text that it would parse ahead of every source, which takes longer than most
// sources do: some 150 macros and 100 constants. Only those that a source names are kept. So for
//
//     #extension GL_ARB_gpu_shader5 : require
//     in vec4 lights[gl_MaxVaryingVectors];
//
// it is left with `#define GL_ARB_gpu_shader5 1`, `const int gl_MaxVaryingVectors = 8;`, and what
// its parser looks up for itself. The linker's --wrap sends glslang's calls here.
#include "source/glslang/glslang_tree.h"

#include <glslang/MachineIndependent/Initialize.h>
#include <glslang/MachineIndependent/parseVersions.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>
#include <string_view>

using namespace glslang;

namespace
{

// glslang hands neither call a context. It finds its own allocator in the same way.
thread_local const glslang_request *request_in_hand;

using Names = std::set<std::string_view>;

// Adds the words that start with the prefix, less its bracket.
void add_words(Names &names, const char *text, const char *prefix)
{
    for (const char *at = text; (at = std::strstr(at, prefix));) {
        at += *at == '[';
        const char *start = at;
        while (std::isalnum(*at & 0x7f) || *at == '_')
            at++;
        names.emplace(start, at - start);
    }
}

// Cuts the text after each `end`. A part that starts with `opening` declares its first word with
// the prefix, and is dropped unless that is among `needed` or in a source.
std::string keep_named(std::string_view text, char end, std::string_view opening,
                       const char *prefix, Names needed)
{
    for (size_t i = 0; i < request_in_hand->text_count; i++)
        add_words(needed, request_in_hand->texts[i], prefix);
    std::string kept;
    while (!text.empty()) {
        std::string_view part = text.substr(0, std::min(text.find(end), text.size() - 1) + 1);
        text.remove_prefix(part.size());
        size_t name = part.find(prefix);
        if (name == part.npos || part.find(opening) != part.find_first_not_of(" \n") ||
            needed.count(part.substr(name, part.find(' ', name) - name)))
            kept += part;
    }
    return kept;
}

class NamedBuiltIns : public TBuiltIns
{
    using TBuiltIns::initialize;

    void initialize(const TBuiltInResource &limits, int version, EProfile profile,
                    const SpvVersion &spirv, EShLanguage stage) override
    {
        TBuiltIns::initialize(limits, version, profile, spirv, stage);
        if (!request_in_hand)
            return;
        // The parser looks these up, and others are the sizes of built-in arrays.
        // ES has only the last, without which its text would be empty, and so an error.
        Names needed = {"gl_MaxClipDistances", "gl_MaxCullDistances", "gl_MaxTextureCoords",
                        "gl_MaxDrawBuffers"};
        add_words(needed, commonBuiltins.c_str(), "[gl_M");
        commonBuiltins = keep_named(commonBuiltins, ';', "const ", "gl_M", needed).c_str();
    }
};

} // namespace

// Pasting and line continuations can make a name that the text does not show.
NamedOnly::NamedOnly(const glslang_request &request)
{
    auto hides_names = [](const char *text) {
        return std::strstr(text, "##") || std::strchr(text, '\\');
    };
    request_in_hand = std::any_of(request.texts, request.texts + request.text_count, hides_names)
                          ? nullptr
                          : &request;
}

NamedOnly::~NamedOnly()
{
    request_in_hand = nullptr;
}

WRAP("_ZN7glslang9TBuiltInsC1Ev", void, construct, TBuiltIns *place)
{
    static_assert(sizeof(NamedBuiltIns) == sizeof *place);
    ::new (place) NamedBuiltIns;
}

WRAP("_ZN7glslang14TParseVersions11getPreambleERNSt7__cxx1112basic_stringIcSt11char_"
     "traitsIcESaIcEEE",
     void, preamble, TParseVersions *parser, std::string &macros)
{
    real_preamble(parser, macros);
    if (request_in_hand) // glslang misreads what follows an empty text
        macros = keep_named(macros, '\n', "#define ", "GL_", {}) + '\n';
}
