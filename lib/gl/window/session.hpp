// What `touchstone run` asks of the driver, and what it hears back.
//
// The variables start with TOUCHSTONE_GL_. THREADS and SIMD are the device's options. PICTURE and
// CAPTURE name the files for a picture and its frame: those of swap number FRAME, after which the
// process ends, or else of the last swap or read-back, which are saved at exit. REPORT names a file
// that gets these lines: "context", "unsupported WHAT", "saved SWAPS CALL", "ended SWAPS" and
// "failed WHY".
#pragma once

#include <string_view>

#include "touchstone/software_device.hpp"

namespace touchstone::gl {

SoftwareOptions device_options();

/// Names `what` on standard error, the first time, and in the report. It needs no lock.
void report_unsupported(std::string_view what);

/// A context has been made current.
void note_context();

/// A swap is about to show `picture`, an RGBA8 target with its top row first. If this is the frame
/// that was asked for, it is saved and the process ends.
void note_swap(const TextureRef& picture);
/// The same for a flush that shows a front buffer, which counts as a frame until there is a swap.
void note_front_buffer(const TextureRef& picture);

/// Whether a picture is wanted from a program that has not swapped.
bool wants_read_backs();
/// The program has read from `picture`, a target with one sample of RGBA8. At `call` the draw
/// framebuffer held it, and that is where a trace's player takes its pictures from.
void note_read_back(const TextureRef& picture, bool top_first, std::uint64_t call);

/// Whether a frame file is wanted, whose draws then need their names and marks.
bool is_capturing();
/// While it is: the device is about to go on with `frame`.
void capture_commands(const Frame& frame);

}  // namespace touchstone::gl
