#include "chat/filing.hpp"

#include <numeric>
#include "broker/file_mask.hpp"
#include "core/limits.hpp"
#include "files/names.hpp"
#include "net/url.hpp"

namespace patchbay::chat {
namespace {

constexpr std::string_view written_file = "file";

std::unexpected<Error> chat_is_gone() {
  return fail(Fault::not_found, "The chat, or the call in it, has been deleted.");
}

// The functions up to the tasks run on the storage worker, inside a commit.

Result<> check_room(Archive& archive, std::int64_t chat_id, std::int64_t more) {
  if (more > 0 && archive.files.count(chat_id) + more > limits::chat_files) {
    return fail(Fault::too_large, "The chat has reached the limit of {} files. Delete some.",
                limits::chat_files);
  }
  return {};
}

void save_under_free_name(Archive& archive, FileRecord& file) {
  const auto is_taken = [&](std::size_t number) {
    return archive.files.find(file.chat_id, files::numbered_name(file.name, number)).has_value();
  };
  // By halves, since a tool may give thousands of files one name.
  std::size_t taken = 0;
  std::size_t free = 1;
  while (is_taken(free)) {
    taken = std::exchange(free, 2 * free);
  }
  while (free - taken > 1) {
    const std::size_t middle = std::midpoint(taken, free);
    (is_taken(middle) ? taken : free) = middle;
  }
  file.name = files::numbered_name(file.name, free);
  archive.files.save(file);
}

Result<> save_new_files(Archive& archive, std::int64_t chat_id, std::int64_t message_id,
                        std::vector<Block>& blocks) {
  auto with_files = blocks | std::views::filter([](const Block& block) { return !!block.file; });
  return check_room(archive, chat_id, std::ranges::distance(with_files)).transform([&] {
    for (Block& block : with_files) {
      block.file->chat_id = chat_id;
      block.file->message_id = message_id;
      save_under_free_name(archive, *block.file);
    }
  });
}

void join_written_files(Archive& archive, const MessageRecord& stored,
                        const std::set<std::int64_t>& granted, std::vector<Block>& blocks) {
  std::vector<Block> written = read_report(stored).output.blocks;
  for (Block& block : blocks) {
    if (block.type != "resource_link" || block.file ||
        !block.uri.starts_with(broker::file_link_prefix)) {
      continue;
    }
    const auto name = net::decode_segment(block.uri.substr(broker::file_link_prefix.size()));
    const auto file = archive.files.find(stored.chat_id, name.value_or(""));
    if (!file || !granted.contains(file->id)) {
      continue;
    }
    block.file = file;
    const auto same =
        std::ranges::find_if(written, [&](const Block& each) { return each.file->id == file->id; });
    if (same != written.end()) {
      block.text = std::move(same->text);
      written.erase(same);
    }
  }
  std::ranges::move(written, std::back_inserter(blocks));
}

}  // namespace

Task<Result<FileRecord>> file_upload(Archive* archive, OpenChat* chat, FileRecord file) {
  if (chat->is_removed) {
    co_return chat_is_gone();
  }
  file.chat_id = chat->id();
  file.is_upload = true;
  const Result<> saved = co_await archive->run([&] {
    return check_room(*archive, file.chat_id, 1).transform([&] {
      save_under_free_name(*archive, file);
    });
  });
  if (!saved) {
    co_return fail(saved);
  }
  chat->note_file(file);
  co_return file;
}

Task<Result<FileRecord>> file_output(Archive* archive, OpenChat* chat, FileRecord file,
                                     std::string preview) {
  file.chat_id = chat->id();
  std::optional<MessageRecord> message;
  Result<> saved;
  co_await archive->commit([&] {
    const auto stored = archive->messages.find(file.message_id.value());
    saved = stored ? check_room(*archive, file.chat_id, 1) : chat_is_gone();
    if (!saved) {
      return;
    }
    save_under_free_name(*archive, file);
    CallReport report = read_report(*stored);
    report.output.blocks.push_back({.type = std::string(written_file),
                                    .text = std::move(preview),
                                    .file = file,
                                    .is_late = stored->state != MessageState::interrupted});
    message = call_message(report);
    message->id = stored->id;
    message->time_ms = stored->time_ms;
    archive->messages.update(*message);
  });
  if (!saved) {
    co_return fail(saved);
  }
  chat->note_file(file);
  if (chat->turn && message->id >= chat->turn->stored().front()) {
    chat->turn->note_stored(*message);
  }
  co_return file;
}

Task<MessageRecord> file_outcome(Archive* archive, OpenChat* chat, std::int64_t message_id,
                                 CallReport report, std::optional<std::set<std::int64_t>> granted) {
  MessageRecord message;
  co_await archive->commit([&, chat_id = chat->id()] {
    std::vector<Block>& blocks = report.output.blocks;
    if (const Result<> saved = save_new_files(*archive, chat_id, message_id, blocks); !saved) {
      report.state = MessageState::failed;
      report.complaint = "The tool ran, but its result is lost. " + saved.error().message;
      report.output = {};
    }
    if (granted) {
      join_written_files(*archive, archive->messages.find(message_id).value(), *granted, blocks);
    }
    message = call_message(report);
    message.id = message_id;
    archive->messages.update(message);
    archive->jobs.remove_task(message_id);
  });
  for (const Block& block : report.output.blocks) {
    if (block.file) {
      chat->note_file(*block.file);
    }
  }
  co_return message;
}

}  // namespace patchbay::chat
