// The formats that go through a PictureCodec: JPEG, WebP, TIFF, EXR, BMP and TGA.
#pragma once

#include <fmt/core.h>

#include <array>
#include <new>
#include <string_view>

#include "image/pictures/codec.hpp"

namespace touchstone {

struct PictureFormat {
  std::string_view name;
  std::array<std::string_view, 2> extensions;
  /// How its files start, with ? for any byte. A format with none goes by its extension.
  std::array<std::string_view, 4> signatures;
  /// Loads the format's module, if it has one, the first time.
  const PictureCodec& (*codec)();

  /// Returns `action()`, which calls a codec. What its library throws becomes an Error that starts
  /// with `failure` and the format's name.
  template <typename Action>
  [[nodiscard]] auto guarded(Action action, std::string_view failure = "corrupt") const {
    try {
      return action();
    } catch (const Error&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      throw Error(fmt::format("{} {}: {}", failure, name, error.what()));
    }
  }
};

/// Null if it is none of them. Extensions are like ".jpg".
const PictureFormat* format_of_file(std::span<const std::uint8_t> file, std::string_view extension);
const PictureFormat* format_of_extension(std::string_view extension);

/// The two that are built in.
const PictureCodec& bmp_codec();
const PictureCodec& tga_codec();

}  // namespace touchstone
