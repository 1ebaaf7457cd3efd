#include <memory>
#include <tuple>

#include "cli/api_client.hpp"
#include "cli/chat_files.hpp"
#include "cli/commands.hpp"
#include "cli/input_fields.hpp"
#include "cli/standard_streams.hpp"
#include "cli/turn_follower.hpp"
#include "cli/views.hpp"

namespace patchbay::cli {
namespace {

struct ChatOptions {
  Command::Value provider;
  Command::Value model;
  Command::Value agent;
  Command::Value mode;
  Command::Value chat_id;
  Command::Value prompt;
  Command::Value save_directory;
  std::vector<std::string> attachments;
  std::vector<std::string> rest;
};

Result<std::string> read_prompt(const ChatOptions& options) {
  if (!options.prompt && options.rest.empty() && !options.attachments.empty()) {
    return "";
  }
  if (options.rest.size() != (options.prompt ? 0 : 1)) {
    return fail(Fault::invalid, "Give one prompt, in quotes, or - to read it from standard input.");
  }
  if (options.prompt == "-") {
    return read_input();
  }
  return options.prompt ? *options.prompt : options.rest.front();
}

Result<json::value> open_chat(const ApiClient& api, const ChatOptions& options) {
  json::object input;
  put(input, "agent", options.agent);
  put(input, "mode", options.mode);
  put(input, "provider", options.provider);
  put(input, "model", options.model);
  if (!options.chat_id) {
    return api.call("POST", "/chats", input);
  }
  const std::string path = item_path("chats", *options.chat_id);
  return input.empty() ? api.call("GET", path) : api.call("PATCH", path, input);
}

Output run_chat(const ApiClient& api, const ChatOptions& options) {
  const Result<std::string> prompt = read_prompt(options);
  if (!prompt) {
    return fail(prompt);
  }
  const auto attachments = open_attachments(options.attachments);
  Result<> ready = attachments ? Result<>() : fail(attachments);
  if (ready && options.save_directory) {
    ready = make_directory(*options.save_directory);
  }
  const Result<json::value> chat = ready.and_then([&] { return open_chat(api, options); });
  if (!chat) {
    return fail(chat);
  }
  const std::string id = views::field(*chat, "/id");
  std::vector<std::string> made;
  std::optional<TurnFollower> follower;
  const auto events = upload(api, id, *attachments, made).and_then([&] {
    follower.emplace(api, id);
    return api.stream(item_path("chats", id, "messages"), json::object{{"text", *prompt}});
  });
  if (!events) {
    for (const std::string& path : options.chat_id ? made : std::vector{item_path("chats", id)}) {
      std::ignore = api.call("DELETE", path);
    }
    return fail(events);
  }
  Result<> outcome = follower->follow(**events);
  if (const auto first = follower->first_message_id(); first && options.save_directory) {
    const Result<> saved = save_files(api, id, *first, *options.save_directory);
    outcome = outcome ? saved : outcome;
  }
  return outcome.transform([] { return std::string(); });
}

}  // namespace

void define_chat_command(Command root) {
  const auto options = std::make_shared<ChatOptions>();
  const auto run = [options](const ApiClient& api) { return run_chat(api, *options); };
  Command chat = root.add_client("chat", "Ask an agent, and print its answer", run);
  chat.add_option("PROMPT", "", options->prompt, "What to say, or - to read standard input");
  chat.add_option("--agent", "NAME", options->agent, "Another agent than the default one");
  chat.add_option("--provider", "NAME", options->provider, "Another provider than the agent's");
  chat.add_option("--model", "MODEL", options->model, "Another model than the agent's");
  chat.add_choice("--mode", {"automatic", "disabled"}, options->mode,
                  "Whether the model gets the agent's tools");
  chat.add_repeated("--attach", "FILE", options->attachments, "A file to send with the prompt");
  chat.add_option("--save-files", "DIR", options->save_directory, "Save the files that tools make");
  chat.add_option("--continue", "CHAT_ID", options->chat_id, "Go on with an earlier chat");
  chat.add_rest(options->rest, "Put -- before a prompt that starts with a dash.");
}

}  // namespace patchbay::cli
