#include "chat/courier.hpp"

#include <algorithm>

#include "chat/job_signs.hpp"
#include "chat/room.hpp"
#include "core/text.hpp"
#include "files/parameter_forms.hpp"
#include "net/url.hpp"

namespace patchbay::chat {
namespace {

using broker::FileDelivery;
using storage::FileForm;
using storage::FileRecord;

std::optional<FileForm> form_in(const storage::FileForms& forms, const std::string& parameter) {
  const auto found = forms.find(parameter);
  return found == forms.end() ? std::nullopt : std::optional(found->second);
}

std::string as_rfc_3339(std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  std::string text(sizeof "2000-01-01T00:00:00Z", '\0');
  text.resize(std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&seconds, &parts)));
  return text;
}

void add_remark(CallReport& report, std::string_view remark) {
  report.output.blocks.push_back({.type = "text", .text = std::format("[{}]", remark)});
}

}  // namespace

Courier::Courier(TurnContext& context, std::int64_t message_id, std::string arguments)
    : context_(context),
      grants_(context.services.grants),
      message_id_(message_id),
      arguments_(std::move(arguments)),
      mask_(grants_.mask()) {}

Courier::~Courier() {
  if (grant_) {
    --grant_->calls;
    grants_.review();
  }
}

Task<Courier::Needs> Courier::survey(const broker::Target* target) {
  const OpenChat& chat = *context_.chat;
  if (!chat.has_files && grants_.empty()) {
    co_return Needs();
  }
  const std::vector<files::Argument> arguments = files::short_arguments(arguments_);
  const auto job = grants_.of_job(chat.id(), target->server->record().id, arguments);
  job_ = job;
  std::set<std::string> names;
  const auto look_up = [&, chat_id = chat.id(),
                        ids = job ? job->record.file_ids : std::set<std::int64_t>()] {
    storage::FileStore& store = context_.services.archive.files;
    for (const files::Argument& argument : arguments) {
      if (auto file = argument.is_string() ? store.find(chat_id, argument.value) : std::nullopt) {
        mentions_.push_back({.argument = argument, .file = std::move(*file)});
      }
    }
    for (const std::int64_t id : ids) {
      if (const auto file = store.find(chat_id, id)) {
        names.insert(file->name);
      }
    }
  };
  if (chat.has_files) {
    co_await context_.services.archive.run(look_up);
  }
  if (target->delivery == FileDelivery::arguments && !mentions_.empty()) {
    choose_forms(*target);
  }
  for (const Mention& mention : mentions_) {
    names.insert(mention.file.name);
  }
  co_return Needs{.names{names.begin(), names.end()}, .stages = uses(FileForm::path)};
}

void Courier::choose_forms(const broker::Target& target) {
  const storage::ServerRecord& server = target.server->record();
  const auto chosen = server.file_parameters.find(target.tool->name);
  const storage::FileForms evident = files::parameter_forms(target.tool->input_schema());
  for (auto& [argument, file, form] : mentions_) {
    const auto set = chosen == server.file_parameters.end()
                         ? std::nullopt
                         : form_in(chosen->second, argument.parameter);
    form = set.value_or(form_in(evident, argument.parameter).value_or(FileForm::name));
    const bool is_unreachable = form == FileForm::path && !server.connection.url.empty();
    if (is_unreachable || (form == FileForm::name && !set)) {
      form = FileForm::name;
      doubt_ = std::format(
          "The tool was given only the name of {}, since {}. The administrator can set what the "
          "parameter \"{}\" takes, on the server's page",
          file.name,
          is_unreachable ? "a remote server cannot open a path on this machine"
                         : "its schema does not say in what form it takes a file",
          printable(argument.parameter));
    }
  }
  std::erase_if(mentions_, [](const Mention& mention) { return mention.form == FileForm::name; });
}

bool Courier::uses(FileForm form) const {
  return std::ranges::contains(mentions_, form, &Mention::form);
}

void Courier::join(std::shared_ptr<Grant> grant) {
  grant_ = std::move(grant);
  ++grant_->calls;
  grant_->record.message_id = message_id_;
  grant_->written_files = 0;
}

void Courier::recover() {
  if (auto grant = grants_.of_message(message_id_)) {
    join(std::move(grant));
  }
}

void Courier::open_grant(const broker::Target& target) {
  const bool is_aware = target.delivery != FileDelivery::arguments;
  if (auto job = job_.lock(); job && grants_.of_message(job->record.message_id) == job) {
    join(std::move(job));
  } else if (is_aware || uses(FileForm::link) || uses(FileForm::path)) {
    join(grants_.add({.server_id = target.server->record().id, .may_write = is_aware},
                     context_.chat));
  } else {
    return;
  }
  grant_->session.emplace(target.upstream);
  for (const Mention& mention : mentions_) {
    if (is_aware || mention.form == FileForm::link) {
      grant_->record.file_ids.insert(mention.file.id);
    }
  }
}

Result<FileAddress> Courier::locate(const broker::Target& target) {
  FileAddress address =
      grants_.locate(*grant_, target.upstream->client()->transport().local_address());
  if (address.is_out_of_reach && !mentions_.empty()) {
    return fail(
        Fault::conflict,
        "The server cannot fetch {}, since Patchbay listens on loopback only. Start it with "
        "--listen on an address that the server can reach, or set the address under Settings.",
        mentions_.front().file.name);
  }
  mask_.hide_address(address.url);
  return address;
}

