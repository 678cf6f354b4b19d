#include "lsp/Server.h"

#include "frontend/Files.h"
#include "lsp/Features.h"
#include "lsp/Worker.h"
#include "report/Uri.h"

#include "llvm/ADT/STLExtras.h"

#include <chrono>
#include <csignal>
#include <list>
#include <poll.h>
#include <unistd.h>

namespace pwadvise::lsp {
namespace {

using namespace std::chrono_literals;

constexpr size_t MostWorkers = 3;
/// How long the end of a session waits for work that is still going on.
constexpr auto Grace = 5s;

enum ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

class Server {
public:
  Server(const Analyser &analyse, std::string version)
      : analyse(analyse), version(std::move(version)) {}

  int run() {
    while (!hasExited) step(/*listens=*/true, /*milliseconds=*/-1);
    return state == State::ShutDown ? 0 : 1;
  }

private:
  enum class State { New, Running, ShutDown };

  struct Task {
    Json id; ///< Null if it is for diagnostics.
    std::string uri;
    Work work;
    std::function<void(llvm::Expected<Json>)> finish;
    std::unique_ptr<Worker> worker;
  };

  /// Starts what there is room for, and deals with whatever comes first.
  void step(bool listens, int milliseconds) {
    std::vector<pollfd> waits = {{listens ? STDIN_FILENO : -1, POLLIN, 0}};
    std::vector<std::list<Task>::iterator> running;
    for (auto task = tasks.begin(); task != tasks.end(); ++task) {
      if (!task->worker && running.size() >= MostWorkers) continue;
      if (!task->worker) task->worker = std::make_unique<Worker>(task->work);
      if (task->worker->descriptor() < 0) milliseconds = 0;
      waits.push_back({task->worker->descriptor(), POLLIN, 0});
      running.push_back(task);
    }
    if (poll(waits.data(), waits.size(), milliseconds) < 0) return;
    // An edit that is waiting would make an answer stale.
    if (waits.front().revents != 0) return listen();
    for (auto [task, wait] : llvm::zip(running, llvm::drop_begin(waits))) {
      if (wait.revents == 0 && wait.fd >= 0) continue;
      std::optional<llvm::Expected<Json>> answer = task->worker->collect();
      if (!answer) continue;
      task->finish(std::move(*answer));
      tasks.erase(task);
    }
  }

  void finishWork() {
    const auto limit = std::chrono::steady_clock::now() + Grace;
    while (!tasks.empty() && std::chrono::steady_clock::now() < limit) step(/*listens=*/false, 100);
    drop([](const Task &) { return true; }, RequestCancelled, "the server is shutting down");
  }

  void listen() {
    std::string bytes;
    if (!readSome(STDIN_FILENO, bytes)) finishWork(), hasExited = true;
    reader.add(bytes);
    while (!hasExited) {
      std::optional<llvm::Expected<Json>> message = reader.next();
      if (!message) return;
      if (*message)
        receive(**message);
      else
        refuse(nullptr, ParseError, toString(message->takeError()));
    }
  }

