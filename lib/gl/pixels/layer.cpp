#include "gl/pixels/layer.hpp"

#include <algorithm>
#include <utility>

#include "gl/context/errors.hpp"
#include "gl/draw/stream.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

TexelRows rows_of(const std::shared_ptr<TargetContents>& contents, TexelFormat format, Size size) {
  const void* texels = contents->texels.words.data();
  if (is_8_bit(format)) texels = contents->color.pixels().data();
  if (!is_color(format)) texels = contents->depth.pixels().data();
  return TexelRows::packed(format, size, texels, contents);
}

TexelRows stencil_rows(const StencilImage& values) {
  const auto words =
      std::make_shared<std::vector<std::uint32_t>>(values.pixels().begin(), values.pixels().end());
  return TexelRows::packed(TexelFormat::stencil8, values.size(), words->data(), words);
}

PixelSource rounded(const InternalFormat& format, const PixelSource& source) {
  if (!format.is_coarser_than_texels()) return source;
  return changed(source, [&format](std::span<Pixel> row) {
    for (Pixel& pixel : row) pixel = format.rounded(pixel);
  });
}

TextureRef with_marks(const TextureRef& texture, TextureMarks marks) {
  if (std::ranges::all_of(marks.errors, &Image::empty)) marks.errors.clear();
  return marks == TextureMarks() ? texture : Texture::marked(*texture, std::move(marks));
}

}  // namespace

bool fits_in_memory(const InternalFormat& format, Extent size, int samples) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  return size.plane().area() * size.depth * samples * texel_bytes(format.texels()) <= most_bytes;
}

void require_memory(const InternalFormat& format, Extent size, int samples) {
  require(fits_in_memory(format, size, samples), GL_OUT_OF_MEMORY,
          "the image would take more than 1 GiB");
}

TextureRef target_like(const Texture& source, Size size, int samples) {
  return with_marks(counted(Texture::target(size, source.format(), samples)),
                    {.resolve = samples > 1 ? source.marks().resolve : Resolve::mean});
}

RenderPass pass_for(const TextureRef& target) {
  return is_color(target->format()) ? RenderPass{.color = target} : RenderPass{.depth = target};
}

void copy_into(const TextureRef& target, const Copy& copy) { add_copy(pass_for(target), copy); }

void Layer::note_drawing(ColorMask mask) {
  const Swizzles& stored = format_->base.stored;
  const std::array changes{mask.r, mask.g, mask.b, mask.a};
  for (int i = 0; i < 4; ++i) {
    if (stored[i] == unswizzled[i]) continue;
    if (changes[i] || stored[i] == Swizzle::r) is_as_stored_ = false;
  }
}

bool Layer::keeps_errors() const { return is_capturing() && is_8_bit(format_->texels()); }

void Layer::note_undefined() {
  if (keeps_errors()) errors_ = undefined_errors(*format_, size_);
}

void Layer::note_generated_from(Layer& above) {
  if (!keeps_errors() || target_ || above.target_) return;
  errors_ = generated_errors(read(whole()), above.read(above.whole()), above.errors());
}

Image Layer::errors() {
  if (!keeps_errors() || target_) return {};
  if (!block_ && !picture_) note_undefined();
  return with_format_errors(errors_, read(whole()), *format_, compressor_);
}

TextureRef Layer::new_target(Size size, TexelFormat format) const {
  TextureMarks marks;
  if (is_capturing()) {
    marks.bits = least_bits(*format_);
    if (samples_ > 1) {
      marks.resolve = asked_samples_ < 3 ? Resolve::any_mix : Resolve::mean_in_any_light;
    }
  }
  return with_marks(counted(Texture::target(size, format, samples_)), std::move(marks));
}

Pixel Layer::zero() const { return swizzled(Pixel{}, format_->base.stored); }

TexelRows Layer::read(const Rect& rect) {
  const TexelFormat format = format_->texels();
  const Size size{rect.width, rect.height};
  if (target_) {
    return rows_of(std::make_shared<TargetContents>(read_target(target(), rect)), format, size);
  }
  if (picture_) {
    const void* words = picture_->words(picture_level_).data();
    return TexelRows::packed(format, size_, words, picture_).part(rect);
  }
  if (block_) return block_->rows().part(rect);
  const auto zeros = std::make_shared<TexelBlock>(format, Size{size.width, 1}, zero());
  return {format, size, zeros->row(0), 0, zeros};
}

PixelSource Layer::read(const Rect& rect, PixelKind kind, bool turned_over) {
  const auto ordered = [&](const TexelRows& rows) {
    return turned_over ? rows.turned_over() : rows;
  };
  if (has_color(kind)) {
    const PixelSource colors = color_pixels(ordered(read(rect)), format_->base.read_back);
    return is_target() ? rounded(*format_, colors) : colors;  // It may have been blended.
  }
  if (kind == PixelKind::depth) return depth_stencil_pixels(ordered(read(rect)), std::nullopt);
  const auto contents = std::make_shared<TargetContents>(read_target(target(), rect));
  std::optional<TexelRows> depths;
  if (has_depth(kind))
    depths = ordered(rows_of(contents, format_->texels(), contents->depth.size()));
  return depth_stencil_pixels(depths, ordered(stencil_rows(contents->stencil)));
}

