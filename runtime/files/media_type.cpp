#include "files/media_type.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "files/text_page.hpp"

namespace patchbay::files {
namespace {

struct Kind {
  std::string_view type;
  std::string_view extension;
  bool is_inert = false;
  std::string_view signature;
  std::size_t signature_offset = 0;
};

constexpr auto kinds = std::to_array<Kind>({
    {"image/png", ".png", true, "\x89PNG"},
    {"image/jpeg", ".jpg", true, "\xFF\xD8\xFF"},
    {"image/gif", ".gif", true, "GIF8"},
    {"image/webp", ".webp", true, "WEBP", 8},
    {"image/jpeg", ".jpeg", true, "\xFF\xD8\xFF"},
    {"video/mp4", ".mp4", true},
    {"video/webm", ".webm", true},
    {"audio/wav", ".wav", true},
    {"audio/x-wav", ".wav", true},
    {"audio/mpeg", ".mp3", true},
    {"audio/mp3", ".mp3", true},
    {"audio/mp4", ".m4a", true},
    {"audio/aac", ".aac", true},
    {"audio/ogg", ".ogg", true},
    {"audio/opus", ".opus", true},
    {"audio/flac", ".flac", true},
    {"audio/webm", ".webm", true},
    {"image/svg+xml", ".svg"},
    {"application/pdf", ".pdf"},
    {"application/json", ".json"},
    {"application/zip", ".zip"},
    {"application/xml", ".xml"},
    {"application/vnd.openxmlformats-officedocument.wordprocessingml.document", ".docx"},
    {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx"},
    {"application/vnd.openxmlformats-officedocument.presentationml.presentation", ".pptx"},
    {"application/vnd.oasis.opendocument.text", ".odt"},
    {"application/vnd.oasis.opendocument.spreadsheet", ".ods"},
    {"text/tab-separated-values", ".tsv"},
    {"text/plain", ".txt"},
    {"text/markdown", ".md"},
    {"text/csv", ".csv"},
    {"text/html", ".html"},
});

Kind kind_of(std::string_view type) {
  const auto* const found = std::ranges::find(kinds, type, &Kind::type);
  return found == kinds.end() ? Kind() : *found;
}

}  // namespace

std::string_view type_by_name(std::string_view name, std::string_view stated) {
  const auto* const found = std::ranges::find_if(kinds, [name](const Kind& kind) {
    return boost::algorithm::iends_with(name, kind.extension);
  });
  return found == kinds.end() ? stated : found->type;
}

bool holds_text(std::string_view type, std::string_view first_bytes) {
  // Tabs, line and page breaks, the end of a DOS file, and a terminal's colours.
  constexpr std::string_view usual_controls = "\t\n\v\f\r\x1a\x1b";
  const auto is_binary = [&](char byte) {
    return (byte & 0xe0) == 0 && !usual_controls.contains(byte);
  };
  if (is_inert(type) || first_bytes.starts_with("%PDF-")) {
    return false;
  }
  return is_utf16(first_bytes) || std::ranges::none_of(first_bytes, is_binary);
}

std::string media_type(std::string_view stated, std::string_view first_bytes) {
  constexpr std::size_t longest = 127;
  const std::string type =
      boost::algorithm::to_lower_copy(std::string(stated.substr(0, stated.find_first_of("; "))));
  const bool is_text = type.starts_with("text/") && holds_text(type, first_bytes);
  for (const Kind& kind : kinds) {
    if (!is_text && !kind.signature.empty() &&
        first_bytes.substr(std::min(kind.signature_offset, first_bytes.size()))
            .starts_with(kind.signature)) {
      return std::string(kind.type);
    }
  }
  const bool is_sound =
      type.size() <= longest && std::ranges::count(type, '/') == 1 &&
      type.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789/.+-_") == std::string::npos;
  return is_sound && kind_of(type).signature.empty() ? type : std::string(unknown_type);
}

bool is_inert(std::string_view type) {
  return kind_of(type).is_inert;
}

std::string_view extension_for(std::string_view type) {
  return kind_of(type).extension;
}

}  // namespace patchbay::files
