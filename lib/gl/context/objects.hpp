// Objects that a program knows by number.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>

#include "gl/context/errors.hpp"

namespace touchstone::gl {

struct Object {
  GLuint name = 0;
  std::string label{};  ///< From glObjectLabel.
};

/// The array of a command such as glGenTextures. Raises GL_INVALID_VALUE for a negative count. A
/// null array is empty.
template <typename Element>
std::span<Element> array_argument(GLsizei count, Element* elements) {
  require(count >= 0, GL_INVALID_VALUE, "the count is negative");
  return {elements, elements != nullptr ? static_cast<std::size_t>(count) : 0};
}

/// The names of one kind of Object. A name may be reserved and have no object yet. Bindings share
/// an object, so it outlives its name while one holds it.
template <typename Kind>
class Names {
 public:
  /// Never 0.
  GLuint reserve() {
    while (next_ == 0 || objects_.contains(next_)) ++next_;
    objects_[next_];
    return next_++;
  }
  /// As glGenTextures.
  void generate(GLsizei count, GLuint* names) {
    for (GLuint& name : array_argument(count, names)) name = reserve();
  }
  [[nodiscard]] bool is_reserved(GLuint name) const { return objects_.contains(name); }

  /// Null if the name has no object.
  [[nodiscard]] std::shared_ptr<Kind> find(GLuint name) const {
    const auto found = objects_.find(name);
    return found != objects_.end() ? found->second : nullptr;
  }
  /// The name's object, which is made from `arguments` if it has none.
  template <typename... Arguments>
  std::shared_ptr<Kind> obtain(GLuint name, Arguments&&... arguments) {
    std::shared_ptr<Kind>& object = objects_[name];
    if (!object) {
      object = std::make_shared<Kind>(std::forward<Arguments>(arguments)...);
      object->name = name;
    }
    return object;
  }
  /// Frees the name, and returns its object, if any.
  std::shared_ptr<Kind> erase(GLuint name) {
    auto node = objects_.extract(name);
    return node ? std::move(node.mapped()) : nullptr;
  }

  /// Pairs of a name and its object or null, in no order.
  [[nodiscard]] const auto& all() const { return objects_; }

 private:
  std::unordered_map<GLuint, std::shared_ptr<Kind>> objects_;
  GLuint next_ = 1;
};

}  // namespace touchstone::gl
