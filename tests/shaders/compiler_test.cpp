// The compiler, its cache, and the checks on what a shader declares. None needs a GPU.
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::compiler_test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* no_cache = "";

// Its declarations are on line 1, and its statements on line 2.
ShaderSource fragment(const std::string& declarations = "", const std::string& statements = "") {
  return {"a.frag", "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 result; " +
                        declarations + "\nvoid main() { result = uv.xyxy; " + statements + " }"};
}

std::string diagnostic(std::vector<ShaderSource> parts) {
  return compile_shader({.parts = std::move(parts)}, no_cache).diagnostic;
}

std::string refusal(const UserShaders& shaders) {
  return error_of([&] { check_shaders(shaders, no_cache); });
}

class Compiler : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  }
};

TEST(CompilerSwitch, DecidesBetweenCodeAndAMessageThatNamesIt) {
  EXPECT_EQ(diagnostic({fragment()}).find("-DTOUCHSTONE_SHADER_COMPILER=ON") == std::string::npos,
            has_shader_compiler());
}

TEST_F(Compiler, GivesSpirvAndMetalWithTheSameBindings) {
  const CompiledShader shader =
      compile_shader({.preamble = "#define AT 5",
                      .parts = {fragment("layout(set = 2, binding = AT) uniform sampler2D t;",
                                         "result += texture(t, uv);")}},
                     no_cache);
  ASSERT_EQ(shader.diagnostic, "");
  EXPECT_THAT(std::vector(shader.spirv.begin(), shader.spirv.begin() + 2),
              ElementsAre(0x07230203, 0x00010000));
  EXPECT_THAT(shader.metal, AllOf(HasSubstr("[[texture(5)]]"), HasSubstr("fragment ")));
}

TEST_F(Compiler, AnErrorNamesItsPartAndTrueLine) {
  EXPECT_THAT(diagnostic({{"first.glsl", "#version 450\n// No newline."}, fragment("", "oops;")}),
              StartsWith("a.frag:2: 'oops' : undeclared"));
  EXPECT_THAT(diagnostic({fragment(), {"cut out.glsl", "\r\nint i = oops;\r\n", 40}}),
              StartsWith("cut out.glsl:41: "));
  EXPECT_THAT(diagnostic({{"empty.frag", ""}}),
              AllOf(StartsWith("empty.frag: "), HasSubstr("entry point")));
}

TEST_F(Compiler, AnErrorIsWholeAndValidText) {
  EXPECT_THAT(diagnostic({fragment("", "result.x = −1;")}),
              StartsWith("a.frag:2: a character outside ASCII"));
  EXPECT_THAT(diagnostic({fragment("int again() { return again(); }", "again();")}),
              HasSubstr("Recursion detected: again( calling again("));
}

TEST_F(Compiler, TakesFilesAsEditorsSaveThem) {
  EXPECT_EQ(diagnostic(
                {{"é.frag",
                  "\xEF\xBB\xBF// é\r\n#version 450\r\n/*\r\n#include <no>\r\n*/ void main() {}"}}),
            "");
}

TEST_F(Compiler, RefusesIncludesNulsAndLongParts) {
  for (const std::string first : {"", "#extension GL_GOOGLE_include_directive : require"}) {
    EXPECT_THAT(diagnostic({{"a", first + "\n#include \"color.glsl\"\nvoid main() {}"}}),
                StartsWith("a:2: '#include'"));
  }
  EXPECT_THAT(diagnostic({fragment("", std::string(1, '\0'))}),
              AllOf(StartsWith("a.frag:2: "), HasSubstr("NUL")));
  EXPECT_THAT(diagnostic({fragment(std::string(max_shader_bytes, ' '))}),
              StartsWith("a.frag: expected at most 1048576 bytes"));
}

TEST_F(Compiler, TheCacheServesOnlyWhatIsWholeAndCurrent) {
  const TemporaryFolder folder;
  ShaderText text{.parts = {fragment()}};
  const CompiledShader first = compile_shader(text, folder.path());
  const CompiledShader second = compile_shader(text, folder.path());
  EXPECT_TRUE(!first.from_cache && second.from_cache);
  EXPECT_TRUE(first.spirv == second.spirv && first.metal == second.metal);

  const std::filesystem::path entry = *std::filesystem::directory_iterator(folder.path());
  const std::string good = contents_of(entry);
  EXPECT_EQ(good.substr(0, 4), "TSSH");
  EXPECT_EQ(good.size(), 44 + 4 * first.spirv.size() + first.metal.size());
  for (const std::string& bad : {good.substr(0, 100), std::string(good).replace(60, 1, "?")}) {
    write_file(entry, bad);
    EXPECT_FALSE(compile_shader(text, folder.path()).from_cache);
    EXPECT_EQ(contents_of(entry), good);
  }

  EXPECT_NE(compile_shader({.parts = {fragment("oops")}}, folder.path()).diagnostic, "");
  EXPECT_EQ(contents_of(entry), good);
  text.preamble = "#define A";
  EXPECT_FALSE(compile_shader(text, folder.path()).from_cache);
  text.parts[0].text += ' ';
  EXPECT_FALSE(compile_shader(text, folder.path()).from_cache);
  EXPECT_THAT(compile_shader(text, entry / "unwritable").warnings, ElementsAre(HasSubstr("cache")));
}

