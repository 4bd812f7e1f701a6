// What the reader knows at one point of a shader: the active lanes, and the Value of each result
// and of each scalar of each variable. Variables exist only here; the Code that comes out has none.
#pragma once

#include "program/builder.hpp"
#include "program/spirv/module.hpp"

namespace touchstone::program::spirv {

/// Any value, flattened; a matrix goes by columns.
using Scalars = std::vector<Value>;

/// Where a pointer points, before any index that varies is added.
struct Place {
  enum class Space : std::uint8_t { cells, read_only, uniforms };

  const Type* type = nullptr;
  Space space = Space::cells;
  std::uint64_t first = 0;
  /// In uniforms, the words between a matrix's columns and between a vector's components.
  std::uint32_t column_stride = 0;
  std::uint32_t row_stride = 1;
};

struct Object {
  const Type* type = nullptr;
  Scalars scalars;  ///< A pointer has one: what its varying indices add to its place.
  Place place{};
  std::vector<std::uint32_t> offsets{};  ///< All that they may add; empty if none varies.
};

class State {
 public:
  State(const Module& source, Optimization optimization) : module(source), builder(optimization) {}

  /// Counts work against limits::reading.
  void spend(std::uint64_t steps);

  /// Starts a call, whose results and cells last until `leave`. Function::kept explains `kept`.
  void enter(const std::map<Id, std::uint32_t>& kept);
  void leave();
  void start_block() { ++calls_.back().block; }

  /// Whether a result is `mediump`.
  [[nodiscard]] bool is_relaxed(Id id) const;
  void define(Id id, Object object);
  Object object(Id id);
  /// Those of a result that is data, which must have `count` of them if that is given.
  Scalars scalars(Id id, std::optional<std::size_t> count = std::nullopt);
  Value scalar(Id id) { return scalars(id, 1)[0]; }

  /// The first of `count` new cells, which hold 0.
  std::uint32_t add_cells(std::size_t count);
  Scalars read_cells(std::size_t first, std::size_t count);
  void write_cells(std::size_t first, const Scalars& values, Value lanes);

  [[nodiscard]] Place part_of(const Place& place, Word index) const;
  Object pointer(Id id);
  Object access(const Instruction& chain);
  Scalars load(const Object& pointer);
  void store(const Object& pointer, const Scalars& values);

  const Module& module;
  Builder builder;
  Interface interface;
  Value mask = all_lanes;  ///< The active lanes.
  Scalars cells;           ///< The scalars of the variables that can be written.
  Scalars read_only;       ///< Those of inputs and handles.

  struct Emitting {
    std::vector<std::uint32_t> declared;  ///< The cells of one vertex's outputs.
    std::uint32_t first;                  ///< Of the emitted vertices.
    std::uint32_t counter;
    std::uint32_t most_so_far;  ///< No lane has kept more vertices than this.
  };
  std::optional<Emitting> emitting;  ///< In the geometry stage.

 private:
  struct Result {
    Object object;
    std::size_t block;
  };
  struct Call {
    std::size_t first_cell = 0;
    std::size_t block = 0;  ///< Counts the blocks that have been started.
    std::unordered_map<Id, Result> results{};
    std::map<Id, std::pair<std::uint32_t, std::uint32_t>> kept{};  ///< First cell and size.
  };

  Scalars load_uniforms(const Object& pointer);

  std::vector<Call> calls_{1};  ///< The first holds the globals.
  std::uint64_t spent_ = 0;
};

/// Throws Error unless they are equal.
void expect_scalars(std::size_t expected, std::size_t found);

}  // namespace touchstone::program::spirv
