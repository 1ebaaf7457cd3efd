#pragma once

#include <span>

#include "core/error.hpp"
#include "core/memory_budget.hpp"
#include "core/worker.hpp"
#include "storage/allowance_store.hpp"
#include "storage/chat_search.hpp"
#include "storage/chat_store.hpp"
#include "storage/file_store.hpp"
#include "storage/job_store.hpp"
#include "storage/message_store.hpp"

namespace patchbay::chat {

/// The stores of all that belongs to chats. Only a job that is given to run() or commit() may touch
/// them. Those throw `storage::StorageError`.
class Archive {
 public:
  Archive(storage::Database& database, Worker& worker)
      : chats(database),
        messages(database),
        files(database),
        jobs(database),
        allowances(database),
        search(database),
        database_(database),
        worker_(worker) {}

  template <class Job>
  auto run(Job job) {
    return worker_.run(std::move(job));
  }

  /// All that `job` writes, or nothing.
  template <class Job>
  Task<> commit(Job job) {
    return worker_.run([this, job = std::move(job)] { database_.transact(job); });
  }

  /// As `Database::shrink`.
  Task<bool> shrink() {
    return worker_.run([this] { return database_.shrink(); });
  }

  storage::ChatStore chats;
  storage::MessageStore messages;
  storage::FileStore files;
  storage::JobStore jobs;
  storage::AllowanceStore allowances;
  storage::ChatSearch search;

 private:
  storage::Database& database_;
  Worker& worker_;
};

/// Reads a range of messages, oldest first, a batch at a time and within the budget.
class MessageCursor {
 public:
  MessageCursor(Archive& archive, MemoryBudget& budget, storage::MessageStore::Range range)
      : archive_(archive), budget_(budget), range_(range), lease_(budget, Need::ordinary) {}

  [[nodiscard]] bool done() const { return !batch_.has_more; }

  /// Valid until the next call. The lease covers a copy or two. Fails as `overloaded` if waiting
  /// brings no room.
  Task<Result<std::span<storage::MessageRecord>>> next(std::stop_token stop);

 private:
  using Need = MemoryBudget::Need;

  Archive& archive_;
  MemoryBudget& budget_;
  storage::MessageStore::Range range_;
  Lease lease_;
  storage::MessageStore::Batch batch_{.has_more = true};
};

}  // namespace patchbay::chat
