// The TexelKernel of blocks.hpp.
#include <array>
#include <bit>
#include <optional>

#include "bounds/blocks.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bounds/texel_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.

#include "bounds/kernels/formats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::bounds::HWY_NAMESPACE {
namespace {

// Takes one vector of fragments to the samples of their pixels.
class TexelWriter {
 public:
  HWY_INLINE TexelWriter(const DrawSetup& setup, TexelFormat format, const FloatColor& color,
                         const FloatColor* second)
      : setup_(setup),
        format_(format, setup.tolerances.conversion),
        blends_(!is_integer(format) && (setup.resolved.color_blend != blend::off ||
                                        setup.resolved.alpha_blend != blend::off)),
        has_logic_(setup.state.logic_op && !is_float(format) && format != TexelFormat::srgba8),
        constant_(blend_channels(setup.state.blend_constant, format)),
        source_(blends_ ? format_.as_blended(color) : format_.loosened(color)) {
    if (second != nullptr && blends_) second_ = format_.as_blended(*second);
    const ColorMask mask = setup.state.color_mask;
    const bool has_alpha = format != TexelFormat::rgb565 && format != TexelFormat::rg11b10f;
    writes_ = {mask.r, mask.g, mask.b, mask.a || !has_alpha};
    replaces_ = !blends_ && !has_logic_ && writes_ == std::array{true, true, true, true};
  }

  HWY_INLINE void write(const Chance& written, TexelPlanes& planes, int sample, int slot) {
    if (!any(written.possible)) return;
    TexelVector old = format_.load_from(planes, sample, slot);
    const Mask doubtful = hn::AndNot(written.sure, written.possible);
    // Most pixels have the same in all their samples, which then come out the same.
    const bool is_known =
        has_result_ && !any(doubtful) &&
        (replaces_ || !any(hn::And(written.possible, format_.differ(old, result_of_))));
    if (!is_known) {
      result_ = merged(old, doubtful);
      result_of_ = old;
      has_result_ = !any(doubtful);
    }
    format_.store_to(planes, sample, slot, result_, written.possible);
  }

 private:
  [[nodiscard]] HWY_NOINLINE TexelVector merged(const TexelVector& old_texels,
                                                Mask doubtful) const {
    if (replaces_ && !any(doubtful)) return format_.encode(source_);
    FloatColor old = format_.decode(old_texels);
    FloatColor result = blends_ ? blended(old) : source_;
    if (has_logic_) {
      result = format_.decode(
          format_.joined_by(*setup_.state.logic_op, format_.encode(source_), old_texels));
    }
    for (int i = 0; i < 4; ++i) {
      FloatRange either = format_.join(result[i], old[i]);
      result[i] = {select(doubtful, either.low, result[i].low),
                   select(doubtful, either.high, result[i].high)};
      if (!writes_[i]) result[i] = old[i];
    }
    return format_.encode(result);
  }

  [[nodiscard]] HWY_INLINE FloatColor blended(const FloatColor& old) const {
    FloatColor behind = format_.as_read(old);
    const FloatBlender blender(
        source_, second_ ? *second_ : source_, behind, constant_,
        format_.blend_errors(static_cast<float>(setup_.tolerances.blend) / one_step));
    FloatColor result = old;
    for (int i = 0; i < 3; ++i) result[i] = blender.blend(setup_.resolved.color_blend, i);
    if (setup_.state.color_mask.a) result[3] = blender.blend(setup_.resolved.alpha_blend, 3);
    return format_.loosened(result);
  }

