// What is damaged, endless, too large or not supported gets a clear error.
#include <gmock/gmock.h>

#include <random>

#include "program/support/run.hpp"

namespace touchstone::program {
namespace {

using testing::HasSubstr;

std::string error_of(const Spirv& spirv, ShaderStage stage = ShaderStage::fragment) {
  return refusal([&] { read_program(spirv, {"a.spv", stage}); });
}

/// Text for each number under `count`, with @ for that number and # for the next.
std::string repeated(const std::string& pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    for (const char c : pattern) {
      text += c == '@' || c == '#' ? std::to_string(i + (c == '#')) : std::string(1, c);
    }
  }
  return text;
}

Spirv module_of(const std::string& globals, const std::string& body,
                const std::string& functions = "") {
  return assemble(R"(OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %in OpDecorate %in Location 0
    %void = OpTypeVoid %fn = OpTypeFunction %void %t0 = OpTypeFloat 32 %int = OpTypeInt 32 1
    %bool = OpTypeBool %true = OpConstantTrue %bool
    %pointer = OpTypePointer Input %t0 %in = OpVariable %pointer Input )" +
                  globals +
                  " %main = OpFunction %void None %fn %start = OpLabel %v0 = OpLoad %t0 %in " +
                  body + " OpReturn OpFunctionEnd " + functions);
}

TEST(Refusal, AnEndlessLoopNamesItsShader) {
  const auto error = [](const std::string& body) {
    const Spirv spirv = compile("layout(location = 0) out float y; void main() {" + body + "}");
    return refusal([&] { run_every_way(spirv, {}); });
  };
  EXPECT_EQ(error("while (true) {}"),
            "test: expected at most 65536 turns of loops for one fragment, found more; is a loop "
            "endless?");
  EXPECT_THAT(error("for (;;) for (int i = 0; i < 3; ++i) y += 1;"), HasSubstr("65536 turns"));
  EXPECT_THAT(error("for (int i = 0; i < 65537; ++i);"), HasSubstr("65536 turns"));
  EXPECT_EQ(error("for (int i = 0; i < 65536; ++i);"), "(no error)");
}

TEST(Refusal, WhatIsNotSupportedIsNamedWithItsLine) {
  const auto error = [](const std::string& globals, const std::string& value) {
    return error_of(compile("layout(location = 0) in float x; layout(location = 0) out float y;" +
                            globals + "\nvoid main() {\ny = float(" + value + "); }"));
  };
  EXPECT_EQ(
      error("layout(binding = 0) uniform sampler2D t[2];", "texture(t[int(x)], vec2(x))"),
      "a.spv: line 3: a texture or sampler that is chosen while the shader runs is not supported");
  EXPECT_THAT(error("", "double(x) * x"), HasSubstr("Capability Float64 is not supported"));
  EXPECT_THAT(error("", "interpolateAtCentroid(x)"), HasSubstr("Capability InterpolationFunction"));
  EXPECT_THAT(error("", "gl_SampleMaskIn[0]"), HasSubstr("BuiltIn SampleMask is not supported"));
  EXPECT_THAT(error("in float gl_ClipDistance[1];", "gl_ClipDistance[0]"),
              HasSubstr("gl_ClipDistance as a fragment's input is not supported"));
  EXPECT_THAT(error("layout(binding = 0) buffer B { int n; };", "n"),
              HasSubstr("a storage buffer"));
  EXPECT_THAT(error("layout(binding = 0, r32f) uniform image2D i;", "imageLoad(i, ivec2(0))"),
              HasSubstr("a storage image"));
  EXPECT_THAT(error("layout(binding = 0) uniform sampler2D t[17];", "x"),
              HasSubstr("at most 16 samplers"));
  EXPECT_THAT(error("layout(location = 8) out float z;", "x"),
              HasSubstr("at most 8 color outputs"));
  EXPECT_THAT(error_of(module_of("", "OpEmitVertex")),
              HasSubstr("emitting outside the geometry stage is not supported"));
  EXPECT_EQ(error_of(module_of("", ""), ShaderStage::vertex),
            "a.spv: expected one entry point for the vertex stage, found 0");
}