TEST_F(Compiler, ACachedShaderThatWasNeverCheckedIsNoEffect) {
  const TemporaryFolder folder;
  const ShaderSource source = fragment("", "gl_FragDepth = 0;");
  EXPECT_EQ(compile_shader({.parts = {source}}, folder.path()).diagnostic, "");
  EXPECT_THAT(error_of([&] { check_shaders({{{source}}}, folder.path()); }),
              HasSubstr("gl_FragDepth"));
}

TEST_F(Compiler, EachMisfitOfAnEffectIsNamed) {
  const std::string at = "layout(set = 2, binding = 0) uniform ";
  const std::string block = "layout(set = 3, binding = 0) uniform Block ";
  const std::vector<std::pair<ShaderSource, std::string>> cases{
      {{"a.frag", "layout(location = 0) out vec4 c; void main() { c = vec4(1); }"},
       "lacks the vec2 input"},
      {{"a.frag", "layout(location = 0) in vec3 uv; void main() {}"},
       "input `uv` at location 0: expected vec2, found vec3"},
      {{"a.frag", "layout(location = 0) out vec3 c; void main() {}"},
       "output `c` at location 0: expected vec4, found vec3"},
      {{"a.frag", "layout(location = 0) out vec4 c; void main() {}"},
       "never writes the vec4 output"},
      {fragment("layout(location = 1) in vec2 more;"),
       "input `more` at location 1: expected nothing"},
      {fragment("layout(location = 1) out vec4 more;"),
       "output `more` at location 1: expected nothing"},
      {fragment("layout(set = 2, binding = 2) uniform sampler2D t;"),
       "`t` at set 2, binding 2: expected nothing"},
      {fragment("layout(binding = 0) uniform sampler2D t;"), "`t` at set 0, binding 0"},
      {fragment(at + "isampler2D t;"), "expected sampler2D, found isampler2D"},
      {fragment(at + "sampler2DShadow t;"), "found sampler2DShadow"},
      {fragment(at + "sampler2DArray t;"), "found sampler2DArray"},
      {fragment(at + "sampler2D t[2];"), "the array of textures `t`"},
      {fragment(at + "texture2D t;"), "the separate texture `t`"},
      {fragment(at + "sampler s;"), "the separate sampler `s`"},
      {fragment(at + "writeonly image2D t;"), "the storage image `t`"},
      {fragment("layout(set = 3, binding = 0) buffer B { vec4 a; } b;"), "the storage buffer"},
      {fragment(block + "{ vec4 a; };"), "`Block`: expected exactly two vec4, found vec4 at 0"},
      {fragment(block + "{ vec4 a[2]; };"), "expected exactly two vec4, found vec4[2] at 0"},
      {fragment(block + "{ vec4 a; ivec4 b; };"), "expected exactly two vec4"},
      {fragment(block + "{ vec4 a, b, c; };"), "of 32 bytes, found a uniform block of 48 bytes"},
      {fragment(block + "{ vec4 a, b; } blocks[2];"), "the array of blocks"},
      {fragment("layout(push_constant) uniform P { vec4 a; } p;"), "the push constants `p`"},
      {fragment("layout(constant_id = 0) const int k = 1;", "result *= k;"),
       "specialization constants"},
      {fragment("", "gl_FragDepth = 0;"), "may not write gl_FragDepth"},
      {fragment("", "if (gl_FrontFacing) discard;"), "may not read gl_FrontFacing"},
      {fragment("", "result.x = float(double(uv.x) * uv.y);"), "an optional GPU feature"}};
  for (const auto& [source, cause] : cases) {
    EXPECT_THAT(refusal({{{source}}}), AllOf(StartsWith("a.frag: "), HasSubstr(cause)));
  }
  EXPECT_EQ(refusal({{{fragment(at + "sampler2D t; " + block + "{ vec4 a, b; };",
                                "result += gl_FragCoord;")}}}),
            "(no error)");
}

TEST_F(Compiler, EachBuiltInShaderReplacesItself) {
  using enum BuiltInShader;
  for (const BuiltInShader shader : {scene, screen, shadow}) {
    EXPECT_EQ(refusal({.replacements = {{shader, built_in_source(shader)}}}), "(no error)");
  }
}

