// What stands between a user's shader and glslang or the reader.
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "program/program.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::preparation_test {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* no_cache = "";

class Preparation : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  }
};

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

// Its statements are on the line after its declarations.
ProgramRef fragment(const std::string& declarations, const std::string& statements) {
  return program_from_glsl(
      {"a.frag", declarations +
                     "\nlayout(location = 0) in float x; layout(location = 0) out float y;"
                     "void main() {" +
                     statements + "}"},
      ShaderStage::fragment, no_cache);
}

std::string refusal(const std::string& declarations, const std::string& statements) {
  return error_of([&] { fragment(declarations, statements); });
}

TEST_F(Preparation, LongChainsAndDeepNestingAreRefused) {
  for (const std::string link : {"x+", "x,", "-", "y=", "if(x>0)", "if(x>0);else "}) {
    EXPECT_THAT(refusal("", repeated(link, link.size() < 3 ? 200000 : 50000) + "x;"),
                AllOf(StartsWith("a.frag:2: "), HasSubstr("chain")))
        << link;
  }
  EXPECT_THAT(
      refusal("", repeated("(", 100) + "x" + repeated(repeated("+x", 1000) + ")", 100) + ";"),
      HasSubstr("chain"));
  for (const std::string open : {"(", "{", "sin("}) {
    EXPECT_THAT(refusal("", repeated(open, 100000)), HasSubstr("nesting")) << open;
  }
  EXPECT_EQ(refusal("", "y = " + repeated("x + ", 2000) + "x;"), "(no error)");
  EXPECT_EQ(refusal("const float a[] = float[](" + repeated("-1.0, ", 5000) + "1.0);",
                    repeated("y += x * a[7];", 3000)),
            "(no error)");
}

TEST_F(Preparation, MacrosAndStructuresThatDoubleAreRefused) {
  std::string macros = "#define A0 x;\n";
  std::string structures = "struct A0 { float f; };";
  for (int i = 1; i < 50; ++i) {
    const std::string last = " A" + std::to_string(i - 1);
    macros += "#define A" + std::to_string(i) + last + last + "\n";
    structures += "struct A" + std::to_string(i) + " {" + last + " a, b; };";
  }
  EXPECT_THAT(refusal(macros, "A49"), AllOf(StartsWith("a.frag:52: "), HasSubstr("tokens")));
  EXPECT_THAT(refusal("#define F(a) a a", repeated("F(", 60) + "x;" + repeated(")", 60)),
              HasSubstr("tokens"));
  EXPECT_THAT(refusal(structures, "A49 huge;"), HasSubstr("fields"));
}

TEST_F(Preparation, DirectivesKeepTheirMeaning) {
  EXPECT_EQ(
      refusal("#version 450\n#if __VERSION__ != 450 || !defined(VULKAN)\n#error no\n#endif", ""),
      "(no error)");
  EXPECT_EQ(refusal("#extension GL_EXT_demote_to_helper_invocation : require", "demote;"),
            "(no error)");
  EXPECT_EQ(refusal("\n#error not today", ""), "a.frag:2: #error not today");
  EXPECT_THAT(refusal("#line 70", "oops;"), StartsWith("a.frag:70: "));
}

TEST_F(Preparation, TheQuickVersionMeansWhatTheFullOneDoes) {
  for (const std::string statements :
       {"y = max(uint(x), 1) / 2;", "y = mix(3, int(x), x > 0) / 2;", "y = fma(x, x, 1).x;",
        "float a[2][2] = {{1, 2}, {3, x}}; y = a[1][int(x)];",
        "y = dFdxFine(x) + bitCount(int(x));"}) {
    EXPECT_TRUE(fragment("#version 450", statements)->code.operations ==
                fragment("#version 460", statements)->code.operations)
        << statements;
  }
}

TEST_F(Preparation, WhatOnlySomeVersionsOfGlslangFoldIsLeftToUs) {
  const auto result = [](const std::string& statements) {
    const ProgramRef made = fragment("", statements);
    return made->code.operations[made->code.outputs[0]];
  };
  EXPECT_TRUE(result("y = tanh(0.1) * sinh(cosh(0.3));") ==
              result("float a = 0.1, b = 0.3; y = tanh(a) * sinh(cosh(b));"));
  EXPECT_EQ(refusal("vec2 tanh(vec2 a, float b) { return a; }", "y = tanh(vec2(x), 1).x;"),
            "(no error)");
}

TEST_F(Preparation, SpirvFromACallerIsValidated) {
  const ProgramRef made = fragment("", "y = x * x;");
  std::vector<std::uint32_t> words = made->spirv;
  const TemporaryFolder folder;
  const auto read = [&] {
    return error_of([&] { program_from_spirv(bytes_of(words), {"a.spv"}, folder.path()); });
  };
  EXPECT_EQ(read(), "(no error)");
  EXPECT_FALSE(std::filesystem::is_empty(folder.path()));
  // The reader checks sizes alone, so it would multiply these floats as integers.
  constexpr std::uint32_t float_product = 5 << 16 | 133;
  constexpr std::uint32_t integer_product = 5 << 16 | 132;
  std::ranges::replace(words, float_product, integer_product);
  EXPECT_THAT(read(), AllOf(StartsWith("a.spv: expected valid SPIR-V"), HasSubstr("IMul")));
}

}  // namespace touchstone::preparation_test
