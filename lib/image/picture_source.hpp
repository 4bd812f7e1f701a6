// A picture's file, of any format, between reading its header and decoding it.
#pragma once

#include <optional>
#include <string>

#include "image/containers/container.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {

struct PictureFormat;

/// Every Error starts with the file's name.
class PictureSource {
 public:
  /// Checks the header, and takes no memory for pixels.
  PictureSource(std::string name, Buffer<std::uint8_t> bytes, const Limits& limits);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_.span(); }
  [[nodiscard]] Size size() const { return size_; }
  /// Null for PNG, DDS and KTX2.
  [[nodiscard]] const PictureFormat* format() const { return format_; }
  /// Set for DDS and KTX2.
  [[nodiscard]] const std::optional<Container>& container() const { return container_; }
  /// Set for blocks.
  [[nodiscard]] std::optional<BlockFormat> block_format() const;
  /// How many levels the file's own chain has. A lone uncompressed level is not a chain.
  [[nodiscard]] std::optional<std::size_t> chain_length() const;

  /// Throws Error if its texels would depend on the CPU.
  void check_portable() const;

  /// The first in the file.
  [[nodiscard]] Picture picture() const;
  /// For a file with a chain of its own.
  [[nodiscard]] StoredChain chain() const;

 private:
  Size measure();

  std::string name_;
  Buffer<std::uint8_t> bytes_;
  std::optional<Container> container_;
  const PictureFormat* format_ = nullptr;  // A PNG has neither.
  Size size_;
  std::string_view unportable_compression_;
};

/// The refusal of a file as a texture, if its header shows that it is of a format or a kind that is
/// not supported. A file that is damaged, or is no picture, gives nothing.
std::optional<std::string> why_unsupported(const std::string& name, Buffer<std::uint8_t> bytes);

}  // namespace touchstone
