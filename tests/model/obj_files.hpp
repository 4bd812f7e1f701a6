// Small OBJ files for a test.
#pragma once

#include <string>

#include "model_files.hpp"

namespace touchstone {

inline const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n";
inline const std::string tetrahedron = corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

class Obj : public ModelFiles {
 protected:
  ImportedModel import(const std::string& text, const ImportOptions& options = {}) {
    return import_model(write("model.obj", text), options);
  }
  ImportedModel with_material(const std::string& statements) {
    write("model.mtl", "newmtl paint\n" + statements);
    return import("mtllib model.mtl\nusemtl paint\nvt 0.25 0.125\n" + corners + "f 1/1 2/1 3/1\n");
  }
};

}  // namespace touchstone
