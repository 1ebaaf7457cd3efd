#include "files/parameter_forms.hpp"

#include <catch2/catch_test_macros.hpp>

#include "files/arguments.hpp"

namespace patchbay::files {
namespace {

using storage::FileForm;
using enum FileForm;

FileForm form_of(std::string_view parameter, std::string_view members = "") {
  return parameter_forms(
             std::format(R"({{"properties":{{"{}":{{"type":"string"{}}}}}}})", parameter, members))
      .at(std::string(parameter));
}

TEST_CASE("A parameter's format counts first, then its name, then its description") {
  CHECK(form_of("data", R"(,"format":"uri")") == link);
  CHECK(form_of("path", R"(,"contentEncoding":"base64")") == base64);
  CHECK(form_of("body", R"(,"format":"byte")") == base64);
  CHECK(form_of("fileAbsolutePath") == path);
  CHECK(form_of("imageURL") == link);
  CHECK(form_of("image_b64") == base64);
  CHECK(form_of("path", R"(,"description":"A path or a URL")") == path);
  CHECK(form_of("data", R"(,"description":"The image, Base64-encoded")") == base64);
}

TEST_CASE("Nothing is guessed for a parameter that may mean something else") {
  CHECK(form_of("data") == name);
  CHECK(form_of("path_or_url") == name);
  CHECK(form_of("image", R"(,"description":"A URL, or base64")") == name);
  CHECK(form_of("query", R"(,"description":"Words, or a URL")") == name);
  CHECK(form_of("xpath") == name);
  CHECK(form_of("filename", R"(,"description":"The path to save to")") == name);
}

TEST_CASE("Parameters are found in arrays, objects, alternatives and references that go round") {
  const storage::FileForms forms = parameter_forms(R"({
    "$defs":{"Part":{"properties":{"content":{"type":"string","description":"base64"}}},
             "Loop":{"$ref":"#/$defs/Loop"}},
    "properties":{
      "paths":{"type":"array","items":{"type":"string"}},
      "file":{"description":"Its URL","anyOf":[{"type":"string"},{"type":"null"}]},
      "parts":{"type":"array","items":{"$ref":"#/$defs/Part"}},
      "loop":{"$ref":"#/$defs/Loop"},
      "path":{"type":"object"}}})");
  CHECK(forms == storage::FileForms{{"paths", path}, {"file", link}, {"parts.content", base64}});
}

TEST_CASE("An argument is known by the same name as its parameter, and by its place in the text") {
  const auto found = short_arguments(R"({"n":7,"parts":[{"content":"\u0430.txt"}],"e":{}})");
  REQUIRE(found.size() == 2);
  CHECK(found[0].value == "7");
  CHECK_FALSE(found[0].is_string());
  CHECK(found[1].parameter == "parts.content");
  CHECK(found[1].value == "а.txt");
  CHECK(found[1].json == R"("\u0430.txt")");
}

}  // namespace
}  // namespace patchbay::files
