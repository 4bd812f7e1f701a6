// What the library finds when it loads this module.
#include "modules/mesh_codecs/codecs.hpp"

extern "C" TOUCHSTONE_API const void* touchstone_module() {
  static constexpr touchstone::MeshCodecs codecs{touchstone::decode_draco,
                                                 touchstone::decode_meshopt};
  return &codecs;
}
