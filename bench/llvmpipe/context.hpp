// A headless OpenGL context on Mesa's llvmpipe.
#pragma once

#include <string>

namespace touchstone::bench {

struct PeerOptions {
  int threads = 1;
  /// Draws as anyone's engine would, to try the bounds: on whatever driver EGL finds, and with
  /// corners that are not snapped.
  bool as_engine = false;
};

/// Current on its thread while it lives, and frees every OpenGL object when it goes.
class Context {
 public:
  /// Mesa keeps the `threads` of a process's first context. Throws Error without llvmpipe.
  explicit Context(const PeerOptions& options);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// The renderer's name and Mesa's version.
  [[nodiscard]] const std::string& description() const { return description_; }

 private:
  void* display_;
  void* context_;
  std::string description_;
};

}  // namespace touchstone::bench