TEST(Refusal, AHugeOrDeepModuleMeetsALimit) {
  EXPECT_THAT(error_of(Spirv(5 << 20)), HasSubstr("at most 4194304 bytes"));
  EXPECT_THAT(error_of(module_of(repeated("%t# = OpTypeStruct %t@ ", 100), "")),
              HasSubstr("64 levels of nesting"));
  EXPECT_THAT(error_of(module_of(repeated("%t# = OpTypeStruct %t@ %t@ ", 40), "")),
              HasSubstr("32768 scalars in one type"));
  EXPECT_THAT(
      error_of(module_of(
          "", repeated("OpSelectionMerge %m@ None OpBranchConditional %true %b@ %m@ %b@ = OpLabel ",
                       5000) +
                  repeated("OpReturn %m@ = OpLabel ", 5000))),
      HasSubstr("64 levels of nesting"));
  EXPECT_THAT(error_of(module_of("", "%r = OpFunctionCall %void %main")),
              HasSubstr("64 levels of nesting"));
  // Each function calls the next twice.
  const std::string doubling = repeated(R"(%f@ = OpFunction %void None %fn %l@ = OpLabel
    %a@ = OpFunctionCall %void %f# %b@ = OpFunctionCall %void %f# OpReturn OpFunctionEnd )",
                                        40);
  EXPECT_THAT(
      error_of(module_of(
          "", "%r = OpFunctionCall %void %f0",
          doubling + "%f40 = OpFunction %void None %fn %l = OpLabel OpReturn OpFunctionEnd")),
      HasSubstr("steps of reading"));
  const std::string start =
      "layout(location = 0) in float x; layout(location = 0) out float y; void main() { float "
      "a[10000];";
  EXPECT_THAT(error_of(compile(start + "a[int(x)] = x; y = a[int(x * x)]; y += a[int(y)]; }")),
              HasSubstr("values alive at once"));
  EXPECT_THAT(error_of(compile(start + "for (int i = 0; i < 9; ++i) a[int(x) + i] = x;" +
                               repeated("a[int(x * @)] = x;", 20) + "}")),
              HasSubstr("262144 operations"));
}

TEST(Refusal, ALongChainNeedsNoDeepStack) {
  EXPECT_EQ(error_of(module_of("", repeated("%v# = OpFAdd %t0 %v@ %v0 ", 50000))), "(no error)");
}

TEST(Refusal, DamageIsDescribed) {
  EXPECT_EQ(error_of({}),
            "a.spv: damaged SPIR-V: expected a header and whole 32-bit words, found 0 bytes");
  EXPECT_THAT(error_of(Spirv(40, 'a')),
              HasSubstr("expected the magic number 0x07230203, found 0x61616161"));
  EXPECT_THAT(error_of(module_of("", "%a = OpFAdd %t0 %a %a")),
              HasSubstr("a value that has been defined"));
  EXPECT_THAT(error_of(module_of("", "OpStore %in %v0")), HasSubstr("read-only"));
  EXPECT_THAT(error_of(module_of("", "OpBranch %start %end = OpLabel")),
              HasSubstr("a branch back to a loop's header"));
}

TEST(Refusal, EitherByteOrderIsRead) {
  Spirv spirv = compile_file("text.frag");
  for (auto word = spirv.begin(); word != spirv.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(error_of(spirv), "(no error)");
}

TEST(Refusal, EveryTruncationIsAnError) {
  const Spirv spirv = compile_file("text.frag");
  for (auto end = spirv.begin(); end != spirv.end(); end += 4) {
    ASSERT_THAT(error_of({spirv.begin(), end}), testing::StartsWith("a.spv: "));
  }
}

TEST(Refusal, AChangedWordIsReadOrRefusedWithAnError) {
  std::mt19937 random(1);
  for (const char* file : {"waves.frag", "lighting.frag"}) {
    const Spirv spirv = compile_file(file);
    int refused = 0;
    for (int i = 0; i < 400; ++i) {
      Spirv changed = spirv;
      changed[random() % (spirv.size() / 4) * 4] = static_cast<std::uint8_t>(random());
      refused += error_of(changed).starts_with("a.spv: ");
    }
    EXPECT_GT(refused, 100);
  }
}

}  // namespace
}  // namespace touchstone::program
