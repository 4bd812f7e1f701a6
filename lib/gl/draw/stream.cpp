#include "gl/draw/stream.hpp"

#include <cstdlib>
#include <utility>
#include <vector>

#include "core/commands.hpp"
#include "core/thread_pool.hpp"
#include "geometry/builder_access.hpp"
#include "gl/draw/draw.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/window/session.hpp"
#include "software/device_threads.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::gl {
namespace {

// Commands start to run once they hold about this much.
constexpr std::size_t enough_bytes = std::size_t{16} << 20;
// Or once textures of this size have been made since they last did.
constexpr std::size_t enough_texel_bytes = std::size_t{32} << 20;

// A frame's main pass must be able to hold a picture, which OpenGL's targets may not. So each is a
// pass of its own, and the main pass stays empty.
FrameBuilder new_builder(ThreadPool& threads) {
  constexpr std::uint64_t no_limit = ~std::uint64_t{0};
  FrameBuilder builder({1, 1}, {.texel_bytes = no_limit});
  if (!is_capturing()) builder.for_drawing_only();
  BuilderAccess::lend(builder, threads);
  return builder;
}

// One that comes before all waiting commands, and is put off until one of them needs it.
struct OwedCopy {
  TextureRef target;
  TextureRef source;
};

enum class Need : std::uint8_t { not_yet, now, never };

Need need_of(const OwedCopy& copy, const Frame& frame) {
  const auto is_either = [&](const TextureRef& texture) {
    return texture == copy.target || texture == copy.source;
  };
  for (const FramePass& pass : frame.passes()) {
    bool is_used = false;
    for_each_target(pass.pass, [&](const TextureRef& target) { is_used |= is_either(target); });
    for (const Command& command : pass.commands) {
      if (const auto* clear = std::get_if<Clear>(&command)) {
        if (!clear->color) continue;
        if (pass.pass.color == copy.target && !clear->rect) return Need::never;
      }
      for_each_texture(command, [&](const TextureRef& texture) { is_used |= is_either(texture); });
      if (is_used) return Need::now;
    }
  }
  return Need::not_yet;
}

// Commands that are ready for the device.
struct Submission {
  void run(Device& device) const {
    for (const Frame& frame : frames) {
      const DrawCounts counts = device.go_on(frame);
      if (counter) *counter += counts.passed;
    }
  }

  std::vector<Frame> frames;
  std::shared_ptr<std::uint64_t> counter;
};

class Stream {
 public:
  FrameBuilder& commands_for(const RenderPass& pass) {
    if (bytes_ + BuilderAccess::array_bytes(builder_) >= enough_bytes ||
        texel_bytes_ >= enough_texel_bytes)
      start(take_waiting());
    if (!same_targets(pass, pass_)) {
      builder_.begin_pass(pass);
      pass_ = pass;
      bytes_ += sizeof(Command);
    }
    bytes_ += 2 * sizeof(Command);
    return builder_;
  }

  void count(const Texture& texture) { texel_bytes_ += texture.texel_bytes(); }

  void count_samples_in(const std::shared_ptr<std::uint64_t>& counter) {
    if (counter_ == counter) return;
    if (counter_) start(take_waiting());
    counter_ = counter;
  }

  void start_and_owe(std::optional<OwedCopy> copy) {
    Submission submission = take_waiting();
    if (copy && owed_) submission.frames.push_back(take_owed());
    if (copy) owed_ = std::move(copy);
    start(std::move(submission));
  }

  /// Afterward the device is free, and holds the pixels of `wanted`.
  Device& finish(const TextureRef& wanted) {
    Submission submission = take_waiting();
    if (owed_ && owed_->target == wanted) submission.frames.push_back(take_owed());
    wait();
    running_ = {};
    submission.run(*device_);
    return *device_;
  }

  /// The call that started them has returned, so their error goes to the one that waits.
  void wait() {
    try {
      threads_.finish();
    } catch (...) {
      take_error(current_context());
    }
  }

 private:
  Frame take_owed() {
    const OwedCopy copy = *std::exchange(owed_, std::nullopt);
    return builder_.begin_pass({.color = copy.target}).copy({copy.source}).finish();
  }

  Submission take_waiting() {
    texel_bytes_ = 0;
    if (std::exchange(bytes_, 0) == 0) return {};
    pass_ = {};
    Frame frame = builder_.finish();
    if (is_capturing()) capture_commands(frame);
    Submission submission{{}, counter_};
    const Need need = owed_ ? need_of(*owed_, frame) : Need::not_yet;
    if (need == Need::now) submission.frames.push_back(take_owed());
    if (need == Need::never) owed_.reset();
    submission.frames.push_back(std::move(frame));
    return submission;
  }

  void start(Submission submission) {
    if (submission.frames.empty()) return;
    wait();
    std::swap(running_, submission);  // What has run is freed while the next runs.
    threads_.start([this] { running_.run(*device_); });
  }

  std::unique_ptr<Device> device_ = make_software_device(device_options());
  ThreadPool& threads_ = software::threads_of(*device_);
  FrameBuilder builder_ = new_builder(threads_);
  RenderPass pass_;
  std::size_t bytes_ = 0;
  std::size_t texel_bytes_ = 0;
  std::shared_ptr<std::uint64_t> counter_;
  std::optional<OwedCopy> owed_;
  Submission running_;
};

Stream* the_stream = nullptr;  // It is never destroyed: a program may still draw while it exits.

Stream& stream() {
  if (the_stream != nullptr) return *the_stream;
  the_stream = new Stream;
  std::atexit([] {
    // The lock is taken if the program exits from within a call.
    if (const std::unique_lock lock(driver_mutex(), std::try_to_lock); lock) wait_for_started();
  });
  return *the_stream;
}

std::string running_call() {
  Context* const c = current_context();
  return c != nullptr ? draw_name(*c) : "";
}

}  // namespace

FrameBuilder& commands_for(const RenderPass& pass) { return stream().commands_for(pass); }

TextureRef counted(TextureRef texture) {
  stream().count(*texture);
  return texture;
}

void add_clear(const RenderPass& pass, Clear clear) {
  clear.name = running_call();
  commands_for(pass).clear(clear);
}

void add_copy(const RenderPass& pass, Copy copy) {
  copy.name = running_call();
  commands_for(pass).copy(copy);
}

void count_samples_in(const std::shared_ptr<std::uint64_t>& counter) {
  stream().count_samples_in(counter);
}

void start_commands() { stream().start_and_owe(std::nullopt); }

void start_and_copy(const TextureRef& target, const TextureRef& source) {
  stream().start_and_owe(OwedCopy{target, source});
}

void wait_for_started() {
  if (the_stream != nullptr) the_stream->wait();
}

void finish_commands() { stream().finish(nullptr); }

TargetContents read_target(const TextureRef& target, const std::optional<Rect>& rect) {
  return stream().finish(target).read(target, rect);
}

}  // namespace touchstone::gl
