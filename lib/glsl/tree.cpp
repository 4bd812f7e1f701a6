#include "glsl/tree.hpp"

#include "glsl/refuse.hpp"

namespace touchstone::glsl {

std::string block_variable(Storage storage, std::string_view block) {
  return fmt::format("{} {}",
                     storage == Storage::uniform ? "uniform"
                     : storage == Storage::input ? "in"
                                                 : "out",
                     block);
}

std::string output_name(const std::string& input) {
  return input.starts_with("in ") ? block_variable(Storage::output, input.substr(3)) : input;
}

bool is_per_vertex(const Variable& variable) {
  return variable.built_in && variable.storage == Storage::output &&
         variable.type.base == Base::real;
}

bool is_varying(ShaderStage stage, Storage storage) {
  return (storage == Storage::output && stage != ShaderStage::fragment) ||
         (storage == Storage::input && stage != ShaderStage::vertex);
}

void set_vertex_count(Variable& input, int count) {
  if ((input.type.length != Type::unsized && input.type.length != count) ||
      input.highest_index >= count) {
    refuse("`{}` does not suit a primitive of {} vertices", input.name, count);
  }
  input.type.length = count;
}

bool Function::takes_the_same(const Function& other) const {
  const auto type_of = [](const Parameter& parameter) { return parameter.variable->type; };
  return std::ranges::equal(parameters, other.parameters, {}, type_of, type_of);
}

Precision highest_precision(std::span<const Expression> operands) {
  Precision highest = Precision::none;
  for (const Expression& operand : operands) highest = std::max(highest, operand.precision);
  return highest;
}

}  // namespace touchstone::glsl
