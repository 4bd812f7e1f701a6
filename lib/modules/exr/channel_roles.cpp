#include "modules/exr/channel_roles.hpp"

#include <array>
#include <map>
#include <optional>
#include <string_view>

#include "core/letter_case.hpp"

namespace touchstone {
namespace {

using enum ChannelRole;

// "diffuse.R" is the channel R of the layer "diffuse.".
std::string layer_of(const PictureChannel& channel) {
  return channel.name.substr(0, channel.name.rfind('.') + 1);
}

ChannelRole role_by_name(const PictureChannel& channel) {
  static const std::map<std::string, ChannelRole> roles{
      {"r", red},     {"red", red}, {"g", green},     {"green", green}, {"b", blue},
      {"blue", blue}, {"a", alpha}, {"alpha", alpha}, {"y", gray}};
  const auto found = roles.find(lowercase(channel.name.substr(layer_of(channel).size())));
  return found != roles.end() ? found->second : extra;
}

bool is_rgb(ChannelRole role) { return role == red || role == green || role == blue; }

// Y is gray, unless it is beside colors or is the Y of a vector.
bool has_gray(std::span<const PictureChannel> channels, const std::string& layer) {
  return std::ranges::none_of(channels, [&](const PictureChannel& other) {
    return layer_of(other) == layer &&
           (is_rgb(role_by_name(other)) || lowercase(other.name.substr(layer.size())) == "x");
  });
}

std::optional<std::string> color_layer(std::span<const PictureChannel> channels) {
  std::optional<std::string> first;
  for (const PictureChannel& channel : channels) {
    const ChannelRole role = role_by_name(channel);
    const std::string layer = layer_of(channel);
    if (first && layer >= *first) continue;
    if (is_rgb(role) || (role == gray && has_gray(channels, layer))) first = layer;
  }
  return first;
}

}  // namespace

void assign_roles(std::span<PictureChannel> channels) {
  const std::optional<std::string> colors = color_layer(channels);
  const std::string layer = colors.value_or("");
  const bool y_is_gray = colors && has_gray(channels, layer);
  std::vector<PictureChannel*> others;
  for (PictureChannel& channel : channels) {
    const ChannelRole role = layer_of(channel) == layer ? role_by_name(channel) : extra;
    // OpenEXR's conversion of these to colors rounds differently on different CPUs.
    if (y_is_gray && channel.name == layer + "RY") {
      throw Error("unsupported EXR: found luminance and chroma");
    }
    const bool counts = role != gray || y_is_gray;
    const bool taken = std::ranges::count(channels, role, &PictureChannel::role) > 0;
    channel.role = counts && !taken ? role : extra;
    if (channel.role == extra) others.push_back(&channel);
  }
  if (colors) return;
  constexpr std::array in_order{red, green, blue};
  for (std::size_t i = 0; i < std::min(others.size(), in_order.size()); ++i) {
    others[i]->role = others.size() == 1 ? gray : in_order[i];
  }
}

}  // namespace touchstone
