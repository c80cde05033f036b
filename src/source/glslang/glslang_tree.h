// What the C++ files share about glslang's syntax tree.
#ifndef GLL_SOURCE_GLSLANG_GLSLANG_TREE_H
#define GLL_SOURCE_GLSLANG_GLSLANG_TREE_H

#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ShaderLang.h>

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
