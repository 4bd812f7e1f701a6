// A context: a kind of OpenGL, and the state of every chapter.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "gl/context/errors.hpp"
#include "gl/context/types.hpp"

namespace touchstone::gl {

/// OpenGL 3.3 in either profile, or ES 3.0. Each stands in for the earlier versions that it
/// contains.
enum class Api : std::uint8_t { compatibility, core, es };

/// At most one object of each type, made on first use.
class StateSet {
 public:
  StateSet();

  template <typename State>
  State& get(Context& context) {
    void* held = slots_[slot<State>].get();
    if (held == nullptr) [[unlikely]]
      held = make<State>(context);
    return *static_cast<State*>(held);
  }

 private:
  template <typename State>
  [[gnu::noinline]] void* make(Context& context) {
    std::shared_ptr<void>& held = slots_[slot<State>];
    if constexpr (!std::is_aggregate_v<State> && std::is_constructible_v<State, Context&>) {
      held = std::shared_ptr<void>(new State(context), &destroy<State>);
    } else {
      held = std::shared_ptr<void>(new State(), &destroy<State>);
    }
    return held.get();
  }
  static std::size_t next_slot();
  template <typename State>
  static inline const std::size_t slot = next_slot();
  template <typename State>
  static void destroy(void* state) {
    delete static_cast<State*>(state);
  }

  std::vector<std::shared_ptr<void>> slots_;
};

class Context {
 public:
  /// Joins the share group of `sharing`, if there is one.
  Context(Api kind, const Context* sharing);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  template <typename State>
  State& state() {
    return own_.get<State>(*this);
  }
  /// It may outlive this context, so it keeps no reference to it.
  template <typename State>
  State& shared() {
    return shared_->get<State>(*this);
  }

  [[nodiscard]] bool is_es() const { return api == Api::es; }
  /// Whether it has fixed function, display lists and all else that the core profile dropped.
  [[nodiscard]] bool is_legacy() const { return api == Api::compatibility; }
  /// Whether its version, or one of its extensions, defines an enum of this value.
  [[nodiscard]] bool has_enum(GLenum value) const;

  /// Changes whenever any context's state, other than a current vertex attribute, may have.
  [[nodiscard]] static std::uint64_t revision();
  /// The same, less changes to matrices and to uniforms of floats.
  [[nodiscard]] static std::uint64_t settings_revision();

  const Api api;
  int active_texture = 0;  ///< Below max_combined_texture_units.

 private:
  std::shared_ptr<StateSet> shared_;
  StateSet own_;
};

}  // namespace touchstone::gl
