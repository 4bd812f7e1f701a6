// Walks a stage's tree, and gives its instructions to an Assembler.
//
// Every global is a private variable, which the entry point fills from the inputs and empties to
// the outputs. Every argument is a copy, passed by its address.
#pragma once

#include "glsl/spirv/assembler.hpp"
#include "glsl/spirv/writer.hpp"

namespace touchstone::glsl {

class Emitter {
 public:
  Emitter(const LinkedStage& stage, const Wiring& wiring)
      : stage_(stage), wiring_(wiring), resources_(resources_of(stage)) {}

  std::vector<Word> write_stage();
  /// A module whose entry point returns the value.
  std::vector<Word> write_constant(const Expression& constant);

 private:
  /// A number that is partly known, and partly worked out at run time.
  struct Offset {
    int known = 0;
    Id computed = 0;
  };

  /// Where a variable, or a part of one, is kept.
  struct Place {
    Type type;
    Id pointer = 0;  ///< 0 for a uniform.
    spv::StorageClass storage = spv::StorageClassFunction;
    Offset slot{};  ///< Of a uniform, like the next.
    Offset sampler{};
    int component = 0;  ///< Of the slot.
  };

  /// What an assignment writes: one whole value, or each component of a swizzle.
  struct Target {
    Type type;
    std::vector<Place> places;
  };

  struct Exits {
    Id break_to;
    Id continue_to;
  };

  /// What chooses a look-up's level.
  struct LevelArguments {
    bool is_implicit;
    Result number;                       ///< The bias of an implicit level, or else the level.
    std::array<Results, 2> gradients{};  ///< By x and by y, if they are given.
  };

  // values.cpp
  Result value(const Expression& expression);
  Results values(std::span<const Expression> expressions);
  Result part(const Result& whole, int index);
  Results scalars(const Result& whole);
  Result compose(const Type& type, std::span<const Result> scalars);
  Result spread(const Result& scalar, int rows);
  Result convert(const Result& from, Base to);
  Result construct(const Type& type, const Results& arguments);
  Result apply(const Instruction& instruction, const Type& type, Results operands);
  Result operate(const Expression& expression, Results operands);
  Result swizzle(const Result& vector, const Words& components);
  Result equal(const Result& a, const Result& b);
  Result conditional(const Expression& expression);
  Result call(const Expression& expression);

  // memory.cpp
  Place place_of(const Variable& declared);
  Place temporary(const Type& type);
  Place locate(const Expression& expression);
  Place part(Place whole, const Result& index);
  Result bounded(const Result& index, int count);
  Offset advanced(Offset offset, const Result& index, int stride);
  Result total(const Offset& offset);
  Result load(const Place& place);
  Result load_uniform(const Place& place);
  void store(const Place& place, const Result& value);
  Result read_part(const Expression& expression);
  Target target(const Expression& expression);
  Result load(const Target& target);
  void store(const Target& target, const Result& value);
  Result assign(const Expression& expression);

  // flow.cpp
  void write_function(const Function& function);
  void run(const Statement& statement);
  void branch(const Statement& statement);
  void loop(const Statement& statement);
  void choose(const Statement& statement);
  void start_selection(const Result& test, Id yes, Id no, Id merge);

  // look_ups.cpp
  void declare_samplers();
  Result look_up(const Expression& expression);
  Result look_up_in(int sampler, const Expression& expression, const Results& arguments);
  Results size_of(int sampler, const Result& level);
  Result fetch(int sampler, const Expression& expression, const Results& arguments);
  Result sample(int sampler, const Expression& expression, const Results& arguments);
  Result planar(Results coordinates, const SamplerKind& kind, const Result& row);
  Id image(int sampler);

  // gl_clamp.cpp
  void apply_gl_clamp(int sampler, std::span<Result> position, LevelArguments& level);
  LevelArguments as_gradients(const Results& position, const Result& bias);
  Result detail_of(const LevelArguments& level, const Results& sides);
  Result margin(const ClampRules& rules, const Result& given_detail);
  Result real_function(Word name, Results operands);

  // ports.cpp
  void declare_uniforms();
  Place declare_location(spv::StorageClass storage, const Wires& wires, int length = 0);
  void read_inputs();
  Result as(const Result& scalar, Base base);
  Results output_values(const Wires& wires);
  void write_outputs();
  void set_modes();
  void copy_built_ins(Storage direction);

  const LinkedStage& stage_;
  const Wiring& wiring_;
  Resources resources_;
  Assembler code_;
  std::map<const Variable*, Place> places_;
  std::map<const Function*, Id> functions_;
  std::vector<Exits> exits_;
  std::map<int, Id> uniform_buffers_;  ///< By their first slots.
  Id give_outputs_ = code_.new_id();   ///< A function.

  struct SamplerVariable {
    Id variable;
    Id image_type;
    Id sampled_type;
    SamplerRules rules;
    bool has_sample_layers;
  };
  std::vector<SamplerVariable> samplers_;
};

}  // namespace touchstone::glsl