  const DrawSetup& setup_;
  Format format_;
  bool blends_;
  bool has_logic_;
  bool replaces_;
  bool has_result_ = false;
  std::array<bool, 4> writes_;
  std::array<float, 4> constant_;
  FloatColor source_;
  std::optional<FloatColor> second_;
  TexelVector result_{};
  TexelVector result_of_{};
};

void write_texels(const DrawSetup& setup, const BlockColor& color, const BlockColor* second,
                  const BlockChance* written, TexelPlanes& planes, int slot) {
  for (int at = 0; at < block_pixels; at += lanes) {
    const auto vectors = [&](const BlockColor& block) TOUCHSTONE_INLINED {
      return FloatColor{range_at(block[0], at), range_at(block[1], at), range_at(block[2], at),
                        range_at(block[3], at)};
    };
    FloatColor other;
    if (second != nullptr) other = vectors(*second);
    TexelWriter writer(setup, planes.format(), vectors(color),
                       second != nullptr ? &other : nullptr);
    for (int sample = 0; sample < planes.samples(); ++sample) {
      writer.write(chance_at(written[sample], at), planes, sample, slot + at);
    }
  }
}

TexelRange stored_texel(TexelFormat texel_format, const Tolerances& tolerances,
                        const FourWords& channels) {
  const Format format(texel_format, tolerances.conversion);
  FloatColor color;
  for (int i = 0; i < 4; ++i) {
    const Floats value = hn::BitCast(df, splat(channels[i]));
    color[i] = {value, value};
    if (!is_integer(texel_format)) color[i] = or_anything(color[i], value == value);
  }
  TexelVector texels = format.encode(format.loosened(color));
  TexelRange range;
  for (int i = 0; i < 4; ++i) {
    range.low[i] = hn::GetLane(texels.low[i]);
    range.high[i] = hn::GetLane(texels.high[i]);
  }
  return range;
}

// The mean of the samples, give or take `error`, and kept among them.
HWY_INLINE TexelVector mean_of(const TexelPlanes& from, int slot, const Format& format,
                               float error) {
  const Floats share = splat(1.0F / static_cast<float>(from.samples()));
  const FloatRange zero{hn::Zero(df), hn::Zero(df)};
  FloatColor mean{zero, zero, zero, zero};
  FloatColor all = format.decode(format.load_from(from, 0, slot));
  for (int sample = 0; sample < from.samples(); ++sample) {
    FloatColor color = format.decode(format.load_from(from, sample, slot));
    for (int i = 0; i < 4; ++i) all[i] = hull(all[i], color[i]);
    color = format.as_read(color);
    for (int i = 0; i < 4; ++i) {
      mean[i] = {mean[i].low + color[i].low * share, mean[i].high + color[i].high * share};
    }
  }
  for (int i = 0; i < 4; ++i) {
    const Floats size = size_of(all[i]);
    const Floats lost = is_float(from.format()) ? size * splat(error) : splat(error);
    mean[i] = or_anything({mean[i].low - lost, mean[i].high + lost}, size < splat(1e37F));
  }
  mean = format.loosened(mean);
  for (int i = 0; i < 4; ++i) {
    const Mask known = size_of(all[i]) < splat(1e37F);
    if (from.format() == TexelFormat::rgba32f) all[i] = stretched(all[i], splat(error));
    mean[i] =
        or_anything({greater(mean[i].low, all[i].low), lesser(mean[i].high, all[i].high)}, known);
  }
  return format.encode(mean);
}

HWY_INLINE TexelVector joined(const Format& format, const TexelVector& a, const TexelVector& b) {
  FloatColor color = format.decode(a);
  FloatColor other = format.decode(b);
  for (int i = 0; i < 4; ++i) color[i] = format.join(color[i], other[i]);
  return format.encode(color);
}

// What a GPU's sum of samples may lose: of floats, as a share of them. Some take means in pairs,
// and round each up.
float resolve_error(TexelFormat format, int samples) {
  if (is_float(format)) return format == TexelFormat::rgba32f ? 0x1p-21F : 0x1p-11F;
  const auto roundings = static_cast<float>(std::countr_zero(static_cast<unsigned>(samples)));
  return 0.5F * roundings / (format == TexelFormat::rgba16 ? 65535.0F : 255.0F);
}

void resolve(const TexelPlanes& from, Resolve how, const Tolerances& tolerances, TexelPlanes& to,
             int block) {
  const Format format(from.format(), tolerances.conversion);
  const float error = resolve_error(from.format(), from.samples());
  for (int slot = block; slot < block + block_pixels; slot += lanes) {
    TexelVector result = format.load_from(from, 0, slot);
    // Equal samples have an exact sum, unless they take up a whole float.
    Mask mixed = from.format() == TexelFormat::rgba32f ? hn::Not(nowhere()) : nowhere();
    for (int sample = 1; sample < from.samples(); ++sample) {
      mixed = hn::Or(mixed, format.differ(result, format.load_from(from, sample, slot)));
    }
    format.store_to(to, 0, slot, result, hn::Not(nowhere()));
    if (!any(mixed) || is_integer(from.format()) || !is_color(from.format())) continue;
    result = mean_of(from, slot, format, error);
    if (from.format() == TexelFormat::srgba8) {
      // A GPU need not decode them first.
      const Format as_bytes(TexelFormat::rgba8, tolerances.conversion);
      result = joined(as_bytes, result, mean_of(from, slot, as_bytes, error));
    } else if (from.format() == TexelFormat::rgba8 && how == Resolve::mean_in_any_light) {
      const Format as_light(TexelFormat::srgba8, tolerances.conversion);
      result = joined(format, result, mean_of(from, slot, as_light, error));
    }
    for (int sample = 0; how == Resolve::any_mix && sample < from.samples(); ++sample) {
      result = joined(format, result, format.load_from(from, sample, slot));
    }
    format.store_to(to, 0, slot, result, mixed);
  }
}

void include_texels(TexelPlanes& planes, const TexelPlanes& other) {
  const Format format(planes.format());
  for (int sample = 0; sample < planes.samples(); ++sample) {
    for (int slot = 0; slot < tile_pixels; slot += lanes) {
      TexelVector own = format.load_from(planes, sample, slot);
      TexelVector others = format.load_from(other, sample, slot);
      const Mask differ = format.differ(own, others);
      if (any(differ)) format.store_to(planes, sample, slot, joined(format, own, others), differ);
    }
  }
}

}  // namespace

TexelKernel texel_kernel() { return {write_texels, stored_texel, resolve, include_texels}; }

}  // namespace touchstone::bounds::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::bounds {

TexelKernel texel_kernel_for(SimdTarget target) {
  return TOUCHSTONE_SIMD_VERSIONS(texel_kernel)[target]();
}

}  // namespace touchstone::bounds
#endif
