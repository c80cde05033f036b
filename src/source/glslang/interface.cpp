// Keeps what a source says of its interface, where glslang's SPIR-V would lose it.
#include "source/glslang/glslang_tree.h"

#include "source/glslang/glslang.h"

namespace
{

using namespace glslang;

TIntermAggregate *find_globals(TIntermediate &linked)
{
    TIntermNode *root = linked.getTreeRoot();
    TIntermAggregate *top = root ? root->getAsAggregate() : nullptr;
    if (!top || top->getSequence().empty())
        return nullptr;
    TIntermAggregate *last = top->getSequence().back()->getAsAggregate();
    return last && last->getOp() == EOpLinkerObjects ? last : nullptr;
}

bool is_varying_without_location(const TType &type, EShLanguage stage, TStorageQualifier storage)
{
    const TQualifier &qualifier = type.getQualifier();
    EShLanguage outermost = storage == EvqVaryingIn ? EShLangVertex : EShLangFragment;
    if (qualifier.storage != storage || stage == outermost || type.isBuiltIn())
        return false;
    if (type.getBasicType() == EbtBlock && !type.getStruct()->empty()) {
        const TType &first = *type.getStruct()->front().type;
        if (first.isBuiltIn() || first.getQualifier().hasLocation())
            return false;
    }
    return !qualifier.hasLocation();
}

} // namespace

// A variable is made where it is first met, and the list of globals stands last. Whatever is
// neither that list nor a function is visited first, so the list goes inside one more node.
void gll_glslang_declare_in_order(TIntermediate &linked)
{
    TIntermAggregate *globals = find_globals(linked);
    if (!globals)
        return;
    auto *first = new TIntermAggregate(EOpSequence); // in glslang's pool
    first->getSequence().push_back(globals);
    TIntermSequence &top = linked.getTreeRoot()->getAsAggregate()->getSequence();
    top.insert(top.begin(), first);

    for (TIntermNode *node : globals->getSequence()) {
        TQualifier &qualifier = node->getAsSymbolNode()->getQualifier();
        if (qualifier.isUniformOrBuffer() && !qualifier.hasBinding() && !qualifier.isPushConstant())
            qualifier.layoutBinding = GLSLANG_NO_BINDING;
    }
}

std::string gll_glslang_check_locations(TIntermediate &linked)
{
    TIntermAggregate *globals = find_globals(linked);
    for (TStorageQualifier storage : {EvqVaryingIn, EvqVaryingOut}) {
        const TIntermSymbol *first = nullptr;
        for (size_t i = 0; globals && i < globals->getSequence().size(); i++) {
            const TIntermSymbol *symbol = globals->getSequence()[i]->getAsSymbolNode();
            if (!is_varying_without_location(symbol->getType(), linked.getStage(), storage))
                continue;
            if (first)
                return ("ERROR: '" + first->getAccessName() + "' and '" + symbol->getAccessName() +
                        "' have no location, and another stage could number them the other way: "
                        "give --auto-locations, or lower the stages together with link")
                    .c_str();
            first = symbol;
        }
    }
    return {};
}
