// A compiled shader: its variables and functions, with every type known and checked.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "glsl/types.hpp"

namespace touchstone::glsl {

/// The scalars of a value in the order of a constructor's arguments. A boolean is 0 or 1.
using Words = std::vector<Word>;

enum class Storage : std::uint8_t { local, global, constant, input, output, uniform };

/// Of gl_FragCoord.
struct CoordinateLayout {
  bool upper_left = false;
  bool integer_centers = false;

  bool operator==(const CoordinateLayout&) const = default;
};

/// What a geometry shader takes or gives. The strips are only given, and points are both.
enum class Topology : std::uint8_t {
  points,
  lines,
  lines_adjacency,
  triangles,
  triangles_adjacency,
  line_strip,
  triangle_strip
};

constexpr int corners_of(Topology topology) {
  return std::array{1, 2, 4, 3, 6, 2, 3}[static_cast<std::size_t>(topology)];
}

struct GeometryLayout {
  std::optional<Topology> input;
  std::optional<Topology> output;
  std::optional<int> max_vertices;
};

struct Variable {
  static constexpr std::uint32_t all_elements = ~0U;

  std::string name;  ///< For a block, as in "uniform Lights": see block_variable().
  Type type;
  Storage storage = Storage::local;
  Precision precision = Precision::none;
  std::optional<Interpolation>
      interpolation{};  ///< A built-in color without one follows glShadeModel.
  bool centroid = false;
  bool invariant = false;
  bool read_only = false;
  bool built_in = false;
  bool has_instance_name = false;  ///< For a block.
  std::optional<int> location{};
  std::optional<int> index{};  ///< Of a fragment output, for dual-source blending.
  std::optional<CoordinateLayout> coordinates{};  ///< If gl_FragCoord has been declared again.
  Words value{};  ///< Of a constant, or what a global or uniform starts with.
  bool has_computed_initializer = false;

  // What the shader's text does with it, whether or not that can run.
  bool used = false;
  bool assigned = false;
  int highest_index = -1;      ///< Of the constant ones.
  std::uint32_t elements = 0;  ///< A bit for each of an array's first 32 that may be touched.
  /// Of a block: those that are named, each with its highest constant index.
  std::map<std::string, int> members{};

  [[nodiscard]] bool is_block() const { return name.find(' ') != std::string::npos; }
  /// An array that was never given a length is as long as its uses need.
  [[nodiscard]] Type sized_type() const {
    return type.length == Type::unsized ? type.with_length(std::max(highest_index, 0) + 1) : type;
  }
};

std::string block_variable(Storage storage, std::string_view block);
/// What the stage before calls an input.
std::string output_name(const std::string& input);
/// Whether it is one of the outputs in the built-in block gl_PerVertex.
bool is_per_vertex(const Variable& variable);
/// Whether it goes from one stage to the next.
bool is_varying(ShaderStage stage, Storage storage);
/// Gives an input of a geometry shader its length. Throws Error if it has another.
void set_vertex_count(Variable& input, int count);

/// A SPIR-V instruction that computes a value from its operands.
struct Instruction {
  Word opcode = 0;
  bool extended = false;  ///< Of GLSL.std.450.
  /// Works a component at a time: a scalar operand serves them all, and a matrix goes by columns.
  bool spreads = true;
};

/// What the name of a texture function says. Its operands are in the order of its arguments.
struct LookUp {
  enum class Kind : std::uint8_t { sample, fetch, size };
  enum class Level : std::uint8_t { implicit, biased, given, gradients };

  Kind kind = Kind::sample;
  Level level = Level::implicit;
  bool projects = false;
  bool offset = false;
};

struct Function;

struct Expression {
  enum class Kind : std::uint8_t {
    literal,
    variable,
    part,       ///< Of an array, structure, matrix or vector. The second operand says which.
    swizzle,    ///< `words` has the components.
    construct,  ///< Also any conversion.
    instruction,
    equal,        ///< Of any two values of one type.
    conditional,  ///< Also && and ||.
    sequence,
    assign,
    update,       ///< Such as += and ++x: assigns what `instruction` makes of the two operands.
    post_update,  ///< The same, but gives the old value.
    call,
    look_up,
    emit_vertex,
    end_primitive,
  };

  Kind kind = Kind::literal;
  Type type{};
  std::vector<Expression> operands{};
  Words words{};
  Variable* variable = nullptr;
  const Function* function = nullptr;
  Instruction instruction{};
  LookUp look_up{};
  Precision precision = Precision::none;  ///< Only ES has any.
  bool constant = false;
  bool pure = true;  ///< Whether it changes nothing.
  int depth = 1;
};

/// That at which an operation on them is done.
Precision highest_precision(std::span<const Expression> operands);

struct Statement {
  enum class Kind : std::uint8_t {
    block,
    expression,
    branch,   ///< `body` is what runs if `expression` holds, and what runs if not.
    loop,     ///< `body` is the body and the step. `expression`, if any, is tested first.
    do_loop,  ///< The same, but it is tested last.
    choice,   ///< A `switch`, whose `body` has labels among its statements.
    label,    ///< `expression` is a literal; `default` has none.
    break_,
    continue_,
    return_,
    discard,
  };

  Kind kind = Kind::block;
  std::optional<Expression> expression{};
  std::vector<Statement> body{};
};

struct Parameter {
  Variable* variable = nullptr;
  bool in = true;
  bool out = false;
};

struct Function {
  std::string name;
  Type result;
  Precision precision = Precision::none;
  std::vector<Parameter> parameters{};
  bool built_in = false;
  std::optional<Statement> body{};
  std::vector<const Function*> callees{};
  std::vector<const Function*> idle_callees{};  ///< Those in branches that cannot run.
  std::set<const Variable*> globals{};          ///< Those that it names.

  [[nodiscard]] bool takes_the_same(const Function& other) const;
};

/// It never changes once compiled. What it holds points into it, so it cannot be copied.
struct Shader {
  Shader() = default;
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;

  Language language;
  std::deque<Structure> structures;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::vector<const Variable*> globals;
  GeometryLayout geometry;
  std::map<Storage, std::set<std::string>> per_vertex;  ///< The members that it gives gl_PerVertex.
  /// Gives globals their first values, where those are not constant.
  Function initializer{.name = "", .result = {}, .body = Statement{}};
};

}  // namespace touchstone::glsl
