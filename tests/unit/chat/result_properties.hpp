#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../core/property.hpp"
#include "../core/reactor.hpp"
#include "../storage/temporary_directory.hpp"
#include "chat/messages.hpp"
#include "chat/result_reader.hpp"
#include "core/text.hpp"
#include "mcp/message_reader.hpp"

namespace patchbay::testing {

/// Reads results as a chat's call does, into a real database.
struct ResultReading : Reactor {
  /// With the bytes of each block's file, which are empty if it has none.
  struct Outcome {
    Result<chat::ToolOutput> output;
    std::vector<std::string> files;
  };

  Outcome read(std::string_view result, Cuts cuts) {
    chat::OutputBuilder builder(files, 1, budget, {});
    chat::ResultReader sink(builder, mask, nullptr);
    mcp::MessageReader reader(nullptr, &sink);
    Result<> fed;
    feed_in_pieces(std::format(R"({{"result":{}}})", result), cuts, [&](std::string_view piece) {
      fed = fed.and_then([&] { return reader.feed(piece); }).and_then([&] {
        return sink.needs_flush() ? await(sink.flush()) : Result<>();
      });
    });
    if (fed = fed.and_then([&] { return reader.finish(); }); !fed) {
      return {.output = fail(fed)};
    }
    Outcome outcome{.output = await(builder.finish(&mask))};
    for (const chat::Block& block : outcome.output.value_or(chat::ToolOutput()).blocks) {
      files::FileReader file(files, block.file.value_or(storage::FileRecord()));
      outcome.files.push_back(await(file.read_rest()).value());
    }
    return outcome;
  }

  /// For any `result`: it is refused, or gives text, whatever its pieces.
  void check(std::string_view result) {
    same_for_all_cuts([&](Cuts cuts) {
      const Outcome outcome = read(result, cuts);
      std::vector<std::string> texts = outcome.files;
      if (outcome.output) {
        const auto message = chat::call_message({.complaint = "", .output = *outcome.output});
        require(valid_utf8(message.details) == message.details, "A card is valid UTF-8.");
        require(valid_utf8(message.native) == message.native, "A model is given valid UTF-8.");
        const auto again = chat::call_message(chat::read_report(message));
        require(again.details == message.details, "A stored call reads back as it was written.");
        for (const chat::Block& block : outcome.output->blocks) {
          texts.push_back(block.type + block.text + block.uri);
        }
      }
      return texts;
    });
    require(budget.admitted_bytes() == 0, "All memory is given back.");
  }

  TemporaryDirectory directory;
  storage::Database database{directory.path()};
  Worker worker;
  MemoryBudget budget{limits::default_memory_bytes};
  storage::Settings settings;
  files::Files files{database, worker, budget, directory.path(), settings};
  broker::FileMask mask;
};

}  // namespace patchbay::testing
