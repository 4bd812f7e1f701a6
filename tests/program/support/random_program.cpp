#include "program/support/random_program.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "program/support/run.hpp"

namespace touchstone::program {
namespace {

using std::to_string;

/// A piece of GLSL, and what it does.
template <typename T>
struct Piece {
  std::string text;
  std::function<T(Fragment&)> run;
};

enum class Exit { onward, breaks, continues, returns };
using Statement = Piece<Exit>;

std::size_t clamped(int index, unsigned last) {
  return std::min(static_cast<unsigned>(index), last);
}

// Operands are made in statements of their own, since compilers order arguments differently. No
// operation has only constants, which glslang would fold in double precision.
class Generator {
 public:
  Generator(unsigned seed, bool beyond_model) : random_(seed), beyond_model_(beyond_model) {}

  RandomProgram program() {
    std::string source = R"(
      layout(location = 0) in vec4 f_in;
      layout(location = 1) flat in ivec4 n_in;
      layout(location = 0) out vec4 f_out;
      layout(location = 1) out ivec4 n_out;
      layout(push_constant) uniform Block { float uniforms[4]; };
      layout(binding = 0) uniform sampler2D image;
      vec4 f; ivec4 n; float array[3];
    )";
    for (int i = 0; i < 3; ++i) {
      const Statement body = block(3, false, i == 2 ? 5 : 2);
      source += "void function" + to_string(i) + "() " + body.text;
      functions_.push_back(body);
    }
    source +=
        "void main() { f = f_in; n = n_in; array = float[](0, 0, 0); function2(); f_out = f; n_out "
        "= n; }";
    return {source, functions_.back().run};
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }

  Piece<int> integer(int depth) {
    const int i = pick(4);
    if (depth == 0) return {"n[" + to_string(i) + "]", [=](Fragment& s) { return s.n[i]; }};
    const Piece<int> a = integer(depth - 1);
    if (i == 0) return {"(" + a.text + " / 2 - 1)", [=](Fragment& s) { return a.run(s) / 2 - 1; }};
    if (i == 1) {
      const Piece<bool> c = condition(depth - 1);
      return {"int(" + c.text + ")", [=](Fragment& s) { return c.run(s) ? 1 : 0; }};
    }
    const Piece<int> b = integer(depth - 1);
    return {"((" + a.text + " * 3 + " + b.text + ") & 7)",
            [=](Fragment& s) { return (a.run(s) * 3 + b.run(s)) & 7; }};
  }

  Piece<float> leaf() {
    const int i = pick(4);
    const Piece<int> n = integer(0);
    switch (pick(8)) {
      case 0:
        return {"uniforms[" + to_string(i) + "]", [=](Fragment& s) { return s.uniforms[i]; }};
      case 1:
        return {"uniforms[" + n.text + "]",
                [=](Fragment& s) { return s.uniforms[clamped(n.run(s), 3)]; }};
      case 2:
        return {"array[" + n.text + "]",
                [=](Fragment& s) { return s.array[clamped(n.run(s), 2)]; }};
      case 3:
        return {"float(" + n.text + ")", [=](Fragment& s) { return static_cast<float>(n.run(s)); }};
      default:
        return {"f[" + to_string(i) + "]", [=](Fragment& s) { return s.f[i]; }};
    }
  }

  Piece<float> number(int depth) {
    if (depth == 0) return leaf();
    const Piece<float> a = number(depth - 1);
    if (beyond_model_ && pick(3) == 0) {
      constexpr std::array names{"sin", "cos",  "atan",       "exp2",
                                 "log", "dFdx", "dFdyCoarse", "fwidth"};
      if (pick(5) == 0) return {"texture(image, vec2(" + a.text + ", f.x)).y", a.run};
      return {names[pick(names.size())] + ("(" + a.text + ")"), a.run};
    }
    const float constant = static_cast<float>(pick(9)) / 4;
    const Piece<float> b =
        pick(4) == 0 ? Piece<float>{to_string(constant), [=](Fragment&) { return constant; }}
                     : number(pick(depth));
    const auto call = [&](const char* before, const char* between, const char* after,
                          float (*how)(float, float)) {
      return Piece<float>{before + a.text + between + b.text + after,
                          [=](Fragment& s) { return how(a.run(s), b.run(s)); }};
    };
    switch (pick(10)) {
      case 0:
        return call("(", " - ", ")", [](float x, float y) { return x - y; });
      case 1:
      case 2:
        return call("(", " * ", ")", [](float x, float y) { return x * y; });
      case 3:
        return call("(", " / ", ")", [](float x, float y) { return x / y; });
      case 4:
        return call("min(max(", ", -1.0), ", ")",
                    [](float x, float y) { return std::min(x > -1 ? x : -1, y); });
      case 5:
        return call("textureLod(image, vec2(", ", ", "), 0).z", [](float x, float y) {
          return mock_texel({bits(x), bits(y), 0}, 2);
        });
      case 6: {
        const Piece<bool> c = condition(depth - 1);
        return {"(" + c.text + " ? " + a.text + " : " + b.text + ")",
                [=](Fragment& s) { return c.run(s) ? a.run(s) : b.run(s); }};
      }
      default:
        return call("(", " + ", ")", [](float x, float y) { return x + y; });
    }
  }

