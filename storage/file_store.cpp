#include "storage/file_store.hpp"

namespace patchbay::storage {
namespace {

FileRecord read_file(Row row) {
  FileRecord file;
  row.read(file.id, file.chat_id, file.message_id, file.is_upload, file.name, file.mime_type,
           file.is_text, file.size_bytes, file.time_ms);
  return file;
}

}  // namespace

std::int64_t FileStore::create() {
  return database_.cached("INSERT INTO files DEFAULT VALUES RETURNING id")
      .value<std::int64_t>()
      .value();
}

void FileStore::write(std::int64_t id, std::int64_t position, std::string_view bytes) {
  database_.cached("INSERT INTO file_chunks VALUES (?, ?, ?)")
      .bind(id, position, Blob{bytes})
      .run();
}

void FileStore::save(const FileRecord& file) {
  database_
      .cached(R"(
        UPDATE files
        SET (chat_id, message_id, is_upload, name, mime_type, is_text, size_bytes, time_ms) =
            (?, ?, ?, ?, ?, ?, ?, ?)
        WHERE id = ?)")
      .bind(file.chat_id, file.message_id, file.is_upload, file.name, file.mime_type, file.is_text,
            file.size_bytes, file.time_ms, file.id)
      .run();
}

void FileStore::give_to_message(std::int64_t id, std::int64_t message_id) {
  database_.cached("UPDATE files SET message_id = ? WHERE id = ?").bind(message_id, id).run();
}

std::optional<FileRecord> FileStore::find(std::int64_t chat_id, std::int64_t id) {
  return database_.cached("SELECT * FROM files WHERE chat_id = ? AND id = ?")
      .bind(chat_id, id)
      .first(read_file);
}

std::optional<FileRecord> FileStore::find(std::int64_t chat_id, std::string_view name) {
  return database_.cached("SELECT * FROM files WHERE chat_id = ? AND name = ?")
      .bind(chat_id, name)
      .first(read_file);
}

std::vector<FileRecord> FileStore::page(std::int64_t chat_id, std::int64_t after,
                                        std::size_t limit) {
  return database_.prepare("SELECT * FROM files WHERE chat_id = ? AND id > ? ORDER BY id LIMIT ?")
      .bind(chat_id, after, static_cast<std::int64_t>(limit))
      .rows(read_file);
}

std::vector<FileRecord> FileStore::uploads(std::int64_t chat_id,
                                           std::optional<std::int64_t> message_id,
                                           std::size_t limit) {
  return database_
      .prepare(R"(
        SELECT * FROM files INDEXED BY files_of_chat
        WHERE chat_id = ? AND message_id IS ? AND is_upload ORDER BY id LIMIT ?)")
      .bind(chat_id, message_id, static_cast<std::int64_t>(limit))
      .rows(read_file);
}

std::vector<FileRecord> FileStore::images(Newest newest) {
  return find_newest(R"(
    SELECT * FROM files WHERE chat_id = ? AND message_id >= ? AND size_bytes BETWEEN 1 AND ?
      AND mime_type IN ('image/png', 'image/jpeg', 'image/gif', 'image/webp')
    ORDER BY id DESC LIMIT ?)",
                     newest);
}

std::vector<FileRecord> FileStore::texts(Newest newest) {
  return find_newest(R"(
    SELECT * FROM files WHERE chat_id = ? AND message_id >= ? AND size_bytes <= ?
      AND is_text AND is_upload
    ORDER BY id DESC LIMIT ?)",
                     newest);
}

std::vector<FileRecord> FileStore::find_newest(const char* sql, Newest newest) {
  return database_.cached(sql)
      .bind(newest.chat_id, newest.first_message, static_cast<std::int64_t>(newest.max_bytes),
            static_cast<std::int64_t>(newest.limit))
      .rows(read_file);
}

std::int64_t FileStore::count(std::int64_t chat_id) {
  return database_.cached("SELECT count(*) FROM files WHERE chat_id = ?")
      .bind(chat_id)
      .value<std::int64_t>()
      .value();
}

std::optional<bool> FileStore::has_text(std::int64_t chat_id) {
  return database_.cached("SELECT max(is_text) FROM files WHERE chat_id = ? GROUP BY chat_id")
      .bind(chat_id)
      .value<bool>();
}

std::int64_t FileStore::other_bytes() {
  return database_
      .prepare(R"(
        SELECT max(0, (page_count - freelist_count) * page_size
                      - (SELECT coalesce(sum(size_bytes), 0) FROM files))
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size)")
      .value<std::int64_t>()
      .value();
}

std::int64_t FileStore::bytes_of_user(std::int64_t user_id) {
  return database_
      .prepare(
          "SELECT total(size_bytes) FROM chats JOIN files ON chats.id = chat_id WHERE user_id = ?")
      .bind(user_id)
      .value<std::int64_t>()
      .value();
}

std::optional<std::string> FileStore::read(std::int64_t id, std::int64_t position) {
  return database_
      .cached(R"(
        SELECT substr(bytes, ?2 - position + 1) FROM file_chunks
        WHERE file_id = ?1 AND position <= ?2 ORDER BY position DESC LIMIT 1)")
      .bind(id, position)
      .value<std::string>();
}

void FileStore::release(std::int64_t id) {
  database_.prepare("UPDATE files SET chat_id = NULL WHERE id = ?").bind(id).run();
}

std::optional<std::int64_t> FileStore::release_older(std::int64_t time_ms) {
  database_
      .prepare(R"(
        UPDATE files SET chat_id = NULL
        WHERE id IN (SELECT id FROM files WHERE chat_id IS NOT NULL AND time_ms < ? LIMIT 1000))")
      .bind(time_ms)
      .run();
  return database_
      .prepare("SELECT time_ms FROM files WHERE chat_id IS NOT NULL ORDER BY time_ms LIMIT 1")
      .value<std::int64_t>();
}

std::optional<std::int64_t> FileStore::next_loose(std::int64_t before) {
  return database_
      .prepare("SELECT id FROM files WHERE chat_id IS NULL AND id < ? ORDER BY id DESC LIMIT 1")
      .bind(before)
      .value<std::int64_t>();
}

bool FileStore::remove_some(std::int64_t id) {
  const bool had_chunks = database_
                              .prepare(R"(
        DELETE FROM file_chunks WHERE file_id = ?1
        AND position > (SELECT max(position) FROM file_chunks WHERE file_id = ?1) - 1048576
        RETURNING 1)")
                              .bind(id)
                              .value<bool>()
                              .has_value();
  if (!had_chunks) {
    database_.prepare("DELETE FROM files WHERE id = ?").bind(id).run();
  }
  return had_chunks;
}

}  // namespace patchbay::storage
