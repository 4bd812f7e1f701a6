// Makes random calls, good and bad, to every command. usage: gl_fuzz FIRST_SEED SEEDS [-v]
//
// A crash is a finding, as is anything that the driver reports as unsupported, and a call that
// fails and yet changes what a query answers. Every pointer leads to enough memory or is null,
// since no driver can check one. With -v each call is printed before it is made.
#include <EGL/egl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <string_view>

#include "gl/context.hpp"
#include "gl/fuzz/commands.hpp"

namespace touchstone::test {
namespace {

constexpr int calls_for_a_seed = 4000;
constexpr std::size_t pool_words = std::size_t{1} << 22;

struct Command {
  CommandKind kind;
  std::vector<Parameter> parameters;
};

std::vector<Command> commands;

constexpr std::array shader_sources{
    "attribute vec4 a; varying vec4 v; uniform mat4 m; uniform vec2 u[3];"
    "void main() { v = a + u[int(a.x)].xyxy; gl_Position = m * a + a; gl_PointSize = a.y; }",
    "#ifdef GL_ES\nprecision mediump float;\n#endif\nvarying vec4 v; uniform sampler2D s;"
    "uniform samplerCube t; uniform int n; uniform bool b;"
    "void main() { if (b) discard; gl_FragColor = texture2D(s, v.xy) * float(n); }",
    "void main() {",
    "u[1]",
    "a",
    "s"};

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

class Caller {
 public:
  explicit Caller(unsigned seed) : random_(seed), floats_(pool_words), integers_(pool_words) {
    for (std::size_t i = 0; i < 4096; ++i) {
      floats_[i] = static_cast<float>(real());
      integers_[i] = static_cast<GLint>(below(4) == 0 ? pick(all_enums()) : below(6));
    }
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::vector<Argument> arguments(const Command& command) {
    const bool has_pointer = std::ranges::any_of(
        command.parameters, [](const Parameter& parameter) { return has(parameter.type, "*"); });
    // These say how far later commands reach through their pointers.
    const bool is_small = has_pointer || has(command.kind.name, "PixelStore");
    std::vector<Argument> all;
    for (const Parameter& parameter : command.parameters) {
      all.push_back(
          {has(parameter.type, "*") ? address(command, parameter) : integer(parameter, is_small),
           is_small ? static_cast<double>(below(9)) - 1 : real()});
    }
    return all;
  }

 private:
  template <typename Range>
  std::ranges::range_value_t<Range> pick(const Range& range) {
    return range[below(range.size())];
  }

  double real() {
    constexpr std::array odd{0.0,    1.0,      -1.0,        1e-40, 1e30,
                             -1e300, HUGE_VAL, double{NAN}, 4e9,   255.0};
    return below(8) == 0 ? pick(odd) : static_cast<double>(below(2000)) / 500 - 1.5;
  }

  std::int64_t integer(const Parameter& parameter, bool is_small) {
    const std::string_view type = parameter.type;
    if (has(type, "PROC")) return 0;
    if (type == "GLbitfield" && !parameter.enums.empty())
      return pick(parameter.enums) | pick(parameter.enums);
    if (!parameter.enums.empty() && below(8) != 0) return pick(parameter.enums);
    if (type == "GLenum" || (!is_small && below(16) == 0)) return pick(all_enums());
    if (below(12) == 0) {
      constexpr std::array<std::int64_t, 6> odd{-1, INT_MIN, 17, 33, INT_MAX, 1 << 30};
      return odd[below(is_small ? 4 : odd.size())];
    }
    if (std::string_view(parameter.name) == "border") return below(4) == 0;
    return static_cast<std::int64_t>(below(type == "GLsizei" || has(type, "ptr") ? 17 : 4));
  }

  std::int64_t address(const Command& command, const Parameter& parameter) {
    const std::string_view type = parameter.type;
    const std::string_view name = command.kind.name;
    const auto of = [](const void* pointer) { return reinterpret_cast<std::int64_t>(pointer); };
    if (below(24) == 0) return 0;
    if (!has(type, "const")) return of(results_.data());
    if (std::ranges::count(type, '*') == 2) {
      std::ranges::generate(pointers_, [&] { return has(type, "char") ? text() : nullptr; });
      return of(pointers_.data());
    }
    if (has(type, "char")) return of(text());
    if (has(name, "Pointer") || name == "glInterleavedArrays") {
      // Indices may be anything, so vertices come only from buffers.
      return integer_of(GL_ARRAY_BUFFER_BINDING) > 0 ? static_cast<std::int64_t>(below(9)) : 0;
    }
    if (has(type, "GLsizei") || std::string_view(parameter.name) == "length")
      return of(lengths_.data());
    const bool is_real =
        has(type, "float") || has(type, "double") || (has(type, "void") && below(2) == 0);
    return is_real ? of(&floats_[2 * below(1000)]) : of(&integers_[below(2000)]);
  }

  // Padded, since a length may come with it.
  const char* text() {
    std::string& padded = texts_[pick(shader_sources)];
    return padded.c_str();
  }

  static std::map<const char*, std::string> padded_texts() {
    std::map<const char*, std::string> texts;
    for (const char* source : shader_sources) texts[source] = source + std::string(64, '\0');
    return texts;
  }

  std::mt19937 random_;
  std::vector<GLfloat> floats_;
  std::vector<GLint> integers_;
  std::vector<GLint> results_ = std::vector<GLint>(pool_words * 4);
  std::vector<GLint> lengths_ = std::vector<GLint>(64, 6);
  std::array<const char*, 64> pointers_{};
  std::map<const char*, std::string> texts_ = padded_texts();
};

// Gives the calls objects to meet.
void set_scene() {
  use_program(shader_sources[0], shader_sources[1]);
  const std::array<GLfloat, 64> numbers{-1, -1, 0, 1, 1, -1, 0, 1, 0, 1, 0, 1, 3, 2, 1, 1};
  GLuint names[3];
  glGenBuffers(3, names);
  glBindBuffer(GL_ARRAY_BUFFER, names[0]);
  glBufferData(GL_ARRAY_BUFFER, sizeof numbers, numbers.data(), GL_STATIC_DRAW);
  glGenVertexArrays(1, names);
  glBindVertexArray(names[0]);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glGenTextures(3, names);
  glBindTexture(GL_TEXTURE_2D, names[0]);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, numbers.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glGenFramebuffers(2, names);
  glGenRenderbuffers(2, names);
}

// What the simple queries answer.
class Answers {
 public:
  Answers() {
    for (const unsigned name : all_enums()) {
      ask(name);
      if (glGetError() == GL_NO_ERROR && name != GL_DEBUG_LOGGED_MESSAGES &&
          name != GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH) {
        names_.push_back(name);
      }
    }
  }

