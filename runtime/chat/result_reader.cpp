#include "chat/result_reader.hpp"

#include <boost/json/basic_parser_impl.hpp>

namespace patchbay::chat {
namespace {

namespace json = boost::json;
using Text = json::string_view;
using Code = boost::system::error_code;

/// Picks the strings of each block, and of its resource, out of the array of content.
class ContentHandler {
 public:
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;

  explicit ContentHandler(OutputBuilder* output) : output_(*output) {}

  bool on_object_begin(Code& /*error*/) {
    if (depth_ == 1) {
      output_.begin_block();
    }
    if (depth_ == 1 || (depth_ == 2 && read_depth_ == 2 && key_ == "resource")) {
      read_depth_ = depth_ + 1;
    }
    ++depth_;
    return true;
  }

  bool on_object_end(std::size_t /*size*/, Code& /*error*/) {
    read_depth_ -= depth_-- == read_depth_ ? 1 : 0;
    return true;
  }

  bool on_array_begin(Code& /*error*/) {
    ++depth_;
    return true;
  }

  bool on_array_end(std::size_t /*size*/, Code& /*error*/) {
    --depth_;
    return true;
  }

  bool on_key_part(Text piece, std::size_t so_far, Code& /*error*/) {
    constexpr std::size_t longest = 32;
    key_.resize(so_far == piece.size() ? 0 : key_.size());
    key_ += piece.substr(0, longest - key_.size());
    return true;
  }

  bool on_string_part(Text piece, std::size_t /*so_far*/, Code& /*error*/) {
    // A string where a block should be has one plain meaning.
    if (depth_ <= 1 && !std::exchange(in_string_, true)) {
      output_.begin_block();
      output_.add("type", "text");
    }
    if (depth_ <= 1 || depth_ == read_depth_) {
      output_.add(depth_ <= 1 ? "text" : std::string_view(key_), piece);
    }
    return true;
  }

  bool on_key(Text piece, std::size_t size, Code& error) { return on_key_part(piece, size, error); }

  bool on_string(Text piece, std::size_t size, Code& error) {
    on_string_part(piece, size, error);
    in_string_ = false;
    return true;
  }

  // Nothing else in a block is shown.
  static bool on_document_begin(Code& /*error*/) { return true; }
  static bool on_document_end(Code& /*error*/) { return true; }
  static bool on_number_part(Text /*piece*/, Code& /*error*/) { return true; }
  static bool on_int64(std::int64_t /*value*/, Text /*piece*/, Code& /*error*/) { return true; }
  static bool on_uint64(std::uint64_t /*value*/, Text /*piece*/, Code& /*error*/) { return true; }
  static bool on_double(double /*value*/, Text /*piece*/, Code& /*error*/) { return true; }
  static bool on_bool(bool /*value*/, Code& /*error*/) { return true; }
  static bool on_null(Code& /*error*/) { return true; }
  static bool on_comment_part(Text /*piece*/, Code& /*error*/) { return true; }
  static bool on_comment(Text /*piece*/, Code& /*error*/) { return true; }

 private:
  OutputBuilder& output_;
  std::size_t depth_ = 0;
  /// That of the block or resource whose strings count.
  std::size_t read_depth_ = 1;
  std::string key_;
  bool in_string_ = false;
};

json::parse_options lenient() {
  json::parse_options options;
  options.max_depth = limits::json_depth;
  options.numbers = json::number_precision::none;
  options.allow_invalid_utf8 = true;
  options.allow_invalid_utf16 = true;
  return options;
}

}  // namespace

struct ResultReader::Parser : json::basic_parser<ContentHandler> {
  using basic_parser::basic_parser;
};

ResultReader::ResultReader(OutputBuilder& output, const broker::FileMask& mask,
                           std::function<void(const RawJson&)> on_progress)
    : output_(output), mask_(mask), on_progress_(std::move(on_progress)) {}

ResultReader::~ResultReader() = default;

void ResultReader::begin_member(JsonKey key, char first) {
  member_ = Member::other;
  if (key == "content" && (first == '[' || first == '"')) {
    member_ = Member::content;
    parser_ = std::make_unique<Parser>(lenient(), &output_);
  } else if ((key == "structuredContent" || key == "content" || key == "toolResult") &&
             first != 'n') {
    member_ = Member::structure;
    output_.begin_block();
  }
}

void ResultReader::append(std::string_view bytes) {
  decode(mask_.take(unmasked_ += bytes));
}

void ResultReader::end_member() {
  decode(mask_.apply(std::exchange(unmasked_, {})));
}

void ResultReader::decode(std::string_view bytes) {
  if (member_ == Member::structure) {
    output_.add_structure(bytes);
  } else if (member_ == Member::content) {
    Code error;
    parser_->write_some(true, bytes.data(), bytes.size(), error);
    if (error) {
      output_.fail({Fault::upstream, "The result could not be decoded: " + error.message() + '.'});
    }
  }
}

}  // namespace patchbay::chat
