#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/file_store.hpp"

namespace patchbay::chat {

/// One entry of a result's content, with an embedded resource's members as its own.
struct Block {
  std::string type;
  std::string text;
  std::string mime_type;
  std::string uri;
  std::string name;
  std::string description;
  /// Its data, all of a text that was cut, or a file that the tool wrote or links to. For data that
  /// is text, `text` is a preview.
  std::optional<storage::FileRecord> file;
  bool is_cut = false;
  /// It stands for `structuredContent` that is too long to keep whole.
  bool is_structure = false;
  /// Its file came after the call had ended.
  bool is_late = false;
};

/// What a tool gave, with all that is large moved into files.
struct ToolOutput {
  std::vector<Block> blocks;
  std::string structured;  ///< JSON, or empty.
};

/// The name of the built-in tool that pages through a text file.
inline constexpr std::string_view reading_tool_name = "read_chat_file";

/// All of it as a model reads it. It names files, and never holds their bytes.
std::string text_for_model(const ToolOutput& output);

}  // namespace patchbay::chat
