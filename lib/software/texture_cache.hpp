// Keeps textures and targets prepared from one frame to the next, within a budget of memory.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "software/prepared_texture.hpp"
#include "software/targets.hpp"

namespace touchstone::software {

class TextureCache {
 public:
  static constexpr std::uint64_t default_budget = std::uint64_t{1} << 30;

  explicit TextureCache(std::uint64_t budget = default_budget) : budget_(budget) {}

  /// Forgets the textures that have been destroyed, and if room is short those that the last frame
  /// did not use.
  void begin_frame();

  /// A picture, or what `targets` now holds for a color target. It is valid until the next frame
  /// begins. Threads may call this at once, while none is sampling.
  PreparedTexture& find(const TextureRef& texture, const Border& border, HeldTargets& targets);
  /// The texels of a level of a target, for a program to read. The same holds for them.
  const std::uint32_t* words(const TextureRef& target, int level, HeldTargets& targets);

 private:
  struct Key {
    const void* texels;  ///< The Texture or HeldTarget.
    std::uint64_t border;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  struct Slot {
    std::weak_ptr<const void> texels;
    std::unique_ptr<PreparedTexture> prepared;
    std::uint64_t last_frame = 0;
  };

  void bring_up_to_date(HeldTarget& held, const Texture& target);

  std::uint64_t budget_;
  std::uint64_t bytes_ = 0;
  std::uint64_t frame_ = 0;
  std::map<Key, Slot> slots_;
  std::mutex mutex_;
};

}  // namespace touchstone::software
