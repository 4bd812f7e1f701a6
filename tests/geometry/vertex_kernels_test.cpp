// The vector code on every instruction set, against the same work done for one vertex at a time.
#include "geometry/vertex_kernels.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "geometry/slab.hpp"

namespace touchstone::geometry::vertex_kernels_test {

using program::Word;
using testing::ElementsAre;

constexpr std::size_t padding = 16;

std::vector<ClipVertex> awkward_vertices(std::size_t count) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr std::array odd{0.F, -0.F, 1.F, -1.F, 1e-42F, 3e38F, -3e38F, infinity, -infinity, NAN};
  std::mt19937 random(5);
  const auto number = [&] {
    return random() % 6 == 0 ? odd[random() % odd.size()]
                             : static_cast<float>(random() % 4001) / 1000 - 1;
  };
  std::vector<ClipVertex> vertices(count);
  for (ClipVertex& each : vertices) {
    each = {number(),       number(),       number(), number(),
            Word(random()), Word(random()), 0.25F,    number()};
  }
  return vertices;
}

Vertex plainly_projected(const ViewVolume& volume, const ClipVertex& given) {
  Homogeneous at{given.x, given.y, given.z, given.w};
  if (!(at[3] > 0 && std::isfinite(at[0] + at[1] + at[2] + at[3]))) at = {0, 0, 0, 1};
  const auto place = [&](int axis) {
    return static_cast<float>(volume.center()[axis] + volume.scale()[axis] * (at[axis] / at[3]));
  };
  return {place(0),    place(1),       place(2), static_cast<float>(std::min(1 / at[3], 0x1p100)),
          given.color, given.specular, given.u,  given.v};
}

Outside plainly_outside(const ViewVolume& volume, const ClipVertex& given) {
  const Homogeneous at{given.x, given.y, given.z, given.w};
  const auto [x, y, z, w] = at;
  Outside bits = (x < -w ? outside::left : 0) | (x > w ? outside::right : 0) |
                 (y < -w ? outside::bottom : 0) | (y > w ? outside::top : 0) |
                 (w <= 0 ? outside::at_eye : 0);
  for (std::size_t i = 0; i < volume.planes().size(); ++i) {
    bits |= volume.planes()[i].distance(at) < 0 ? 1U << i : 0;
  }
  return std::isfinite(x + y + z + w) ? bits : outside::not_finite;
}

TEST(VertexKernels, ProjectAsDoublesDo) {
  const ViewVolume volume({.clip_planes = {{1, -2, 0.5F, 0.25F}}}, {640, 333});
  const std::vector<ClipVertex> given = awkward_vertices(2003);
  for (const SimdTarget target : supported_simd_targets()) {
    std::vector<Vertex> vertices(given.size() + padding);
    std::vector<ClipPosition> positions(vertices.size());
    std::vector<Outside> bits(vertices.size());
    const Outside any = vertex_kernels(target).project_given(
        volume, given, {vertices.data(), positions.data(), bits.data()});
    EXPECT_EQ(any, std::accumulate(bits.begin(), bits.end() - padding, 0U, std::bit_or()));
    for (std::size_t i = 0; i < given.size(); ++i) {
      using Bits = std::array<Word, 8>;
      ASSERT_EQ(std::bit_cast<Bits>(vertices[i]),
                std::bit_cast<Bits>(plainly_projected(volume, given[i])))
          << name(target) << " " << i;
      ASSERT_EQ((bits[i] & outside::not_finite) != 0 ? outside::not_finite : bits[i],
                plainly_outside(volume, given[i]))
          << name(target) << " " << i;
    }
  }
}