std::string Courier::describe_grant(const FileAddress& address, const broker::Target& target) {
  const auto end = std::chrono::system_clock::now() + limits::grant_linger_time +
                   context_.services.registry.timeout_for(*target.server);
  boost::json::object grant{
      {"url", address.url}, {"token", Grants::add_key(*grant_)}, {"expires_at", as_rfc_3339(end)}};
  if (!address.ca_pem.empty()) {
    grant["ca_pem"] = address.ca_pem;
  }
  return boost::json::serialize(grant);
}

Task<Result<Courier::Handover>> Courier::hand_over(const broker::Target* target,
                                                   std::stop_token stop) {
  if (handover_) {
    co_return *handover_;
  }
  open_grant(*target);
  if (grant_ && grant_->folder) {
    mask_.hide_folder((target->upstream->staging().for_child / grant_->folder->name()).string());
  }
  const bool is_aware = target->delivery != FileDelivery::arguments;
  const auto address = is_aware || uses(FileForm::link) ? locate(*target) : FileAddress();
  if (!address) {
    co_return fail(address);
  }
  if (is_aware) {
    co_return handover_.emplace(nullptr, describe_grant(*address, *target));
  }
  if (auto swapped =
          mentions_.empty() ? Result<>() : co_await swap_names(target, address->url, stop);
      !swapped) {
    co_return fail(swapped);
  }
  co_return handover_.emplace(swapped_ ? &*swapped_ : nullptr);
}

Task<Result<>> Courier::swap_names(const broker::Target* target, std::string url,
                                   std::stop_token stop) {
  std::int64_t bytes = std::ssize(arguments_);
  for (const auto& [argument, file, form] : mentions_) {
    bytes += form == FileForm::base64 ? (file.size_bytes + 2) / 3 * 4 : 0;
    if (std::cmp_greater(bytes, limits::arguments_bytes)) {
      co_return fail(Fault::too_large,
                     "The tool takes {} as base64, which passes the limit of {} on arguments.",
                     file.name, describe_bytes(limits::arguments_bytes));
    }
  }
  Lease lease(context_.services.spools.budget, MemoryBudget::Need::ordinary);
  if (const Result<> room = co_await await_room_to_read(&lease, stop); !room) {
    co_return fail(room);
  }
  const std::string key = uses(FileForm::link) ? Grants::add_key(*grant_) : "";
  Spool& spool = swapped_.emplace(context_.services.spools);
  std::string_view rest = arguments_;
  for (const auto& [argument, file, form] : mentions_) {
    Result<std::string> stand_in;
    if (form == FileForm::link) {
      stand_in = std::format("{}{}?token={}", url, net::encode_segment(file.name), key);
    } else if (form == FileForm::path) {
      stand_in = co_await stage(target, file, stop);
    }
    if (!stand_in) {
      co_return fail(stand_in);
    }
    // Up to the string's closing quote, which stays in the rest.
    std::string text = std::string(rest.data(), argument.json.data()) + json_quote(*stand_in);
    text.pop_back();
    rest = {&argument.json.back(), rest.data() + rest.size()};
    Result<> written = co_await spool.write(text);
    if (written && form == FileForm::base64) {
      files::FileReader reader(context_.services.files, file);
      written = co_await reader.write_base64(&spool);
    }
    if (!written) {
      co_return written;
    }
  }
  co_return co_await spool.write(rest);
}

Task<Result<std::string>> Courier::stage(const broker::Target* target, FileRecord file,
                                         std::stop_token stop) {
  const net::Place staging = target->upstream->staging();
  if (!grant_->folder) {
    grant_->folder.emplace(context_.services.files, context_.services.spools.disk, staging.on_host);
  }
  const std::filesystem::path folder = staging.for_child / grant_->folder->name();
  mask_.hide_folder(folder.string());
  const Result<> added = co_await grant_->folder->add(file, stop);
  co_return added.transform([&] { return (folder / file.name).string(); });
}

Task<> Courier::prolong() {
  if (grant_) {
    co_await grants_.prolong(grant_.get());
  }
}

Task<> Courier::conclude(CallReport* report, bool has_timed_out) {
  if (!doubt_.empty() && report->state == MessageState::error) {
    add_remark(*report, doubt_);
  }
  if (!grant_) {
    co_return;
  }
  const JobSign sign = read_job_sign(report->output);
  std::string& job = grant_->record.job;
  job = job.empty() && report->state == MessageState::done ? sign.id : job;
  if (report->state == MessageState::stopped && !context_.turn->is_suspended) {
    co_await grants_.revoke({context_.chat->id(), message_id_, message_id_});
  } else if (has_timed_out || (!job.empty() && !sign.is_over) || grant_->calls > 1) {
    report->awaits_files = grant_->record.may_write || grant_->folder;
    co_await grants_.prolong(grant_.get());
  } else if (const Result<> settled = co_await grants_.settle(grant_); !settled) {
    add_remark(*report, settled.error().message);
  }
}

}  // namespace patchbay::chat
