// tinyobjloader, as we configure it.
#pragma once

// Renamed, so that a user's own copy can neither clash with ours nor replace it at link time.
#define tinyobj touchstone_tinyobj
#include <tiny_obj_loader.h>
