#include "files/parameter_forms.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "core/limits.hpp"
#include "core/raw_json.hpp"
#include "files/arguments.hpp"

namespace patchbay::files {
namespace {

using storage::FileForm;
using Words = std::set<std::string, std::less<>>;
using Forms = std::set<FileForm>;

struct Sign {
  std::string_view word;
  FileForm form;
};

/// In a format, a name or a description.
constexpr auto signs = std::to_array<Sign>({
    {"base64", FileForm::base64},
    {"b64", FileForm::base64},
    {"url", FileForm::link},
    {"urls", FileForm::link},
    {"uri", FileForm::link},
    {"uris", FileForm::link},
    {"link", FileForm::link},
    {"href", FileForm::link},
    {"path", FileForm::path},
    {"paths", FileForm::path},
    {"filepath", FileForm::path},
    {"filepaths", FileForm::path},
});

/// A description counts only for a parameter with one of these in its name. That of a search's
/// `query` may well speak of URLs.
constexpr auto file_words = std::to_array<std::string_view>(
    {"file",      "files",  "data",       "bytes",       "blob",   "content", "contents",
     "image",     "images", "photo",      "audio",       "video",  "media",   "document",
     "documents", "pdf",    "attachment", "attachments", "source", "src",     "input"});

/// In lower case. "fileURL" and "file_url" have the same.
Words words_of(std::string_view text) {
  Words words;
  std::string word;
  unsigned char last = 0;
  for (const unsigned char byte : text) {
    const bool starts_word = std::isupper(byte) != 0 && last != 0 && std::isupper(last) == 0;
    if (std::isalnum(byte) == 0 || starts_word) {
      words.insert(std::exchange(word, {}));
    }
    if (std::isalnum(byte) != 0) {
      word += static_cast<char>(std::tolower(byte));
    }
    last = byte;
  }
  words.insert(word);
  return words;
}

Forms forms_in(const Words& words) {
  Forms forms;
  for (const auto& [word, form] : signs) {
    if (words.contains(word)) {
      forms.insert(form);
    }
  }
  return forms;
}

/// What is known of a parameter so far. Its items and its alternatives add to that.
struct Parameter {
  std::string path;
  std::string name;
  std::string description;
  std::size_t depth = 0;
};

FileForm form_of(const Parameter& parameter, const RawJson& schema) {
  const std::string format = schema.string("format").value_or("");
  const Words name = words_of(parameter.name);
  const bool is_for_file =
      std::ranges::any_of(file_words, [&](std::string_view word) { return name.contains(word); });
  const std::string encoding = schema.string("contentEncoding").value_or("");
  for (const Forms& forms :
       {forms_in(words_of(format == "byte" ? "base64" : format + ' ' + encoding)), forms_in(name),
        is_for_file ? forms_in(words_of(parameter.description)) : Forms()}) {
    if (!forms.empty()) {
      return forms.size() == 1 ? *forms.begin() : FileForm::name;
    }
  }
  return FileForm::name;
}

class Survey {
 public:
  explicit Survey(std::string_view root) {
    for (const char* const group : {"$defs", "definitions"}) {
      for (const auto& [key, value] : RawJson(root).child(group)) {
        definitions_.emplace(std::format("#/{}/{}", group, key.text()), value);
      }
    }
  }

  void visit(std::string_view text, Parameter parameter) {
    // References may lead in circles, and to the same large schema many times.
    constexpr std::size_t deepest = 12;
    if (text.empty() || ++parameter.depth > deepest || text.size() > bytes_left_) {
      return;
    }
    bytes_left_ -= text.size();
    const RawJson schema(text);
    parameter.description += ' ' + schema.string("description").value_or("");
    parameter.description.resize(std::min(parameter.description.size(), limits::kib));
    if (schema["type"].contains(R"("string")") && schema["enum"].empty() &&
        !parameter.path.empty()) {
      note(parameter.path, form_of(parameter, schema));
    }
    if (const auto found = definitions_.find(schema.string("$ref").value_or(""));
        found != definitions_.end()) {
      visit(found->second, parameter);
    }
    visit(schema["items"], parameter);
    for (const char* const keyword : {"anyOf", "oneOf", "allOf"}) {
      for (const auto& alternative : schema.child(keyword)) {
        visit(alternative.value, parameter);
      }
    }
    for (const auto& [key, value] : schema.child("properties")) {
      visit(value, {inner_parameter(parameter.path, key.text()), key.text(), "", parameter.depth});
    }
  }

  storage::FileForms forms;

 private:
  void note(const std::string& path, FileForm form) {
    constexpr std::size_t most_parameters = 512;
    if (forms.size() < most_parameters || forms.contains(path)) {
      FileForm& known = forms.emplace(path, form).first->second;
      known = known == form ? form : FileForm::name;
    }
  }

  std::map<std::string, std::string_view> definitions_;
  std::size_t bytes_left_ = 2 * limits::definition_bytes;
};

}  // namespace

storage::FileForms parameter_forms(std::string_view schema) {
  Survey survey(schema);
  survey.visit(schema, {});
  return std::move(survey.forms);
}

}  // namespace patchbay::files
