#include "storage/message_store.hpp"

namespace patchbay::storage {
namespace {

/// About 1 MiB, or 1,000 short messages.
constexpr std::int64_t removed_tokens = 300'000;
constexpr std::int64_t row_tokens = 300;

MessageRecord read_message(Row row) {
  MessageRecord message;
  row.read(message.id, message.chat_id, message.role, message.state, message.time_ms,
           message.tokens, message.text, message.details, message.items, message.native_key,
           message.native);
  return message;
}

/// Goes back from the range's end by whole turns, for as long as they take at most `limit`.
std::int64_t walk_back(Database& database, MessageStore::Range range, std::int64_t limit,
                       std::int64_t per_row) {
  std::int64_t start = 0;
  std::int64_t sum = 0;
  database
      .cached(R"(
        SELECT id, tokens, role = 'user' FROM messages
        WHERE chat_id = ? AND id BETWEEN ? AND ? ORDER BY id DESC)")
      .bind(range.chat_id, range.first, range.last)
      .until([&](Row row) {
        const auto id = row.take<std::int64_t>();
        sum += row.take<std::int64_t>() + per_row;
        if (sum > limit && start != 0) {
          return false;
        }
        start = row.take<bool>() ? id : start;
        return true;
      });
  return start;
}

}  // namespace

MessageStore::Batch MessageStore::read(Range range, std::size_t bytes) {
  Batch batch;
  const auto take = [&](Row row) {
    MessageRecord message = read_message(row);
    const bool fits = batch.bytes + message.bytes() <= bytes;
    batch.bytes += fits || batch.messages.empty() ? message.bytes() : 0;
    if (fits) {
      batch.messages.push_back(std::move(message));
    }
    return fits;
  };
  batch.has_more =
      database_
          .cached("SELECT * FROM messages WHERE chat_id = ? AND id BETWEEN ? AND ? ORDER BY id")
          .bind(range.chat_id, range.first, range.last)
          .until(take);
  return batch;
}

std::optional<MessageRecord> MessageStore::find(std::int64_t id) {
  return database_.cached("SELECT * FROM messages WHERE id = ?").bind(id).first(read_message);
}

std::optional<std::int64_t> MessageStore::id_from_end(Range range, std::size_t count) {
  return database_
      .cached(R"(
        SELECT id FROM messages WHERE chat_id = ? AND id BETWEEN ? AND ?
        ORDER BY id DESC LIMIT 1 OFFSET ?)")
      .bind(range.chat_id, range.first, range.last, static_cast<std::int64_t>(count))
      .value<std::int64_t>();
}

std::int64_t MessageStore::tokens(Range range) {
  return database_
      .cached("SELECT total(tokens) FROM messages WHERE chat_id = ? AND id BETWEEN ? AND ?")
      .bind(range.chat_id, range.first, range.last)
      .value<std::int64_t>()
      .value();
}

std::int64_t MessageStore::start_within(Range range, std::int64_t tokens) {
  return walk_back(database_, range, tokens, 0);
}

std::int64_t MessageStore::add(const MessageRecord& message) {
  return database_
      .cached("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id")
      .bind(message.chat_id, message.role, message.state, message.time_ms, message.tokens,
            message.text, message.details, message.items, message.native_key, message.native)
      .value<std::int64_t>()
      .value();
}

void MessageStore::update(const MessageRecord& message) {
  database_
      .cached(R"(
        UPDATE messages SET (state, time_ms, tokens, text, details, items, native) =
            (?, ?, ?, ?, ?, ?, ?)
        WHERE id = ?)")
      .bind(message.state, message.time_ms, message.tokens, message.text, message.details,
            message.items, message.native, message.id)
      .run();
}

void MessageStore::forget_native(std::int64_t chat_id) {
  database_.prepare("UPDATE messages SET native_key = '' WHERE chat_id = ? AND native_key != ''")
      .bind(chat_id)
      .run();
}

bool MessageStore::remove_some(Range range) {
  const std::int64_t start = walk_back(database_, range, removed_tokens, row_tokens);
  if (start != 0) {
    database_.prepare("DELETE FROM messages WHERE chat_id = ? AND id BETWEEN ? AND ?")
        .bind(range.chat_id, start, range.last)
        .run();
  }
  return start != 0;
}

}  // namespace patchbay::storage