  Piece<bool> condition(int depth) {
    const int kind = pick(depth == 0 ? 2 : 4);
    if (kind == 0) {
      const Piece<float> a = number(depth);
      const Piece<float> b = leaf();
      return {"(" + a.text + " < " + b.text + ")",
              [=](Fragment& s) { return a.run(s) < b.run(s); }};
    }
    if (kind == 1) {
      const Piece<int> a = integer(depth);
      return {"(" + a.text + " >= 2)", [=](Fragment& s) { return a.run(s) >= 2; }};
    }
    const Piece<bool> a = condition(depth - 1);
    const Piece<bool> b = condition(depth - 1);
    if (kind == 2)
      return {"(" + a.text + " && !" + b.text + ")",
              [=](Fragment& s) { return a.run(s) && !b.run(s); }};
    return {"(" + a.text + " || " + b.text + ")",
            [=](Fragment& s) { return a.run(s) || b.run(s); }};
  }

  Statement assignment() {
    const int i = pick(4);
    const Piece<int> n = integer(pick(3));
    const Piece<float> x = number(1 + pick(3));
    const auto does = [](const std::string& text, const std::function<void(Fragment&)>& action) {
      return Statement{text + ";\n", [=](Fragment& s) { return action(s), Exit::onward; }};
    };
    switch (pick(7)) {
      case 0:
        return does("n[" + to_string(i) + "] = " + n.text, [=](Fragment& s) { s.n[i] = n.run(s); });
      case 1:
        return does("array[" + n.text + "] = " + x.text,
                    [=](Fragment& s) { s.array[clamped(n.run(s), 2)] = x.run(s); });
      case 2:
        return does("f.xy = f.yx", [](Fragment& s) { std::swap(s.f[0], s.f[1]); });
      default:
        return does("f[" + to_string(i) + "] = " + x.text, [=](Fragment& s) { s.f[i] = x.run(s); });
    }
  }

  Statement jump(bool in_loop) {
    const int kind = pick(in_loop ? 12 : 4);
    if (kind == 0)
      return {"discard;\n", [](Fragment& s) { return s.discarded = true, Exit::returns; }};
    if (kind < 4) return {"return;\n", [](Fragment&) { return Exit::returns; }};
    if (kind < 8) return {"break;\n", [](Fragment&) { return Exit::breaks; }};
    return {"continue;\n", [](Fragment&) { return Exit::continues; }};
  }

  Statement loop(int depth) {
    const Piece<int> n = integer(0);
    const bool fixed = pick(2) == 0;
    const bool tests_last = pick(3) == 0;
    const Statement body = block(depth - 1, true, 2);
    const std::string k = "k" + to_string(depth);
    const std::string limit = fixed ? "3" : "(" + n.text + " & 3)";
    return {
        tests_last
            ? "{ int " + k + " = 0; do " + body.text + " while (++" + k + " < " + limit + "); }\n"
            : "for (int " + k + " = 0; " + k + " < " + limit + "; ++" + k + ") " + body.text,
        [=](Fragment& s) {
          for (int turn = 0; (tests_last && turn == 0) || turn < (fixed ? 3 : n.run(s) & 3);
               ++turn) {
            const Exit exit = body.run(s);
            if (exit == Exit::returns) return exit;
            if (exit == Exit::breaks) break;
          }
          return Exit::onward;
        }};
  }

  Statement choice(int depth, bool in_loop) {
    const Piece<int> n = integer(1);
    const Statement a = block(depth - 1, in_loop, 1);
    const Statement b = block(depth - 1, in_loop, 1);
    const Statement c = block(depth - 1, in_loop, 1);
    return {"switch (" + n.text + ") { case 0: case 3: " + a.text + "default: " + b.text +
                "break; case 1: " + c.text + "}\n",
            [=](Fragment& s) {
              const int value = n.run(s);
              Exit exit = value == 0 || value == 3 ? a.run(s) : Exit::onward;
              if (exit == Exit::onward) exit = value == 1 ? c.run(s) : b.run(s);
              return exit == Exit::breaks ? Exit::onward : exit;
            }};
  }

  Statement statement(int depth, bool in_loop) {
    const int kind = depth == 0 ? 9 : pick(10);
    if (kind == 0 || kind == 1) return loop(depth);
    if (kind == 2) return choice(depth, in_loop);
    if (kind == 3 && depth > 1 && !functions_.empty()) {
      const int i = pick(static_cast<int>(functions_.size()));
      return {"function" + to_string(i) + "();\n", [run = functions_[i].run](Fragment& s) {
                run(s);
                return s.discarded ? Exit::returns : Exit::onward;
              }};
    }
    if (kind > 6) return assignment();
    const Piece<bool> c = condition(1);
    const Statement yes = kind == 4 ? jump(in_loop) : block(depth - 1, in_loop, 2);
    const Statement no = block(depth - 1, in_loop, pick(2));
    return {"if (" + c.text + ") " + yes.text + "else " + no.text,
            [=](Fragment& s) { return c.run(s) ? yes.run(s) : no.run(s); }};
  }

  Statement block(int depth, bool in_loop, int count) {
    Statement all{"", [](Fragment&) { return Exit::onward; }};
    for (int i = 0; i < count; ++i) {
      const Statement next = statement(depth, in_loop);
      all = {all.text + next.text, [before = all.run, after = next.run](Fragment& s) {
               const Exit exit = before(s);
               return exit == Exit::onward ? after(s) : exit;
             }};
    }
    return {"{\n" + all.text + "}\n", all.run};
  }

  std::mt19937 random_;
  bool beyond_model_;
  std::vector<Statement> functions_;
};

}  // namespace

RandomProgram random_program(unsigned seed, bool beyond_model) {
  return Generator(seed, beyond_model).program();
}

}  // namespace touchstone::program
