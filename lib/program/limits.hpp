// What a program may ask for. Together these bound the time and memory that any bytes can take.
#pragma once

#include <cstdint>
#include <string_view>

namespace touchstone::program {

struct Limit {
  std::uint32_t most;
  std::string_view what;

  /// Throws Error if `count` is more.
  void check(std::uint64_t count) const {
    if (count > most) refuse(count);
  }
  [[noreturn]] void refuse(std::uint64_t count) const;
};

namespace limits {
inline constexpr Limit module_bytes{4 << 20, "bytes of SPIR-V"};
inline constexpr Limit name_bytes{1024, "bytes in a name"};
inline constexpr Limit nesting{64, "levels of nesting"};  ///< Of types, of branches, and of calls.
inline constexpr Limit type_scalars{32768, "scalars in one type"};
inline constexpr Limit variable_scalars{65536, "scalars in variables"};
inline constexpr Limit uniform_words{1 << 18, "words of uniforms"};
inline constexpr Limit uniforms{4096, "named uniforms"};
inline constexpr Limit locations{48, "locations"};
inline constexpr Limit color_outputs{8, "color outputs"};
inline constexpr Limit ports{256, "scalars of input or output"};
inline constexpr Limit emitted_scalars{4096, "scalars in the vertices that it may emit"};
inline constexpr Limit samplers{16, "samplers"};
inline constexpr Limit textures{16, "textures"};
inline constexpr Limit operations{1 << 18, "operations, with calls written out"};
/// Every instruction read and every scalar moved counts, each time that a call or loop reaches it.
inline constexpr Limit reading{1 << 22, "steps of reading, with calls written out"};
inline constexpr Limit registers{8192, "values alive at once"};
/// For one vertex or fragment, over all its loops.
inline constexpr Limit turns{65536, "turns of loops"};
}  // namespace limits

}  // namespace touchstone::program