  [[nodiscard]] std::map<unsigned, std::array<GLint, 64>> now() const {
    std::map<unsigned, std::array<GLint, 64>> answers;
    for (const unsigned name : names_) answers[name] = ask(name);
    glGetError();
    return answers;
  }

 private:
  static std::array<GLint, 64> ask(unsigned name) {
    std::array<GLint, 64> numbers{};
    glGetIntegerv(name, numbers.data());
    return numbers;
  }

  std::vector<unsigned> names_;
};

void print(const Command& command, const std::vector<Argument>& arguments) {
  std::printf("%s", command.kind.name);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = command.parameters[i];
    if (!has(parameter.type, "*") &&
        (has(parameter.type, "float") || has(parameter.type, "double"))) {
      std::printf(" %s=%g", parameter.name, arguments[i].real);
    } else {
      std::printf(" %s=%#lx", parameter.name, arguments[i].integer);
    }
  }
  std::printf("\n");
  std::fflush(stdout);
}

// Returns false for a finding.
bool run_seed(unsigned seed, bool verbose) {
  constexpr std::array kinds{GlKind::compatibility, GlKind::core, GlKind::es};
  const GlKind kind = kinds[seed % kinds.size()];
  const bool is_legacy = kind == GlKind::compatibility;
  const GlContext context({kind, 24, 16, seed % 5 == 0 ? 4 : 0});
  set_scene();
  if (is_legacy && seed % 4 < 2) glUseProgram(0);
  const Answers answers;
  Caller caller(seed);
  // Half of the calls go to a few commands, so that those meet each other's state.
  std::vector<const Command*> offered;
  for (const Command& command : commands) {
    if ((command.kind.apis >> static_cast<int>(kind) & 1) != 0) offered.push_back(&command);
  }
  const std::size_t all = offered.size();
  while (offered.size() < 2 * all)
    offered.insert(offered.end(), all / 40, offered[caller.below(all)]);

  for (int i = 0; i < calls_for_a_seed; ++i) {
    const Command& command = *offered[caller.below(offered.size())];
    const std::string_view name = command.kind.name;
    // A list that calls itself twice rightly takes 2^64 steps.
    if (name.starts_with("glCallList") && integer_of(GL_LIST_INDEX) != 0) continue;
    const std::vector<Argument> arguments = caller.arguments(command);
    if (verbose) print(command, arguments);
    // Queries fail within a primitive, and a bad program's text leaves the place of its error.
    const bool compares = i % 16 == 0 && !name.starts_with("glCallList") && name != "glBegin" &&
                          name != "glEnd" && name != "glProgramStringARB";
    const auto before = compares ? answers.now() : decltype(answers.now())();
    command.kind.call(eglGetProcAddress(command.kind.name), arguments.data());
    if (is_legacy && name != "glBegin" && i % 4 == 0 && integer_of(GL_LIST_INDEX) < 0) {
      glEnd();  // A primitive was open, which refuses nearly everything.
      glGetError();
    } else if (compares && glGetError() != GL_NO_ERROR && answers.now() != before) {
      std::printf("seed %u, call %d: %s failed, and changed the state\n", seed, i,
                  command.kind.name);
      return false;
    }
    if (i % 8 == 7) glDrawArrays(static_cast<GLenum>(caller.below(10)), 0, 4);
    if (is_legacy && i % 64 == 63) glEndList();
    if (i % 256 == 255) context.swap();
  }
  if (is_legacy) glEnd();
  glGetError();
  return true;
}

}  // namespace
}  // namespace touchstone::test

int main(int count, char** words) {
  using namespace touchstone::test;
  if (count < 3) return 2;
  list_commands([](CommandKind kind, std::initializer_list<Parameter> parameters) {
    commands.push_back({kind, parameters});
  });
  const std::filesystem::path report =
      std::filesystem::temp_directory_path() / ("gl_fuzz-" + std::to_string(::getpid()));
  ::setenv("TOUCHSTONE_GL_REPORT", report.c_str(), 1);
  bool is_clean = true;
  const unsigned first = std::atoi(words[1]);
  for (unsigned seed = first; seed < first + std::atoi(words[2]); ++seed) {
    std::printf("seed %u\n", seed);
    std::fflush(stdout);
    is_clean &= run_seed(seed, count > 3);
  }
  std::ifstream lines(report);
  for (std::string line; std::getline(lines, line);) is_clean &= !line.starts_with("unsupported");
  std::filesystem::remove(report);
  return is_clean ? 0 : 1;
}
