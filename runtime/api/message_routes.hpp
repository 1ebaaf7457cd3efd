#pragma once

#include "api/directory.hpp"
#include "api/message_writer.hpp"
#include "api/request.hpp"
#include "chat/chats.hpp"

namespace patchbay::api {

/// What is in a chat: its messages and its running turn.
class MessageRoutes {
 public:
  struct Sources {
    chat::Chats& chats;
    chat::Archive& archive;
    MemoryBudget& budget;
    Directory directory;
  };

  explicit MessageRoutes(Sources sources) : sources_(sources) {}

  Handled list(Request* request);
  Handled send(Request* request);
  Handled follow(Request* request);
  Handled export_chat(Request* request);

 private:
  using OpenChat = std::shared_ptr<chat::OpenChat>;

  Task<chat::Chats::Opened> open(const Request* request);
  Handled stream(Request* request, OpenChat chat, std::int64_t first);
  Handled write_array(Request* request, OpenChat chat, storage::MessageStore::Range range);
  [[nodiscard]] MessageWriter writer(const Request& request) const;

  Sources sources_;
  std::size_t streams_ = 0;
};

}  // namespace patchbay::api
