#include "looks/user/surface_functions.hpp"

#include <algorithm>

#include "core/letter_case.hpp"

namespace touchstone {
namespace {

template <typename Predicate>
const SurfaceFunction* last_enabled(const UserShaders& shaders, Predicate matches) {
  const auto found = std::find_if(
      shaders.surfaces.rbegin(), shaders.surfaces.rend(),
      [&](const SurfaceFunction& function) { return function.enabled && matches(function); });
  return found != shaders.surfaces.rend() ? &*found : nullptr;
}

}  // namespace

bool names_draw(std::string_view object, std::string_view name) {
  return same_in_any_case(object, name.substr(0, object.size())) &&
         (name.size() == object.size() || name[object.size()] == '/');
}

const SurfaceFunction* own_function(const UserShaders& shaders, std::string_view name,
                                    const TextureRef& texture) {
  const auto by_name = [&](const SurfaceFunction& f) {
    return std::ranges::any_of(f.objects,
                               [&](const std::string& object) { return names_draw(object, name); });
  };
  const auto by_texture = [&](const SurfaceFunction& f) {
    return texture && std::ranges::count(f.textures, texture) > 0;
  };
  const SurfaceFunction* named = last_enabled(shaders, by_name);
  return named != nullptr ? named : last_enabled(shaders, by_texture);
}

const SurfaceFunction* everywhere_function(const UserShaders& shaders) {
  return last_enabled(shaders, [](const SurfaceFunction& function) { return function.everywhere; });
}

}  // namespace touchstone
