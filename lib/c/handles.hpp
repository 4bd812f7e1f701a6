// The objects behind handles. A handle is a number that is never reused and never followed, so a
// stale or made-up one is always caught.
#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "c/call.hpp"
#include "core/finish.hpp"
#include "touchstone/device.hpp"
#include "touchstone/input.hpp"

struct TouchstoneTexture {
  static constexpr std::string_view kind = "texture";
  touchstone::TextureRef texture;
};

struct TouchstoneProgram {
  static constexpr std::string_view kind = "program";
  touchstone::BoundProgram bound;
  std::mutex turn{};
};

struct TouchstoneBuilder {
  static constexpr std::string_view kind = "builder";
  touchstone::FrameBuilder builder;
  std::mutex turn{};
};

struct TouchstoneFrame {
  static constexpr std::string_view kind = "frame";
  touchstone::Input input;

  [[nodiscard]] touchstone::Size picture_size() const {
    return touchstone::finished_size(input.frame.size(), input.finish.supersample);
  }
};

struct TouchstoneDevice {
  static constexpr std::string_view kind = "device";
  std::unique_ptr<touchstone::Device> device;
  touchstone::Rendering rendering{};
  std::mutex turn{};
};

namespace touchstone::c {

void* add_handle(std::string_view kind, std::shared_ptr<void> object);
std::shared_ptr<void> find_handle(std::string_view kind, const void* handle);

/// Sets `*out` to the handle of a new object that holds what `make` returns, or else to null.
template <typename Object, typename Make>
void create(Object** out, const Make& make) {
  *required(Object::kind, out) = nullptr;
  *out =
      static_cast<Object*>(add_handle(Object::kind, std::shared_ptr<Object>(new Object{make()})));
}

/// The object lives as long as the result, even if another thread releases its handle.
template <typename Object>
std::shared_ptr<Object> find(const Object* handle) {
  return std::static_pointer_cast<Object>(find_handle(Object::kind, handle));
}

/// `name` is the member that holds the handle.
TextureRef texture_of(std::string_view name, const TouchstoneTexture* handle);

inline TextureRef texture_or_none(std::string_view name, const TouchstoneTexture* handle) {
  return handle != nullptr ? texture_of(name, handle) : nullptr;
}

/// With the values that it has now, or none for null.
BoundProgram program_of(std::string_view name, const TouchstoneProgram* handle);

}  // namespace touchstone::c
