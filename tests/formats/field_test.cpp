#include "formats/json/field.hpp"
#include "core/state_fields.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cfenv>
#include <cmath>

#include "formats/json/json.hpp"
#include "formats/state_fields.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"

namespace touchstone::field_test {

using testing::HasSubstr;
using testing::StartsWith;

JsonDocument parse(std::string_view text, const Limits& limits = {}) {
  return JsonDocument::parse(text, "dir/a.json", limits);
}

template <typename Reader>
std::string error_reading(std::string_view text, Reader reader) {
  return error_of([&] { (void)std::invoke(reader, parse(text).root()); });
}

std::string error_parsing(std::string_view text, const Limits& limits = {}) {
  return error_of([&] { parse(text, limits); });
}

TEST(Field, AnErrorGivesFilePathExpectationAndValue) {
  EXPECT_EQ(error_reading(R"({"a": {}, "sprites": [[1], {"x": [], "size": -2}]})",
                          [](const Field& root) {
                            return root["sprites"].elements()[1]["size"].positive_float();
                          }),
            "dir/a.json: sprites[1].size: expected a number above 0, found -2");
}

TEST(Field, CommentsCrlfAndAByteOrderMarkAreAccepted) {
  const auto document = parse("\xEF\xBB\xBF// one\r\n{\"a\": /* two */ \"//x\"}\r\n// three");
  EXPECT_EQ(document.root()["a"].text(), "//x");
}

TEST(Field, BadSyntaxGivesTheLineAndColumn) {
  EXPECT_THAT(error_parsing("{\n  \"a\": 1,\n  }"), StartsWith("dir/a.json: line 3, column 3: "));
  EXPECT_THAT(error_parsing(""), StartsWith("dir/a.json: line 1, column 1: "));
  EXPECT_THAT(error_parsing("{} {}"), HasSubstr("end of input"));
  EXPECT_THAT(error_parsing(std::string("{}\0{", 4)), HasSubstr("NUL"));
}

TEST(Field, ARepeatedKeyIsAnErrorAtAnyDepth) {
  EXPECT_EQ(error_parsing(R"({"draws": [1, {"a": 1, "b": {"a": 2}, "a": null}]})"),
            "dir/a.json: draws[1]: the key \"a\" is repeated");
}

TEST(Field, AnUnknownKeyOrNameSuggestsTheNearest) {
  EXPECT_THAT(
      error_reading(R"({"DepthTest": 1})",
                    [](const Field& root) { root.check_keys({"name"}, state_keys<State>); }),
      HasSubstr("unknown key \"DepthTest\": the nearest is \"depth_test\""));
  EXPECT_THAT(error_reading(R"("lequal")", &Field::choice<Compare>),
              HasSubstr("the nearest is \"equal\"; valid are always, never,"));
}

TEST(Field, LongTextIsCutBetweenLetters) {
  const std::string start(59, 'a');
  EXPECT_EQ(error_reading('"' + start + "\xC3\xA9\"", &Field::number),
            "dir/a.json: expected a number, found \"" + start + "...\"");
}

TEST(Field, AWholeNumberMayBeWrittenAsAFraction) {
  const auto integer = [](const Field& field) { return field.integer(0, 1000); };
  EXPECT_EQ(integer(parse("1.0").root()), 1);
  EXPECT_EQ(integer(parse("1e3").root()), 1000);
  for (const char* text : {"1.5", "1001", "-1", "\"1\"", "true", "1e300"}) {
    EXPECT_THAT(error_reading(text, integer), HasSubstr("a whole number from 0 to 1000")) << text;
  }
}

TEST(Field, ANumberIsTheNearestDoubleAndThenTheNearestFloat) {
  // Just above the midpoint of two floats; the nearest double is that midpoint, which ties to even.
  EXPECT_EQ(parse("1.00000005960464477539062500001").root().finite_float(), 1.0F);
  EXPECT_EQ(parse("3.4028235e38").root().finite_float(), std::numeric_limits<float>::max());
  EXPECT_THAT(error_reading("3.4028236e38", &Field::finite_float), HasSubstr("32-bit float"));
  EXPECT_THAT(error_parsing("[1e999]"), HasSubstr("overflow"));
}

TEST(Field, TheCallersRoundingModeChangesNoNumber) {
  std::fesetround(FE_DOWNWARD);
  const JsonDocument document = parse("0.1");
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(document.root().number(), 0.1);
}

TEST(Field, LimitsAreRefusedByName) {
  EXPECT_EQ(error_parsing(std::string(64, '[') + std::string(64, ']')), "(no error)");
  EXPECT_THAT(error_parsing(std::string(100'000, '[')), HasSubstr("`json_depth`"));
  EXPECT_THAT(error_parsing("[1, 2]", {.json_bytes = 5}), HasSubstr("`json_bytes`"));
}

TEST(Field, ColorsAreReadInEitherCase) {
  EXPECT_EQ(read_color(parse(R"("#Ff80aB")").root()), (Rgba8{255, 128, 171, 255}));
  EXPECT_EQ(read_color(parse(R"("#01020304")").root()), (Rgba8{1, 2, 3, 4}));
  for (const char* text : {R"("#fff")", R"("ffffff")", R"("#-fffff")", R"("#fffffg")", "5"}) {
    EXPECT_THAT(error_reading(text, read_color), HasSubstr("#rrggbb")) << text;
  }
}

TEST(Json, EveryFloatReadsBackTheSame) {
  RandomDraws random(1, {1, 1});
  // The first one's shortest digits do not survive being rounded twice.
  std::vector<float> values{0x1.5c87fap-84F, -0.0F, 1e-45F};
  while (values.size() < 5000) {
    const auto value = std::bit_cast<float>(random.bits());
    if (std::isfinite(value)) values.push_back(value);
  }
  const JsonDocument document = parse(Json(values).text());
  const std::vector<Field> read = document.root().elements(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    ASSERT_EQ(std::bit_cast<int>(read[i].finite_float()), std::bit_cast<int>(values[i]));
  }
}

TEST(Json, AnyTextStaysText) {
  const Json object = Json::object({{"a\"", "\\\n\xFF"}, {"b", Json::array({1, true, Json()})}});
  EXPECT_EQ(object.text(), "{\"a\\\"\": \"\\\\\\n\xEF\xBF\xBD\", \"b\": [1, true, null]}");
}

}  // namespace touchstone::field_test
