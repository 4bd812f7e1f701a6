#include "formats/json/json.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace touchstone {

Json::Json(double value) {
  if (std::isfinite(value)) text_ = fmt::format("{}", value);
}

Json::Json(float value) {
  if (!std::isfinite(value)) return;
  text_ = fmt::format("{}", value);
  // Readers round twice, to a double and then a float, which the shortest digits may not survive.
  double read = 0;
  std::from_chars(text_.data(), text_.data() + text_.size(), read);
  if (static_cast<float>(read) != value) text_ = fmt::format("{}", double{value});
}

Json::Json(std::string_view text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::array(std::initializer_list<Json> values) {
  Json json = raw("[]");
  for (const Json& value : values) json.push(value);
  return json;
}

Json Json::object(std::initializer_list<Entry> entries) {
  Json json = raw("{}");
  for (const auto& [key, value] : entries) json.add(key, value);
  return json;
}

Json Json::raw(std::string text) {
  Json json;
  json.text_ = std::move(text);
  return json;
}

Json& Json::push(const Json& value) {
  append("", value);
  return *this;
}

Json& Json::add(std::string_view key, const Json& value) {
  append(Json(key).text_ + ": ", value);
  return *this;
}

void Json::append(std::string_view prefix, const Json& value) {
  const char closer = text_.back();
  text_.pop_back();
  text_.append(text_.size() > 1 ? ", " : "").append(prefix).append(value.text_).push_back(closer);
}

std::string valid_utf8(std::string_view text) {
  return nlohmann::json::parse(Json(text).text()).get<std::string>();
}

}  // namespace touchstone
