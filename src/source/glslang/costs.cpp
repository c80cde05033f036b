// Measures the work of writing SPIR-V, where that is more than the size of the source shows.
#include "source/glslang/glslang_tree.h"

#include <algorithm>
#include <map>

namespace
{

// One of the lists that glslang searches from the start for each constant or type that it needs.
class SearchedList
{
  public:
    using Key = std::vector<uint64_t>;

    uint64_t position_of(const Key &key)
    {
        return positions_.try_emplace(key, positions_.size()).first->second;
    }

  private:
    std::map<Key, uint64_t> positions_;
};

// Only the tree has the values of constants and the lengths of arrays, since those may be any
// constant expression.
class CostCheck : public glslang::TIntermTraverser
{
  public:
    std::string failure;

  private:
    static constexpr double most_copied = 1 << 14;
    static constexpr double most_in_interface = 1 << 24;
    static constexpr double most_variables = 1 << 14;
    static constexpr double most_constants = 1 << 15;
    SearchedList scalars_, composites_, types_;
    double search_steps_ = 0;
    double copying_cost_ = 0;
    double interface_variables_ = 0;
    double interface_elements_ = 0;

    void fail(const TIntermNode &node, const char *reason, double limit)
    {
        const glslang::TSourceLoc &location = node.getLoc();
        failure = "ERROR: ";
        if (location.line > 0)
            failure +=
                location.getStringNameOrNum(false) + ":" + std::to_string(location.line) + ": ";
        failure +=
            "the source is past the limit of " + std::to_string(static_cast<int>(limit)) + reason;
    }

    static double count_instances(const glslang::TType &type)
    {
        double count = 1;
        for (int i = 0; type.isArray() && i < type.getArraySizes()->getNumDims(); i++)
            count *= type.getArraySizes()->getDimSize(i);
        return count;
    }

    static double count_elements(const glslang::TType &type)
    {
        double count = type.isStruct() ? 0 : 1;
        if (type.isStruct()) {
            for (const glslang::TTypeLoc &member : *type.getStruct())
                count += count_elements(*member.type);
        }
        return count * count_instances(type);
    }

    static const glslang::TIntermTyped *indexed_by(const TIntermNode *node)
    {
        const glslang::TIntermBinary *binary = node->getAsBinaryNode();
        bool is_index = binary && (binary->getOp() == glslang::EOpIndexDirect ||
                                   binary->getOp() == glslang::EOpIndexIndirect ||
                                   binary->getOp() == glslang::EOpIndexDirectStruct);
        return is_index ? binary->getLeft() : nullptr;
    }

    static bool is_in_block(const glslang::TIntermTyped *node)
    {
        while (node && node->getBasicType() != glslang::EbtBlock && !node->isReference())
            node = indexed_by(node);
        return node;
    }

    bool is_used_whole(const glslang::TIntermBinary *node)
    {
        const glslang::TIntermUnary *unary = getParentNode()->getAsUnaryNode();
        return indexed_by(getParentNode()) != node &&
               !(unary && unary->getOp() == glslang::EOpArrayLength);
    }

    // glslang writes code for each element, and searches the indices of the others for its own.
    void count_copy(const glslang::TIntermTyped &value, const TIntermNode &use)
    {
        if (!value.isArray() && !value.isStruct())
            return;
        double elements = count_elements(value.getType());
        copying_cost_ += elements * std::max(elements, 1024.0);
        if (copying_cost_ > most_copied * most_copied)
            fail(use,
                 " elements that are compared, or copied to or from a block, at once "
                 "(fewer, where that is done often)",
                 most_copied);
    }

    uint64_t search(SearchedList &list, const SearchedList::Key &key, const TIntermNode &use)
    {
        constexpr uint64_t steps_to_start = 64;
        uint64_t position = list.position_of(key);
        search_steps_ += static_cast<double>(steps_to_start + position);
        if (search_steps_ > most_constants * (most_constants / 2 + steps_to_start))
            fail(use, " different constants and types (fewer, where they are used often)",
                 most_constants);
        return position;
    }

