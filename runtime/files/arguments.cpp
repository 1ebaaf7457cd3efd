#include "files/arguments.hpp"

#include "core/json_walker.hpp"
#include "core/text.hpp"

namespace patchbay::files {
namespace {

class Collector final : public JsonVisitor {
 public:
  Take begin(std::size_t depth, JsonKey key, char /*first*/) override {
    parameters_.resize(depth);
    const std::string outer = depth == 0 ? "" : parameters_.back();
    parameters_.push_back(key == "" ? outer : inner_parameter(outer, key.text()));
    return Take::members;
  }

  // The text is fed whole, so a value comes in one piece.
  void bytes(std::string_view json) override {
    constexpr std::size_t longest_escape = 6;
    if (found.size() == limits::named_values ||
        json.size() > longest_escape * (limits::file_name_bytes + 1)) {
      return;
    }
    std::string value = json_unquote(json).value_or(std::string(json));
    if (value.size() <= limits::file_name_bytes) {
      found.push_back({.parameter = parameters_.back(), .value = std::move(value), .json = json});
    }
  }

  void end(std::size_t /*depth*/) override {}

  std::vector<Argument> found;

 private:
  /// That of each value that is open.
  std::vector<std::string> parameters_;
};

}  // namespace

std::vector<Argument> short_arguments(std::string_view arguments) {
  Collector collector;
  JsonWalker walker(collector);
  return walker.feed(arguments) ? std::move(collector.found) : std::vector<Argument>();
}

std::string inner_parameter(std::string_view parameter, std::string_view key) {
  std::string inner = std::format("{}{}{}", parameter, parameter.empty() ? "" : ".", key);
  inner.resize(cut_at_character(inner, limits::tool_name_bytes).size());
  return inner;
}

}  // namespace patchbay::files
