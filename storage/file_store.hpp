#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/database.hpp"

namespace patchbay::storage {

struct FileRecord {
  std::int64_t id = 0;
  std::int64_t chat_id = 0;
  /// Nothing for an upload that has not been sent.
  std::optional<std::int64_t> message_id;
  bool is_upload = false;
  std::string name;  ///< Unlike any other in its chat.
  std::string mime_type;
  bool is_text = false;
  std::int64_t size_bytes = 0;
  std::int64_t time_ms = 0;
};

/// Chat files, in chunks. A file counts only while it belongs to a chat. Otherwise it is loose:
/// unfinished, or waiting to be removed.
class FileStore {
 public:
  /// Part of a chat's files: those of its messages from `first_message` on.
  struct Newest {
    std::int64_t chat_id = 0;
    std::int64_t first_message = 0;
    std::size_t max_bytes = 0;  ///< Of each.
    std::size_t limit = 0;
  };

  explicit FileStore(Database& database) : database_(database) {}

  /// Gives the id of a new, empty, loose file.
  std::int64_t create();
  void write(std::int64_t id, std::int64_t position, std::string_view bytes);
  /// Gives the file all that its record says, and so to its chat.
  void save(const FileRecord& file);
  void give_to_message(std::int64_t id, std::int64_t message_id);

  std::optional<FileRecord> find(std::int64_t chat_id, std::int64_t id);
  std::optional<FileRecord> find(std::int64_t chat_id, std::string_view name);
  /// Those with ids above `after`, oldest first.
  std::vector<FileRecord> page(std::int64_t chat_id, std::int64_t after, std::size_t limit);
  /// The uploads of a message, or without one those that have not been sent. Oldest first.
  std::vector<FileRecord> uploads(std::int64_t chat_id, std::optional<std::int64_t> message_id,
                                  std::size_t limit);
  /// Those of a type that models take, and the uploads that are text. Newest first.
  std::vector<FileRecord> images(Newest newest);
  std::vector<FileRecord> texts(Newest newest);
  std::int64_t count(std::int64_t chat_id);
  /// Nothing if the chat has no files at all.
  std::optional<bool> has_text(std::int64_t chat_id);
  std::int64_t bytes_of_user(std::int64_t user_id);
  /// What the database holds beside the files' contents.
  std::int64_t other_bytes();

  /// From `position` to the end of its chunk. Empty or nothing where the file has no bytes.
  std::optional<std::string> read(std::int64_t id, std::int64_t position);

  /// Makes it loose.
  void release(std::int64_t id);
  /// The same for a batch of those from before `time_ms`. Gives the time of the oldest that is
  /// left.
  std::optional<std::int64_t> release_older(std::int64_t time_ms);
  /// The highest id below `before` of a loose file.
  std::optional<std::int64_t> next_loose(std::int64_t before);
  /// Removes about 1 MiB of the file. Gives whether any of it is left.
  bool remove_some(std::int64_t id);

 private:
  std::vector<FileRecord> find_newest(const char* sql, Newest newest);

  Database& database_;
};

}  // namespace patchbay::storage
