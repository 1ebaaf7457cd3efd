#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "chat/composer.hpp"
#include "chat/turn_context.hpp"

namespace patchbay::chat {

/// Decides how much of a chat its model is sent. Whole turns are left out, oldest first, and many
/// at a time: the chat remembers where it starts, so that providers can cache what follows.
class ContextWindow {
 public:
  explicit ContextWindow(TurnContext& context);

  [[nodiscard]] storage::MessageStore::Range range() const { return range_; }

  /// Trims the history, as far as that can be done, to what the model is known to take beside
  /// `other_tokens`, and chooses the files that it is shown: text files too if it `lacks_reader`.
  Task<ShownFiles> fit(std::int64_t other_tokens, bool lacks_reader);

  /// Whether the running turn alone passed the model's known context at the last fit().
  [[nodiscard]] bool is_overfull() const { return is_overfull_; }

  /// Takes back the trimming that has not been settled.
  void restore();

  /// Leaves out the older half. Gives false if only the running turn was left.
  Task<bool> halve();

  /// Makes the trimming so far last, and tells the user of it. Until a model has answered, nobody
  /// knows that it was the history that was too long.
  Task<> settle();

 private:
  // These two run on the storage worker.
  std::int64_t choose_texts(std::int64_t tokens, std::set<std::int64_t>& ids) const;
  bool trim_to(std::int64_t tokens);

  TurnContext& context_;
  std::string model_;
  storage::MessageStore::Range range_;
  bool has_moved_ = false;
  bool is_overfull_ = false;
};

}  // namespace patchbay::chat
