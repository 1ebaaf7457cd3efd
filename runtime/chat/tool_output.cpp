#include "chat/tool_output.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/json/parse.hpp>
#include <format>
#include <ranges>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "llm/json_fields.hpp"

namespace patchbay::chat {
namespace {

namespace json = boost::json;

std::string describe_file(const Block& block) {
  const std::string facts = std::format("the file {}: {}, {} bytes", block.file->name,
                                        block.file->mime_type, block.file->size_bytes);
  if (block.is_cut) {
    return std::format("[The text is cut here. The user has all of it as {}. Read it with {}]",
                       facts, reading_tool_name);
  }
  return std::format("[{} {}]",
                     block.is_late ? "After the call had ended, the tool added" : "The user has",
                     facts);
}

/// With `text` in place of its own.
std::string describe(const Block& block, std::string_view text) {
  std::vector<std::string> lines;
  if (block.type == "resource" || (block.type == "resource_link" && !block.file)) {
    std::vector<std::string> words{block.name, block.uri, block.mime_type, block.description};
    std::erase(words, "");
    lines.push_back(std::format("[{}: {}]", block.type == "resource" ? "Resource" : "Link",
                                boost::algorithm::join(words, ", ")));
  } else if (block.type != "text" && !block.file && block.text.empty()) {
    lines.push_back(std::format("[Content of the unsupported type \"{}\"]", block.type));
  }
  if (block.file) {
    lines.push_back(describe_file(block));
  }
  if (!text.empty()) {
    lines.emplace(lines.end() - (block.file && block.is_cut ? 1 : 0), text);
  }
  return boost::algorithm::join(lines, "\n");
}

/// Most servers say the same twice: as JSON in the text, or as the text in an object's one member.
bool text_repeats_structure(const ToolOutput& output) {
  boost::system::error_code not_json;
  const json::value structure = json::parse(output.structured, not_json);
  const json::object* const object = structure.if_object();
  return !not_json && std::ranges::any_of(output.blocks, [&](const Block& block) {
    const bool is_wrapped = object != nullptr && object->size() == 1 &&
                            object->begin()->value() == json::value(block.text);
    return is_wrapped || json::parse(block.text, not_json) == structure;
  });
}

std::string without_base64(std::string_view structure) {
  constexpr std::size_t least_bytes = 256;
  std::vector<std::string> parts;
  for (const auto between_quotes : structure | std::views::split('"')) {
    const std::string_view part(between_quotes);
    const bool is_base64 =
        part.size() >= least_bytes && llm::is_made_of(part.substr(0, least_bytes), R"(+/\)");
    parts.emplace_back(is_base64 ? "[base64 data]" : part);
  }
  return boost::algorithm::join(parts, "\"");
}

bool is_data(const Block& block) {
  return block.file && !block.is_cut;
}

bool is_cut_text(const Block& block) {
  return block.is_cut && !block.is_structure;
}

}  // namespace

std::string text_for_model(const ToolOutput& output) {
  // A structure often repeats the blocks. Their data is no use as text, and once their text has
  // been cut, the model has had its share.
  const bool has_data = std::ranges::any_of(output.blocks, is_data);
  const bool has_cut_text = std::ranges::any_of(output.blocks, is_cut_text);
  const auto readable = [has_data](const std::string& structure) {
    return has_data ? without_base64(structure) : structure;
  };
  std::size_t preview_left = limits::preview_bytes;
  const auto preview = [&](std::string_view text) {
    std::string start = preview_left == 0 ? "" : valid_utf8(text, preview_left);
    preview_left -= std::min(preview_left, text.size());
    return start;
  };
  std::vector<std::string> parts;
  for (const Block& block : output.blocks) {
    if (block.is_structure) {
      parts.push_back(describe(block, has_cut_text ? "" : preview(readable(block.text))));
    } else {
      parts.push_back(describe(block, has_cut_text ? preview(block.text) : block.text));
    }
  }
  if (!output.structured.empty() && !text_repeats_structure(output)) {
    parts.push_back(readable(output.structured));
  }
  std::erase(parts, "");
  return parts.empty() ? "[The tool returned nothing]" : boost::algorithm::join(parts, "\n");
}

}  // namespace patchbay::chat
