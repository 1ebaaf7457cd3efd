#pragma once

#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "broker/broker.hpp"
#include "llm/schema_adapter.hpp"

namespace patchbay::chat {

/// A tool as a model is told of it.
struct Declaration {
  std::string description;
  llm::AdaptedSchema schema;
  Lease lease;
};

struct OfferedTool {
  std::string alias;
  /// These two are null for the built-in one.
  std::shared_ptr<broker::Server> server;
  std::shared_ptr<const broker::Tool> tool;
  std::shared_ptr<const Declaration> declaration;
};

/// The tools of one request to a model.
struct ToolOffer {
  std::vector<OfferedTool> tools;
  /// A sentence on each thing that the user would expect among them, and that is not.
  std::vector<std::string> gaps;

  /// Null if there is none.
  [[nodiscard]] const OfferedTool* find(std::string_view alias) const;
};

/// Chooses the tools that a chat's model is offered. It adapts each definition once, for as long as
/// its server keeps it.
class Toolbox {
 public:
  Toolbox(broker::Broker& broker, MemoryBudget& budget) : broker_(broker), budget_(budget) {}

  /// The first `limit` that policy does not deny, in an order that stays the same, but for the
  /// aliases in `refused`.
  Task<ToolOffer> offer(broker::Caller caller, std::size_t limit,
                        const std::set<std::string>* refused, std::stop_token stop);

 private:
  using Declared = Result<std::shared_ptr<const Declaration>>;

  struct Entry {
    std::weak_ptr<const broker::Tool> tool;
    Declared declared;
  };

  Declared declare(const std::shared_ptr<const broker::Tool>& tool, broker::Server& server);

  broker::Broker& broker_;
  MemoryBudget& budget_;
  std::unordered_map<const broker::Tool*, Entry> entries_;
};

}  // namespace patchbay::chat
