#pragma once

#include <boost/json.hpp>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "cli/grammar.hpp"
#include "cli/local_file.hpp"
#include "core/error.hpp"
#include "net/local_socket.hpp"

namespace patchbay::cli {

namespace json = boost::json;

/// Calls the API of the appliance that runs on a data directory, as its administrator. It blocks.
class ApiClient {
 public:
  using View = std::function<std::string(const json::value&)>;
  using Edit = std::function<Result<json::object>(const json::object& saved)>;

  /// Implicit, so that a command's action can ask for the client at once.
  ApiClient(Invocation invocation) : invocation_(std::move(invocation)) {}

  /// `path` is what follows /api/v1. An answer without a body gives an empty object, and a refusal
  /// gives the API's own message.
  [[nodiscard]] Result<json::value> call(std::string_view method, std::string_view path,
                                         const json::value& body = nullptr) const;

  /// Reads what is at `path`, and sends the changes that `edit` gives for it.
  [[nodiscard]] Result<json::value> change(std::string_view path, const Edit& edit) const;

  /// Makes a POST that is answered with events, which are left to be read.
  [[nodiscard]] Result<std::unique_ptr<net::LocalCall>> stream(std::string_view path,
                                                               const json::value& body) const;

  /// Makes a POST of `file`. `headers` are whole lines.
  [[nodiscard]] Result<json::value> upload(std::string_view path, const InputFile& file,
                                           std::string_view headers = {}) const;

  /// Makes a GET, whose body is left to be read.
  [[nodiscard]] Result<std::unique_ptr<net::LocalCall>> download(std::string_view path) const;

  /// What to print for `answer`: its JSON with --json, and else what `view` makes of it.
  [[nodiscard]] Output present(const Result<json::value>& answer, const View& view) const;

  [[nodiscard]] bool prints_json() const { return invocation_.as_json; }

 private:
  /// The request's target is what follows /api/v1.
  [[nodiscard]] Result<std::unique_ptr<net::LocalCall>> start(
      net::LocalCall::Request request) const;

  Invocation invocation_;
};

/// Reads JSON that the appliance sent.
Result<json::value> parse_answer(std::string_view text);

/// The path of the item `name` in `collection`, or of an action on it.
std::string item_path(std::string_view collection, std::string_view name,
                      std::string_view action = "");

}  // namespace patchbay::cli
