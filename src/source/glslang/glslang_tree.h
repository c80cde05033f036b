// What the C++ files share about glslang's syntax tree.
#ifndef GLL_SOURCE_GLSLANG_GLSLANG_TREE_H
#define GLL_SOURCE_GLSLANG_GLSLANG_TREE_H

#include "source/glslang/glslang.h"

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ShaderLang.h>

// Declares glslang's method as `real_NAME`, and starts the definition of what stands in for it.
#define WRAP(symbol, result, name, ...)                                                            \
    result real_##name(__VA_ARGS__) __asm__("__real_" symbol);                                     \
    result gll_wrap_##name(__VA_ARGS__) __asm__("__wrap_" symbol);                                 \
    result gll_wrap_##name(__VA_ARGS__)

// shortcuts.cpp. While one lasts, this thread's glslang predefines only what the texts name.
struct NamedOnly {
    explicit NamedOnly(const glslang_request &request);
    ~NamedOnly();
};

// corrections.cpp. Keeps an int argument from matching a uint parameter, as below GLSL 4.00.
void gll_glslang_keep_older_overloading(glslang::TShader &shader);

// costs.cpp. An error in the form of glslang's log if the tree is past a limit, or else nothing.
std::string gll_glslang_check_costs(TIntermNode &root);

// interface.cpp. Has the SPIR-V declare globals in the source's order, and give GLSLANG_NO_BINDING
// to resources that have none.
void gll_glslang_declare_in_order(glslang::TIntermediate &linked);

// An error in the form of glslang's log if several varyings of one direction have no location.
std::string gll_glslang_check_locations(glslang::TIntermediate &linked);

#endif
