// Makes random textures, and runs shaders that read them.
#ifndef GLL_TESTS_TEXTURES_RIG_H
#define GLL_TESTS_TEXTURES_RIG_H

#include "oracle.h"
#include "support/support.h"

#include <map>
#include <random>

namespace rig
{

using Random = std::mt19937;

inline constexpr uint8_t POISON = 0x7e; // as a float, four of these are 8e37

// Random finite texels, with poison before them and between rows, layers and levels. It has all
// its levels, if its kind has any.
oracle::Texture random_texture(Random &random, const std::string &format, gll_dimension dimension,
                               bool is_arrayed, std::array<uint32_t, 3> size, uint32_t samples = 1);

gll_texture_state state_of(const char *name, const oracle::Texture &texture);

// The inputs `vec4 P, A, B` of one invocation.
struct Inputs {
    std::array<float, 4> P, A, B;
};

// A fragment shader with those inputs, whose body may set `vec4 result` or `ivec4 whole`.
support::Shader fragment_shader(const std::string &declarations, const std::string &body);

struct Target {
    const char *name;
    uint32_t flags = GLL_SELF_CHECK;
};

// The interpreter, an x86 and a gfx target. The last two and fast math take turns.
std::vector<Target> targets(unsigned turn);

class Program
{
  public:
    // Throws on failure, as do the rest.
    Program(const support::Shader &shader, Target target,
            const std::vector<gll_texture_state> &states = {});
    Program(const Program &) = delete;
    ~Program();

    std::vector<gll_texture_info> textures() const;

    // The bytes are copied to end at a page that cannot be read. Returns the copy.
    uint8_t *give(const std::string &name, const std::vector<uint8_t> &bytes,
                  const std::vector<gll_texture_layout> &layouts);
    void give(const std::string &name, const oracle::Texture &texture);
    void set(const std::string &name, const void *bytes, size_t size);

    // Each four invocations are a quad. Gives `whole` if the shader sets that, else `result`.
    std::vector<oracle::Vector> run(const std::vector<Inputs> &inputs);

  private:
    uint8_t *fill(uint32_t slot, const void *bytes, size_t size);
    std::optional<gll_variable> find(const std::string &name) const;

    gll_program *program_ = nullptr;
    gll_program_info info_ = {sizeof info_};
    std::vector<gll_buffer> buffers_;
    std::vector<gll_buffer> mappings_;
};

} // namespace rig

#endif
