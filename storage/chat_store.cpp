#include "storage/chat_store.hpp"

#include "storage/json_column.hpp"

namespace patchbay::storage {
namespace {

ChatRecord read_chat(Row row) {
  ChatRecord chat;
  std::string server_ids;
  row.read(chat.id, chat.user_id, chat.title, chat.agent_id, chat.provider_id, chat.model,
           chat.mode, server_ids, chat.context_start, chat.context_model, chat.updated_at_ms);
  chat.server_ids = from_json_column<decltype(chat.server_ids)>(server_ids);
  return chat;
}

}  // namespace

std::optional<ChatRecord> ChatStore::find(std::int64_t user_id, std::int64_t id) {
  return database_.cached("SELECT * FROM chats WHERE user_id = ? AND id = ?")
      .bind(user_id, id)
      .first(read_chat);
}

std::vector<ChatRecord> ChatStore::page(std::int64_t user_id, std::size_t limit,
                                        std::size_t offset) {
  return database_
      .cached(R"(
        SELECT * FROM chats WHERE user_id = ?
        ORDER BY updated_at_ms DESC, id DESC LIMIT ? OFFSET ?)")
      .bind(user_id, static_cast<std::int64_t>(limit), static_cast<std::int64_t>(offset))
      .rows(read_chat);
}

std::int64_t ChatStore::save(const ChatRecord& chat) {
  const std::string server_ids = to_json_column(chat.server_ids);
  return database_
      .cached(R"(
        INSERT INTO chats VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
        ON CONFLICT (id) DO UPDATE
        SET (title, agent_id, provider_id, model, mode, server_ids, context_start, context_model,
             updated_at_ms) = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
        RETURNING id)")
      .bind(chat.id, chat.user_id, chat.title, chat.agent_id, chat.provider_id, chat.model,
            chat.mode, server_ids, chat.context_start, chat.context_model, chat.updated_at_ms)
      .value<std::int64_t>()
      .value();
}

void ChatStore::retire(std::int64_t id) {
  database_.prepare("UPDATE chats SET user_id = -1 WHERE id = ?").bind(id).run();
}

std::optional<std::int64_t> ChatStore::next_retired() {
  return database_.prepare("SELECT id FROM chats WHERE user_id = -1 LIMIT 1").value<std::int64_t>();
}

void ChatStore::remove(std::int64_t id) {
  database_.prepare("DELETE FROM chats WHERE id = ?").bind(id).run();
}

}  // namespace patchbay::storage
