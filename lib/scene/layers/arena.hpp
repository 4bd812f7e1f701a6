// Memory for a frame's vertices and indices. It is reused once the frame is gone, since mapping
// fresh pages costs more than filling them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "touchstone/buffer.hpp"

namespace touchstone::pipeline {

/// For one thread at a time. The buffers that it hands out may go to any thread, and outlive it.
class Arena {
 public:
  Arena();

  /// Leaves what was allocated so far to the buffers that share it.
  void start_frame();

  /// Not initialized.
  template <typename T>
  std::span<T> allocate(std::size_t count) {
    return {static_cast<T*>(allocate_bytes(count * sizeof(T))), count};
  }

  /// `elements` came from allocate() in this frame.
  template <typename T>
  [[nodiscard]] Buffer<T> share(std::span<T> elements) const {
    return {blocks_, elements};
  }

  template <typename T>
  Buffer<T> copy(std::span<const T> elements) {
    const std::span<T> room = allocate<T>(elements.size());
    std::ranges::copy(elements, room.begin());
    return share(room);
  }

 private:
  struct Blocks;
  struct Spare;

  void* allocate_bytes(std::size_t size);

  std::shared_ptr<Spare> spare_;
  std::shared_ptr<Blocks> blocks_;
  std::size_t next_block_ = 0;
  std::span<std::byte> room_;
};

}  // namespace touchstone::pipeline
