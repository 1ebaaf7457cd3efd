#include "chat/context_window.hpp"

namespace patchbay::chat {

ContextWindow::ContextWindow(TurnContext& context)
    : context_(context),
      model_(std::format("{} {} {}", context.choice.provider->record.id, context.choice.model.id,
                         context.choice.model.context_tokens.value_or(0))),
      range_{.chat_id = context.chat->id()} {
  restore();
}

void ContextWindow::restore() {
  const storage::ChatRecord& record = context_.chat->terms.record;
  range_.first = record.context_model == model_ ? record.context_start : 0;
  has_moved_ = range_.first != record.context_start;
}

Task<ShownFiles> ContextWindow::fit(std::int64_t other_tokens, bool lacks_reader) {
  // Text and images may each take half of a request, and a fifth of the context is for the answer.
  std::int64_t room = estimate_tokens(limits::request_bytes / 2);
  const auto known = context_.choice.model.context_tokens;
  if (known) {
    room = std::min(room, std::int64_t{*known} * 4 / 5);
  }
  Archive& archive = context_.services.archive;
  ShownFiles shown;
  const auto choose = [&, has_files = context_.chat->has_files] {
    if (lacks_reader && has_files) {
      other_tokens += choose_texts((room - other_tokens) / 2, shown.texts.emplace());
    }
    room -= other_tokens;
    is_overfull_ = false;
    if (archive.messages.tokens(range_) > room) {
      trim_to(room * 3 / 4);
      is_overfull_ = known && archive.messages.tokens(range_) + other_tokens > *known;
    }
    return has_files ? archive.files.images({range_.chat_id, range_.first,
                                             limits::shown_image_bytes, limits::shown_images})
                     : std::vector<storage::FileRecord>();
  };
  std::int64_t encoded_bytes = 0;
  for (const storage::FileRecord& image : co_await archive.run(choose)) {
    encoded_bytes += image.size_bytes * 4 / 3;
    if (std::cmp_less_equal(encoded_bytes, limits::request_bytes / 2)) {
      shown.images.emplace(image.id, image);
    }
  }
  co_return shown;
}

// Gives the tokens that they take, which are at most `tokens`.
std::int64_t ContextWindow::choose_texts(std::int64_t tokens, std::set<std::int64_t>& ids) const {
  std::size_t bytes = 0;
  for (const storage::FileRecord& file : context_.services.archive.files.texts(
           {range_.chat_id, range_.first, limits::text_page_bytes, limits::attachments})) {
    const std::size_t with_it = bytes + static_cast<std::size_t>(file.size_bytes);
    if (with_it <= limits::inlined_text_bytes && estimate_tokens(with_it) <= tokens) {
      bytes = with_it;
      ids.insert(file.id);
    }
  }
  return estimate_tokens(bytes);
}

Task<bool> ContextWindow::halve() {
  Archive& archive = context_.services.archive;
  co_return co_await archive.run([&] { return trim_to(archive.messages.tokens(range_) / 2); });
}

bool ContextWindow::trim_to(std::int64_t tokens) {
  storage::MessageStore& messages = context_.services.archive.messages;
  const std::int64_t start = messages.start_within(range_, tokens);
  if (start <= messages.start_within(range_, INT64_MAX)) {
    return false;
  }
  range_.first = start;
  has_moved_ = true;
  return true;
}

Task<> ContextWindow::settle() {
  if (!std::exchange(has_moved_, false)) {
    co_return;
  }
  Archive& archive = context_.services.archive;
  OpenChat& chat = *context_.chat;
  Mutex::Lock lock = co_await chat.changing.lock();
  storage::ChatRecord record = chat.terms.record;
  record.context_start = range_.first;
  record.context_model = model_;
  co_await archive.run([&] { archive.chats.save(record); });
  chat.terms.record = std::move(record);
  lock.reset();
  if (range_.first != 0) {
    co_await context_.notify(
        MessageState::warning,
        "The chat is longer than the model's context, so its earlier turns are left out.");
  }
}

}  // namespace patchbay::chat
