// The directives that say which language a shader is in, and #line.
#pragma once

#include "glsl/compiler.hpp"
#include "glsl/text/preprocessor.hpp"

namespace touchstone::glsl {

class Directives : public Preprocessor {
 public:
  explicit Directives(const CompileOptions& options);

  Language language;

 private:
  void directive(Line line) override;
  void set_version(Version version, bool compatibility);
  void read_version(Line rest);
  void extension(Line rest);
  void renumber(Position position, Line rest);

  CompileOptions options_;
};

}  // namespace touchstone::glsl