TEST_F(Compiler, EachMisfitOfAReplacementIsNamed) {
  const auto screen = [](const std::string& vertex, const ShaderSource& fragment_stage) {
    const std::string text =
        "#ifdef VERTEX\n" + vertex + "\n#else\n" + fragment_stage.text + "\n#endif";
    return refusal({.replacements = {{BuiltInShader::screen, {"mine.glsl", text}}}});
  };
  const auto vertex = [](const std::string& declarations = "", const std::string& statements = "") {
    return declarations +
           "layout(location = 0) out vec2 uv; void main() { uv.x = 0; gl_Position = vec4(0); " +
           statements + "}";
  };
  const auto names = [](const std::string& stage, const std::string& cause) {
    return AllOf(StartsWith("mine.glsl: the " + stage + " stage: "), HasSubstr(cause));
  };
  const std::string block = "layout(set = 3, binding = 0) uniform B ";
  EXPECT_EQ(
      screen(vertex("layout(location = 5) out vec2 more;"), fragment(block + "{ float f; };")),
      "(no error)");
  EXPECT_THAT(screen(vertex(), fragment(block + "{ mat4 m; };")),
              names("fragment", "found a uniform block of 64 bytes"));
  EXPECT_THAT(screen(vertex(block + "{ float f; };"), fragment()),
              names("vertex", "set 3, binding 0: expected nothing"));
  EXPECT_THAT(screen(vertex(), fragment("layout(set = 2, binding = 1) uniform samplerCube t;")),
              names("fragment", "expected sampler2D, found samplerCube"));
  EXPECT_THAT(screen(vertex("layout(constant_id = 1) const int k = 0;", "uv *= k;"), fragment()),
              names("vertex", "specialization"));
  EXPECT_THAT(screen(vertex("layout(location = 0) in vec2 p;"), fragment()),
              names("vertex", "input `p`"));
  EXPECT_THAT(screen("layout(location = 0) out vec2 uv; void main() { gl_Position = vec4(0); }",
                     fragment()),
              names("vertex", "never writes the vec2 output at location 0"));
  EXPECT_THAT(screen("layout(location = 0) out vec2 uv; void main() { uv = vec2(0); }", fragment()),
              names("vertex", "never writes gl_Position"));
  EXPECT_THAT(screen(vertex("", "gl_PointSize = 1;"), fragment()), names("vertex", "gl_PointSize"));
  EXPECT_THAT(screen(vertex(), fragment("layout(location = 1) out vec4 more;")),
              names("fragment", "output `more`"));
  EXPECT_THAT(screen(vertex(), fragment("layout(location = 1) in vec2 more;")),
              names("fragment", "as its vertex stage gives"));
  EXPECT_THAT(screen(vertex(), fragment("", "oops;")),
              AllOf(StartsWith("mine.glsl:5: "), HasSubstr("fragment stage")));
}

TEST_F(Compiler, AReplacementIncludesTheUsersColorHelpers) {
  UserShaders shaders{
      .replacements = {{BuiltInShader::shadow, built_in_source(BuiltInShader::shadow)}},
      .color_helpers =
          ShaderSource{"my color.glsl", "\n\nfloat dither_threshold(vec2 p) { return oops; }"}};
  EXPECT_THAT(refusal(shaders), HasSubstr("my color.glsl:3: 'oops'"));
  shaders.color_helpers.reset();
  shaders.replacements[0].source = {
      "mine.glsl", "  # include \"color.glsl\"\r\n\r\n#include \"other.glsl\"\r\n"};
  EXPECT_THAT(refusal(shaders), StartsWith("mine.glsl:3: '#include'"));
}

TEST_F(Compiler, FunctionsAreCheckedEvenIfDisabled) {
  const std::string surface =
      "void surface(inout Surface s, vec4 p, float t) { s.color = encoded(decoded(s.color)); }";
  const auto with = [&](const std::string& text) {
    return refusal({.surfaces = {{.source = {"f.glsl", text}, .enabled = false}}});
  };
  EXPECT_EQ(with(surface), "(no error)");
  EXPECT_THAT(with(surface + "\noops oops;"), StartsWith("f.glsl:2: "));
  EXPECT_THAT(with("float lighting(float c, vec4 p) { return c; }"),
              AllOf(StartsWith("f.glsl"), HasSubstr("'surface'")));
  EXPECT_THAT(with("layout(binding = 9) uniform sampler2D t;" + surface),
              AllOf(StartsWith("f.glsl"), HasSubstr("binding 9")));

  ShaderSource unmarked = built_in_source(BuiltInShader::scene);
  unmarked.text.erase(unmarked.text.find("user_functions"), 5);
  const UserShaders shaders{.surfaces = {{{"f.glsl", surface}}},
                            .replacements = {{BuiltInShader::scene, unmarked}},
                            .skip_failures = true};
  EXPECT_THAT(check_shaders(shaders, no_cache),
              ElementsAre(HasSubstr("expected a line `// user_functions`")));
}

TEST_F(Compiler, SixtyFourOfAKindIsTheMost) {
  EXPECT_EQ(refusal({std::vector<PostEffect>(64, {fragment()})}), "(no error)");
  EXPECT_THAT(refusal({std::vector<PostEffect>(65)}), HasSubstr("at most 64 post effects"));
  EXPECT_THAT(refusal({.surfaces = std::vector<SurfaceFunction>(64), .lighting = {{}}}),
              HasSubstr("at most 64 surface and lighting"));
}

}  // namespace touchstone::compiler_test
