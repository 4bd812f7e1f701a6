// The kernels that are compiled apart from kernels.cpp, so that no one file takes too long.
#if defined(TOUCHSTONE_SOFTWARE_ENTRY_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_ENTRY_POINTS_INL
#undef TOUCHSTONE_SOFTWARE_ENTRY_POINTS_INL
#else
#define TOUCHSTONE_SOFTWARE_ENTRY_POINTS_INL
#endif

#include <hwy/highway.h>

#include "software/workspace.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

// program_kernel.cpp

/// Draws a batch that is set up, and whose pipeline has a shader.
void draw_with_program(Workspace& work);
/// Shades what that has left waiting. It must come before anything else touches the tile's colors.
void finish_programs(Workspace& work);

// transfer_kernels.cpp. Kernels says what the last three do.

/// Carries out the pastes of `needed` that were put off.
void load_tile(Tile& tile, AttachmentSet needed);
void paste_tile(Tile& tile, const Paste& what, const Box& pixels);
void store_tile(Tile& tile, std::size_t attachment, HeldPlane& to);
void read_texels(const TexelView& from, const Box& pixels, void* to);

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
