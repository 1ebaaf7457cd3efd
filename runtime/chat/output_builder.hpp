#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <string_view>

#include "broker/file_mask.hpp"
#include "chat/tool_output.hpp"
#include "core/limits.hpp"
#include "files/base64_decoder.hpp"
#include "files/files.hpp"

namespace patchbay::chat {

/// Gathers a result from its strings as they stream. Data, and text past
/// `limits::result_text_bytes`, go to new files, which last only if they are given to a chat
/// while this lives.
class OutputBuilder {
 public:
  OutputBuilder(files::Files& files, std::int64_t user_id, MemoryBudget& budget,
                std::stop_token stop);

  void begin_block();

  /// More of the current block's member `key`.
  void add(std::string_view key, std::string_view piece);

  /// More of the text of `structuredContent`, which takes the place of a block.
  void add_structure(std::string_view piece);

  /// Something that it cannot take.
  void fail(Error error);

  [[nodiscard]] bool needs_flush();

  /// Waits for memory and for the disk. Fails at a limit.
  Task<Result<>> flush();

  /// Once all has come. `mask` is for what only decoding has brought to light.
  Task<Result<ToolOutput>> finish(const broker::FileMask* mask);

 private:
  struct Part {
    Block block;
    std::optional<files::Base64Decoder> decoder;
    /// Its data, or all of a structure that was cut.
    std::optional<files::FileWriter> file;
  };

  void add_text(std::string_view piece);
  void add_data(std::string_view piece);
  void keep(std::string& text, std::string_view piece);
  /// Whether it is mere text, all of which came after the cut.
  [[nodiscard]] bool is_in_file(const Part& part) const;
  [[nodiscard]] bool has_room();
  Task<Result<>> write_files();
  static void complete(Part& part, const files::FileWriter* file, const broker::FileMask& mask);

  files::Files& files_;
  std::int64_t user_id_;
  Lease lease_;
  std::stop_token stop_;
  std::size_t held_bytes_ = 0;
  std::size_t text_left_ = limits::result_text_bytes;
  std::size_t structure_left_ = limits::result_text_bytes;
  std::list<Part> parts_;
  /// Once the text has passed its limit: that of all blocks, and the block at which it was cut.
  std::optional<files::FileWriter> all_text_;
  const Part* cut_part_ = nullptr;
  /// Those before the last whose files have yet to be written to their ends.
  std::vector<Part*> unflushed_;
  bool is_whole_ = false;
  Result<> outcome_;
};

}  // namespace patchbay::chat