TEST(VertexKernels, RoundColorsAndIgnoreLanesPastTheLastVertex) {
  const auto column = [](std::vector<float> values) {
    values.resize(padding, -9);
    std::vector<Word> words;
    for (const float value : values) words.push_back(std::bit_cast<Word>(value));
    return words;
  };
  const std::vector<Word> w = column({1, 1, 1});
  const std::vector<Word> red = column({NAN, 0.5F, 7});
  const std::vector<Word> distance = column({0, -1, NAN});
  for (const SimdTarget target : supported_simd_targets()) {
    std::array<Vertex, padding> vertices;
    std::array<ClipPosition, padding> positions;
    std::array<Outside, padding> bits;
    const ShadedColumns columns{.position = {nullptr, nullptr, nullptr, w.data()},
                                .color = {red.data()},
                                .clip_distances = {nullptr, distance.data()}};
    EXPECT_EQ(
        vertex_kernels(target).project_shaded(ViewVolume({}, {8, 8}), columns, 3,
                                              {vertices.data(), positions.data(), bits.data()}),
        outside::first_distance << 1);
    EXPECT_THAT((std::array{vertices[0].color, vertices[1].color, vertices[2].color}),
                ElementsAre(0xFF00FFFF, 0xFF80FFFF, 0xFFFFFFFF));
    EXPECT_EQ(vertices[0].specular, 0xFF000000);
    EXPECT_EQ(bits[0] | bits[2], 0U);
  }
}

TEST(VertexKernels, InterleaveAnyNumberOfColumnsWithoutPassingWholeVectors) {
  constexpr std::size_t count = 32;
  std::vector<Word> words(count * 9);
  std::iota(words.begin(), words.end(), 1);
  for (const SimdTarget target : supported_simd_targets()) {
    for (std::vector<Column> columns; columns.size() < 9;) {
      columns.push_back(&words[columns.size() * count]);
      const std::size_t each = columns.size();
      std::vector<float> rows(count * each + 1);
      vertex_kernels(target).interleave(columns, count, rows.data());
      for (std::size_t i = 0; i < count * each; ++i) {
        ASSERT_EQ(std::bit_cast<Word>(rows[i]), columns[i % each][i / each]) << name(target);
      }
      EXPECT_EQ(std::bit_cast<Word>(rows.back()), 0U);
    }
  }
}

TEST(VertexKernels, FetchStopsBeforeAnElementAtItsLimit) {
  std::vector<Word> words(3 * 64);
  std::iota(words.begin(), words.end(), 0);
  std::vector<std::uint32_t> elements(64);
  std::iota(elements.begin(), elements.end(), 0);
  for (const SimdTarget target : supported_simd_targets()) {
    std::vector<Word> y(64);
    const std::size_t done = vertex_kernels(target).fetch(
        reinterpret_cast<const std::uint8_t*>(words.data()), 12, elements, 63, {nullptr, y.data()});
    EXPECT_THAT(done, testing::AllOf(testing::Ge(48U), testing::Lt(63U)));
    for (std::size_t i = 0; i < done; ++i) ASSERT_EQ(y[i], 3 * i + 1) << name(target);
  }
}

TEST(Slab, WhatItHasHandedOverNeverChanges) {
  std::mt19937 random(3);
  std::vector<std::pair<Buffer<int>, std::vector<int>>> kept;
  {
    Slab<int> slab;
    for (int array = 0; array < 300; ++array) {
      std::vector<int> elements(random() % (array % 10 == 0 ? 100'000 : 100), array);
      slab.append(std::span(elements).first(elements.size() / 2));
      slab.append(std::span(elements).subspan(elements.size() / 2));
      kept.emplace_back(slab.take(array % 7 == 0), std::move(elements));
      if (array % 3 != 0) kept.erase(kept.begin() + static_cast<int>(random() % kept.size()));
    }
  }
  for (const auto& [buffer, elements] : kept) EXPECT_TRUE(std::ranges::equal(buffer, elements));
}

TEST(Slab, UsesABlockAgainOnceItsBuffersHaveGone) {
  Slab<int> slab;
  const auto next = [&] {
    slab.extend(1'000'000);
    return slab.take(false);
  };
  const int* const first = next().data();
  const Buffer<int> second = next();
  EXPECT_NE(second.data(), first);
  EXPECT_EQ(next().data(), first);
}

}  // namespace touchstone::geometry::vertex_kernels_test