void Layer::write(TexelBlock block, PixelPosition to) {
  const bool needs_target = block.format() == TexelFormat::stencil8 ||
                            (target_ && !has_color(format_->kind())) || samples_ > 1;
  if (!needs_target && block.size() == size_) {
    *this = Layer(*format_, size_);
    block_ = std::move(block);
  } else if (needs_target || target_ || picture_ ||
             (is_capturing() && !block_ && !keeps_errors())) {
    // In the last case, only a target can say that the rest is undefined.
    copy_into(target(), {.source = std::move(block).picture(), .to = to});
  } else {
    if (!block_) {
      block_.emplace(format_->texels(), size_, zero());
      note_undefined();
    }
    for (int y = 0; y < block.size().height && !errors_.empty(); ++y) {
      std::fill_n(&errors_.at(to.x, to.y + y), block.size().width, Rgba8{0, 0, 0, 0});
    }
    block_->put(block.rows(), to);
  }
}

void Layer::write(const PixelSource& source, PixelPosition to) {
  if (source.kind != PixelKind::stencil) {
    write(to_texels(rounded(*format_, source), format_->texels(), format_->base.stored), to);
  }
  if (has_stencil(source.kind) && has_stencil(format_->kind())) {
    write(to_texels(source, TexelFormat::stencil8), to);
  }
}

TexelBlock Layer::take_block() {
  if (!block_) return TexelBlock(read(whole()));
  return *std::exchange(block_, std::nullopt);
}

const TextureRef& Layer::texture() {
  if (target_) return target();
  if (!picture_ || picture_level_ != 0) {
    TextureMarks marks{.errors = {errors()}};
    picture_ = with_marks(take_block().picture(), std::move(marks));
    picture_level_ = 0;
  }
  return picture_;
}

TextureRef Layer::picture() {
  if (!target_) return texture();
  TextureRef copy = take_block().picture();
  if (has_stencil(format_->kind())) return copy;  // Only a target holds both.
  target_ = nullptr;
  picture_ = copy;
  picture_level_ = 0;
  return copy;
}

const TextureRef& Layer::target() {
  end_standing_in();
  if (target_) return target_;
  TextureRef made = new_target(size_, format_->texels());
  if (block_ || picture_) {
    copy_into(made, {.source = texture()});
    picture_ = nullptr;
    errors_ = {};
  } else if (!has_color(format_->kind())) {
    // A depth target starts at zero by itself.
    if (is_capturing()) add_clear(pass_for(made), {.depth = 0, .stencil = 0, .undefined = true});
  } else {
    add_clear(pass_for(made), {.value = zero(), .undefined = true});
  }
  return target_ = std::move(made);
}

const TextureRef& Layer::target(Size size, TexelFormat format) {
  if (stand_in_ && stand_in_->size() == size && stand_in_->format() == format) return stand_in_;
  const TextureRef& own = target();
  if (size == size_ && format == own->format()) return own;
  stand_in_ = new_target(size, format);
  copy_into(stand_in_, {.source = own});
  return stand_in_;
}

bool Layer::is_drawn_by(const RenderPass& pass) const {
  const TextureRef& drawn = stand_in_ ? stand_in_ : target_;
  return drawn != nullptr && (drawn == pass.color || drawn == pass.depth ||
                              std::ranges::count(pass.more_colors, drawn) != 0);
}

Layer Layer::target_copy() const {
  Layer copy = *this;
  copy.target_ = target_like(*target_, size_, samples_);
  copy_into(copy.target_, {target_, whole()});
  copy.end_standing_in();
  return copy;
}

void Layer::end_standing_in() {
  if (stand_in_) copy_into(target_, {.source = std::exchange(stand_in_, nullptr)});
}

const TextureRef& Layer::chain(std::span<Layer* const> levels) {
  const TextureRef& first = levels.front()->picture_;
  const int count = static_cast<int>(levels.size());
  bool is_current = first && first->level_count() == count;
  for (int i = 0; is_current && i < count; ++i) {
    is_current = levels[i]->picture_ == first && levels[i]->picture_level_ == i;
  }
  if (is_current) return first;

  std::vector<TexelBlock> blocks;
  TextureMarks marks;
  for (Layer* level : levels) {
    marks.errors.push_back(level->errors());
    blocks.push_back(level->take_block());
  }
  const TextureRef made = with_marks(TexelBlock::chain(std::move(blocks)), std::move(marks));
  for (int i = 0; i < count; ++i) {
    levels[i]->picture_ = made;
    levels[i]->picture_level_ = i;
  }
  return first;
}

}  // namespace touchstone::gl
