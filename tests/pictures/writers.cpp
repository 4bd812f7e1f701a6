#include "pictures/writers.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>

#include <bit>
#include <deque>

#include "support/pixels.hpp"

namespace touchstone {
namespace {

Imf::PixelType type_of(const std::string& channel) {
  return channel == "id" ? Imf::UINT : Imf::FLOAT;
}

void write_part(Imf::MultiPartOutputFile& file, int index, const ExrPart& part) {
  std::deque<std::vector<std::uint32_t>> planes;
  const Imath::V2i size = part.data.size() + Imath::V2i(1, 1);
  const auto buffer = [&](int level) {
    Imf::FrameBuffer slices;
    for (const auto& [name, top] : part.channels) {
      const double value = level == 0 ? top : part.mips;
      planes.emplace_back(size.x * size.y,
                          type_of(name) == Imf::UINT
                              ? static_cast<std::uint32_t>(value)
                              : std::bit_cast<std::uint32_t>(static_cast<float>(value)));
      slices.insert(name, Imf::Slice::Make(type_of(name), planes.back().data(), part.data));
    }
    return slices;
  };
  if (part.mips == 0) {
    Imf::OutputPart rows(file, index);
    rows.setFrameBuffer(buffer(0));
    rows.writePixels(size.y);
    return;
  }
  Imf::TiledOutputPart tiles(file, index);
  for (int level = 0; level < tiles.numLevels(); ++level) {
    tiles.setFrameBuffer(buffer(level));
    tiles.writeTile(0, 0, level);
  }
}

}  // namespace

void append(Bytes& file, int width, const std::vector<std::int64_t>& numbers) {
  for (const std::int64_t number : numbers) {
    for (int i = 0; i < width; ++i) file.push_back(static_cast<std::uint8_t>(number >> 8 * i));
  }
}

Bytes numbers(int width, const std::vector<std::int64_t>& values) {
  Bytes bytes;
  append(bytes, width, values);
  return bytes;
}

std::vector<Rgba8> pixels_of(const Bytes& file, const std::string& name) {
  const Image image = to_8_bits(decode_picture(file, name));
  return {image.pixels().begin(), image.pixels().end()};
}

std::string refusal_of(const Bytes& file, const std::string& name) {
  return error_of([&] { decode_picture(file, name); });
}

Bytes tiff_file(const std::vector<TiffPage>& pages) {
  Bytes file{'I', 'I', 42, 0, 0, 0, 0, 0};
  std::size_t link = 4;  // Where the next page's offset goes.
  for (auto [size, tags, blocks] : pages) {
    tags.insert({{256, {size.width}}, {257, {size.height}}, {262, {1}}});
    if (tags.insert({258, {8}}); tags[258].empty()) tags.erase(258);
    const bool tiled = tags.contains(322);
    for (const Bytes& block : blocks) {
      tags[tiled ? 324 : 273].push_back(std::ssize(file));
      tags[tiled ? 325 : 279].push_back(std::ssize(block));
      file.insert(file.end(), block.begin(), block.end());
    }
    Bytes entries = numbers(2, {std::ssize(tags)});
    for (const auto& [tag, values] : tags) {
      constexpr int unsigned_32_bits = 4;
      append(entries, 2, {tag, unsigned_32_bits});
      append(entries, 4, {std::ssize(values), values.size() == 1 ? values[0] : std::ssize(file)});
      if (values.size() > 1) append(file, 4, values);
    }
    std::ranges::copy(numbers(4, {std::ssize(file)}), &file[link]);
    file.insert(file.end(), entries.begin(), entries.end());
    link = file.size();
    append(file, 4, {0});
  }
  return file;
}

Bytes exr_file(const std::vector<ExrPart>& parts) {
  std::vector<Imf::Header> headers;
  for (const ExrPart& part : parts) {
    Imf::Header& header = headers.emplace_back(part.display, part.data);
    if (part.dwa) header.compression() = Imf::DWAB_COMPRESSION;
    header.setName(std::to_string(headers.size()));
    header.setType(part.mips == 0 ? Imf::SCANLINEIMAGE : Imf::TILEDIMAGE);
    if (part.mips != 0) header.setTileDescription({16, 16, Imf::MIPMAP_LEVELS});
    for (const auto& [name, value] : part.channels) {
      header.channels().insert(name, Imf::Channel(type_of(name)));
    }
  }
  Imf::StdOSStream stream;
  {
    const auto count = static_cast<int>(parts.size());
    Imf::MultiPartOutputFile file(stream, headers.data(), count);
    for (int i = 0; i < count; ++i) write_part(file, i, parts[i]);
  }
  const std::string bytes = stream.str();
  return {bytes.begin(), bytes.end()};
}

}  // namespace touchstone
