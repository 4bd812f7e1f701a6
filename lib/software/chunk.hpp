// A stretch of a pass's primitives, sorted by one thread into the tiles that they may touch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "software/pipeline.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::software {

/// A place in a pass: before one primitive of one command.
struct Cursor {
  std::size_t command = 0;
  std::size_t primitive = 0;
};

/// From `begin` up to `end`.
struct Stretch {
  Cursor begin;
  Cursor end;
};

/// Entries in a chunk. It may hold one more, to keep a point whole.
inline constexpr std::size_t chunk_capacity = 16384;

/// Cuts a pass into stretches that fit a chunk, and are enough to keep `threads` busy.
std::vector<Stretch> split_into_stretches(std::span<const Command> commands, int threads);

/// The part of one command that lies in a chunk.
struct Job {
  const Draw* draw;  ///< Null for a clear or a copy.
  const Vertex* vertices;
  std::uint32_t pipeline;
  std::uint32_t first_primitive;
  std::uint32_t primitive_count;
};

/// A triangle, a line, half of a point, a clear or a copy. Corners are in order of y, then x, so
/// that arithmetic does not depend on the order in which they were given. A line's third is its
/// first again.
struct Entry {
  static constexpr int faces_back = 1;  ///< Set only where the pipeline `needs_facing`.
  static constexpr int lower_half = 2;  ///< Of a point: the half below its diagonal.
  static constexpr int reversed = 4;    ///< A line that runs from its second corner to its first.

  std::array<std::uint32_t, 3> vertices;
  std::uint16_t job;
  std::uint16_t flags;
};

/// The entries that touch one row of tiles, in order.
struct Band {
  /// The entry's index is in the low 16 bits, then its first and last columns of tiles, 8 each.
  std::vector<std::uint32_t> references;
  std::size_t size = 0;  ///< The references in use; a vector's worth of empty ones follows them.
  int first_column = 0;  ///< Of any reference.
  int last_column = -1;
};

struct Chunk {
  /// Replaces the contents with the jobs of `stretch`, ready for Kernels::bin.
  void resolve(const PassInputs& pass, Stretch stretch);
  /// The memory that it holds.
  [[nodiscard]] std::size_t bytes() const;

  std::vector<Pipeline> pipelines;
  std::vector<Job> jobs;
  std::unique_ptr<Entry[]> entries;
  std::size_t entry_capacity = 0;
  std::vector<Band> bands;
  AttachmentSet changes;  ///< As in Pipeline, for all its commands.
  Box touched;            ///< Holds every pixel that they may change.
  std::uint64_t dropped = 0;
};

}  // namespace touchstone::software