    static uint64_t bits_of(const glslang::TConstUnion &value)
    {
        switch (value.getType()) {
        case glslang::EbtDouble: return std::hash<double>()(value.getDConst());
        case glslang::EbtInt64:
        case glslang::EbtUint64: return value.getU64Const();
        case glslang::EbtInt:
        case glslang::EbtUint: return value.getUConst();
        case glslang::EbtInt16:
        case glslang::EbtUint16: return value.getU16Const();
        default: return 0; // too few values to matter
        }
    }

    // Each use of a constant searches for all of its parts again. `next` steps through its values.
    uint64_t count_constant(const glslang::TType &type, const glslang::TIntermConstantUnion &node,
                            int &next)
    {
        if (type.isScalar()) {
            const glslang::TConstUnionArray &values = node.getConstArray();
            uint64_t bits = next < values.size() ? bits_of(values[next++]) : 0;
            return search(scalars_, {type.getBasicType(), bits}, node);
        }
        int count = type.isArray()    ? type.getOuterArraySize()
                    : type.isStruct() ? static_cast<int>(type.getStruct()->size())
                    : type.isMatrix() ? type.getMatrixCols()
                                      : type.getVectorSize();
        SearchedList::Key parts;
        for (int i = 0; i < count && failure.empty(); i++)
            parts.push_back(count_constant(glslang::TType(type, i), node, next));
        return search(composites_, parts, node);
    }

    void visitConstantUnion(glslang::TIntermConstantUnion *node) override
    {
        int next = 0;
        if (failure.empty())
            count_constant(node->getType(), *node, next);
    }

    // glslang searches for the type, and then for a pointer to it.
    void count_type(const glslang::TIntermSymbol &variable)
    {
        const glslang::TType &type = variable.getType();
        SearchedList::Key key = {type.isStruct() ? reinterpret_cast<uintptr_t>(type.getStruct())
                                                 : 0,
                                 type.getBasicType()};
        for (int i = 0; type.isArray() && i < type.getArraySizes()->getNumDims(); i++)
            key.push_back(static_cast<uint64_t>(type.getArraySizes()->getDimSize(i)));
        search(types_, key, variable);
        search(types_, key, variable);
    }

    void visitSymbol(glslang::TIntermSymbol *node) override
    {
        if (!failure.empty())
            return;
        if (node->isArray() || node->isStruct())
            count_type(*node);
        const glslang::TIntermAggregate *list = getParentNode()->getAsAggregate();
        if (!list || list->getOp() != glslang::EOpLinkerObjects)
            return;
        // Each element gets a location or a binding.
        const glslang::TQualifier &qualifier = node->getQualifier();
        if (qualifier.isUniformOrBuffer() && node->getBasicType() == glslang::EbtBlock)
            interface_elements_ += count_instances(node->getType());
        else if (qualifier.isIo())
            interface_elements_ += count_elements(node->getType());
        if (qualifier.isIo() && ++interface_variables_ > most_variables)
            fail(*node, " inputs, outputs and uniforms", most_variables);
        if (interface_elements_ > most_in_interface)
            fail(*node, " elements in inputs, outputs and uniforms", most_in_interface);
    }

    bool visitBinary(glslang::TVisit, glslang::TIntermBinary *node) override
    {
        if (!failure.empty())
            return false;
        if (node->getOp() == glslang::EOpEqual || node->getOp() == glslang::EOpNotEqual)
            count_copy(*node->getLeft(), *node);
        else if (indexed_by(node) && is_used_whole(node) && is_in_block(node))
            count_copy(*node, *node);
        return true;
    }
};

} // namespace

std::string gll_glslang_check_costs(TIntermNode &root)
{
    CostCheck check;
    root.traverse(&check);
    return check.failure;
}
