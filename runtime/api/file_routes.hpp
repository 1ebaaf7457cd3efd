#pragma once

#include "api/request.hpp"
#include "chat/chats.hpp"

namespace patchbay::api {

/// A chat's files, for its user.
class FileRoutes {
 public:
  FileRoutes(chat::Chats& chats, chat::Archive& archive, files::Files& files)
      : chats_(chats), archive_(archive), files_(files) {}

  Handled list(Request* request);
  Handled check_room(Request* request);
  Handled upload(Request* request);
  Handled download(Request* request);
  Handled remove(Request* request);

 private:
  Task<Result<storage::FileRecord>> find(const Request* request);

  chat::Chats& chats_;
  chat::Archive& archive_;
  files::Files& files_;
};

}  // namespace patchbay::api
