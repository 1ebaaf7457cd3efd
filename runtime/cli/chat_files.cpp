#include "cli/chat_files.hpp"

#include <fcntl.h>

#include "cli/standard_streams.hpp"
#include "cli/views.hpp"
#include "core/text.hpp"
#include "files/names.hpp"
#include "net/url.hpp"

namespace patchbay::cli {
namespace {

namespace fs = std::filesystem;

std::string path_of(std::string_view chat_id, const json::value& file) {
  return item_path("chats", chat_id, "files/" + views::field(file, "/id"));
}

std::unexpected<Error> cannot_save(const fs::path& path, std::string_view reason) {
  return fail(Fault::internal, "Cannot save {}: {}.", printable(path.string()), reason);
}

Result<> copy_body(net::LocalCall& call, const Descriptor& file, const fs::path& path) {
  return call.read_rest([&](std::string_view piece) {
    return write_all(file.get(), piece) ? Result<>() : cannot_save(path, last_system_error());
  });
}

Result<> save(net::LocalCall& call, const fs::path& directory, std::string_view name) {
  for (std::size_t number = 1;; ++number) {
    const fs::path path = directory / files::numbered_name(name, number);
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file && errno == EEXIST) {
      continue;
    }
    Result<> saved = file ? copy_body(call, file, path) : cannot_save(path, last_system_error());
    if (saved) {
      write_error(std::format("Saved {}\n", printable(path.string())));
    } else if (file) {
      ::unlink(path.c_str());
    }
    return saved;
  }
}

}  // namespace

Result<std::vector<InputFile>> open_attachments(std::span<const std::string> paths) {
  std::vector<InputFile> attachments;
  for (const std::string& path : paths) {
    auto file = InputFile::open(path, "attach");
    if (!file) {
      return fail(file);
    }
    attachments.push_back(std::move(*file));
  }
  return attachments;
}

Result<> upload(const ApiClient& api, std::string_view chat_id,
                std::span<const InputFile> attachments, std::vector<std::string>& uploaded) {
  for (const InputFile& file : attachments) {
    const fs::path& path = file.path;
    const std::string query = "files?name=" + net::encode_segment(path.filename().string());
    const auto saved = api.upload(item_path("chats", chat_id, query), file);
    if (!saved) {
      return fail(saved.error().fault, "Cannot attach {}. {}", printable(path.string()),
                  saved.error().message);
    }
    uploaded.push_back(path_of(chat_id, *saved));
  }
  return {};
}

Result<> make_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  return error ? cannot_save(directory / "", error.message()) : Result<>();
}

Result<> save_files(const ApiClient& api, std::string_view chat_id, std::int64_t first_message_id,
                    const fs::path& directory) {
  const auto listed = api.call("GET", item_path("chats", chat_id, "files"));
  if (!listed) {
    return fail(listed);
  }
  for (const json::value& file : listed->at("files").as_array()) {
    if (file.at("source") != "tool" || file.at("messageId").as_int64() < first_message_id) {
      continue;
    }
    const auto save_it = [&](const auto& call) {
      return save(*call, directory, views::field(file, "/name"));
    };
    if (Result<> saved = api.download(path_of(chat_id, file)).and_then(save_it); !saved) {
      return saved;
    }
  }
  return {};
}

}  // namespace patchbay::cli