  void post(Json message) { hasExited |= !send(std::move(message)); }
  void reply(const Json &id, Json result) { post({{"id", id}, {"result", std::move(result)}}); }
  void refuse(const Json &id, ErrorCode code, const std::string &message) {
    post({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
  }
  void notify(const char *method, Json params) {
    post({{"method", method}, {"params", std::move(params)}});
  }

  void receive(const Json &message) {
    const Json id = message.contains("id") ? message["id"] : Json();
    if (message.contains("result") || message.contains("error")) return;
    if (!message.contains("method") || !message["method"].is_string())
      return refuse(id, InvalidRequest, "the message has no method");
    const std::string method = message["method"];
    const Json params = message.contains("params") ? message["params"] : Json::object();
    hasExited |= method == "exit";
    try {
      if (id.is_null() && state == State::Running) onNotification(method, params);
      if (!id.is_null()) onRequest(id, method, params);
    } catch (const Json::exception &error) {
      if (!id.is_null()) return refuse(id, InvalidParams, error.what());
      notify("window/logMessage", {{"type", 1}, {"message", method + ": " + error.what()}});
    }
  }

  void onRequest(const Json &id, const std::string &method, const Json &params) {
    if (state == State::New && method == "initialize") return initialize(id, params);
    if (state == State::New) return refuse(id, ServerNotInitialized, "'initialize' comes first");
    if (state == State::ShutDown || method == "initialize")
      return refuse(id, InvalidRequest, "it is too late for " + quote(method));
    if (method == "shutdown") {
      finishWork();
      state = State::ShutDown;
      return reply(id, nullptr);
    }
    if (method == "workspace/executeCommand") return executeCommand(id, params);
    if (method != "textDocument/hover" && method != "textDocument/codeAction")
      return refuse(id, MethodNotFound, "there is no method " + quote(method));

    const Document *document = find(params.at("textDocument").at("uri"));
    if (!document) return reply(id, nullptr);
    const Lines lines(document->text);
    if (method == "textDocument/hover")
      return answer(id, *document,
                    [at = lines.offsetOf(params.at("position"))](const Subject &subject) {
                      return hoverAt(subject, at);
                    });
    const size_t begin = lines.offsetOf(params.at("range").at("start")),
                 end = lines.offsetOf(params.at("range").at("end"));
    const Json only = params.value("/context/only"_json_pointer, Json());
    const auto kinds =
        only.is_null() ? std::vector<std::string>() : only.get<std::vector<std::string>>();
    answer(id, *document,
           [=](const Subject &subject) { return codeActionsAt(subject, begin, end, kinds); });
  }

  void initialize(const Json &id, const Json &params) {
    const Json::json_pointer versioned("/capabilities/workspace/workspaceEdit/documentChanges");
    workspace.takesVersionedEdits = params.contains(versioned) && params[versioned] == true;
    const Json::json_pointer operations("/capabilities/workspace/workspaceEdit/resourceOperations");
    workspace.createsFiles =
        params.contains(operations) && llvm::count(params[operations], Json("create")) > 0;
    state = State::Running;
    // With the whole text each time, one message that is lost does no lasting harm.
    constexpr int FullText = 1;
    reply(id, {{"serverInfo", {{"name", "pwadvise"}, {"version", version}}},
               {"capabilities",
                {{"positionEncoding", "utf-16"},
                 {"textDocumentSync", {{"openClose", true}, {"change", FullText}, {"save", true}}},
                 {"hoverProvider", true},
                 {"codeActionProvider",
                  {{"codeActionKinds", {"quickfix", "refactor.rewrite", "source.pwadvise"}}}},
                 {"executeCommandProvider", {{"commands", Json::array({RewriteFileCommand})}}}}}});
  }

  void executeCommand(const Json &id, const Json &params) {
    if (params.at("command") != RewriteFileCommand)
      return refuse(id, InvalidParams, "there is no command " + textOf(params.at("command")));
    const Json &arguments = params.at("arguments");
    const Document *document = find(arguments.at(0));
    const Target *target =
        llvm::find_if(Targets, [&](Target each) { return arguments.at(1) == nameOf(each); });
    if (!document || target == std::end(Targets))
      return refuse(id, InvalidParams, "it takes the URI of an open file, and a model of --emit");
    if (!workspace.takes(*target))
      return refuse(id, InvalidParams, "this editor cannot create the file that CUDA needs");
    answer(
        id, *document, [=](const Subject &subject) { return rewriteOf(subject, *target); },
        [this](const Json &edit) {
          if (edit.is_null())
            notify("window/showMessage",
                   {{"type", 3}, {"message", "pwadvise found no loop that is worth rewriting"}});
          else
            post({{"id", ++requests},
                  {"method", "workspace/applyEdit"},
                  {"params", {{"label", "pwadvise"}, {"edit", edit}}}});
          return Json();
        });
  }

  void onNotification(const std::string &method, const Json &params) {
    if (method == "$/cancelRequest")
      return drop(
          [&](const Task &task) { return !task.id.is_null() && task.id == params.at("id"); },
          RequestCancelled, "the request was cancelled");
    if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles" ||
        method == "workspace/didChangeConfiguration")
      return diagnoseAll();
    if (method == "textDocument/didOpen") return open(params.at("textDocument"));
    if (method != "textDocument/didChange" && method != "textDocument/didClose") return;
    Document *document = find(params.at("textDocument").at("uri"));
    if (!document) return;
    if (method == "textDocument/didChange") return change(*document, params);
    const Document closed = *document;
    workspace.documents.erase(closed.uri);
    onChanged(closed);
    notify("textDocument/publishDiagnostics",
           {{"uri", closed.uri}, {"diagnostics", Json::array()}});
  }

  void open(const Json &item) {
    const std::string uri = item.at("uri");
    // A buffer that has never been saved is read as if it were in the current folder.
    const std::string path = report::pathOfUri(uri).value_or(
        report::uriOf(uri) + (item.value("languageId", "c") == "cpp" ? ".cpp" : ".c"));
    onChanged(workspace.documents[uri] = {uri, frontend::realPathOf(path), item.at("text"),
                                          item.value("version", int64_t(0))});
  }

  void change(Document &document, const Json &params) {
    std::string text = document.text;
    for (const Json &each : params.at("contentChanges")) {
      size_t begin = 0, end = text.size();
      if (each.contains("range") && !each["range"].is_null()) {
        const Lines lines(text);
        begin = lines.offsetOf(each["range"].at("start"));
        end = std::max(begin, lines.offsetOf(each["range"].at("end")));
      }
      text.replace(begin, end - begin, each.at("text").get<std::string>());
    }
    document.version = params.at("textDocument").value("version", document.version + 1);
    document.text = std::move(text);
    onChanged(document);
  }

  void onChanged(const Document &document) {
    const bool mayBeIncluded = !frontend::isSourceName(document.path);
    drop([&](const Task &task) { return task.uri == document.uri || mayBeIncluded; },
         ContentModified, "the text has changed");
    if (mayBeIncluded) diagnoseAll();
    if (find(document.uri)) diagnose(document);
  }

  void diagnoseAll() {
    for (const Document &document : llvm::make_second_range(workspace.documents))
      diagnose(document);
  }

  void diagnose(const Document &document) {
    tasks.remove_if(
        [&](const Task &task) { return task.id.is_null() && task.uri == document.uri; });
    auto publish = [this, &document](llvm::Expected<Json> found) {
      notify("textDocument/publishDiagnostics",
             {{"uri", document.uri},
              {"version", document.version},
              {"diagnostics",
               found ? *found : Json::array({diagnosticOf(toString(found.takeError()))})}});
    };
    tasks.push_front({nullptr, document.uri, workOn(document, diagnosticsOf), publish});
  }

  using Feature = std::function<llvm::Expected<Json>(const Subject &)>;

  Work workOn(const Document &document, Feature feature) const {
    return [this, &document, feature] { return feature({analyse, workspace, document}); };
  }

  void answer(const Json &id, const Document &document, Feature feature,
              std::function<Json(const Json &)> use = std::identity()) {
    auto finish = [this, id, use](llvm::Expected<Json> result) {
      if (result) return reply(id, use(*result));
      refuse(id, RequestFailed, toString(result.takeError()));
    };
    tasks.push_front({id, document.uri, workOn(document, feature), finish});
  }

  void drop(llvm::function_ref<bool(const Task &)> isStale, ErrorCode code, const char *reason) {
    tasks.remove_if([&](const Task &task) {
      if (isStale(task) && !task.id.is_null()) refuse(task.id, code, reason);
      return isStale(task);
    });
  }

  Document *find(const std::string &uri) {
    auto found = workspace.documents.find(uri);
    return found == workspace.documents.end() ? nullptr : &found->second;
  }

  const Analyser &analyse;
  const std::string version;
  Reader reader;
  Workspace workspace;
  std::list<Task> tasks; ///< The latest first. Each goes when its document changes.
  State state = State::New;
  bool hasExited = false;
  int requests = 0;
};

} // namespace

int serve(const Analyser &analyse, const std::string &version) {
  std::signal(SIGPIPE, SIG_IGN);
  return Server(analyse, version).run();
}

} // namespace pwadvise::lsp
