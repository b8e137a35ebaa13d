#include "workspace/runs_batches.h"

#include "base/containers.h"
#include "base/text.h"
#include "workspace/status.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

Result<Instant> rangeEnd(std::string_view flag, const std::string& text, const TimeZone& zone) {
    const auto time = parseTime(text);
    if (!time)
        return fail(fmt::format("{} '{}' is not a date or a time", flag, text),
                    "Write it like 2024-10-06 or '2024-10-06 13:00:00'.");
    return zone.instant(*time);
}

/// Adds the batches that cover the windows, and says so where they cover more.
void addCovering(Task& task, const std::vector<Window>& windows) {
    const Timeline& timeline = task.config().batching->timeline;
    BatchSet widened;
    for (const Window& window : windows) {
        const BatchRange range = timeline.covering(window);
        task.batches->add(range);
        if (timeline.window(range) != window)
            widened.add(range);
    }
    if (!widened.empty())
        task.notes.push_back({fmt::format("Widened to whole {}s: {}.", grainName(timeline.grain),
                                          batchListText(widened, timeline))});
}

std::vector<Window> windowsOf(const BatchSet& batches, const Timeline& timeline) {
    std::vector<Window> windows;
    for (const BatchRange& range : batches.ranges())
        windows.push_back(timeline.window(range));
    return windows;
}

Result<> checkSize(const Task& task) {
    if (!task.batches || task.batches->size() <= maxBatches)
        return {};
    return task.refuse(fmt::format("{} would run {}; the limit is {}", task.node().name,
                                   counted(task.batches->size(), "batch", "batches"),
                                   counted(maxBatches, "batch", "batches")),
                       "Give a later begin, a shorter range or a larger batch_size.");
}

Result<BatchRange> scheduledRange(const Task& task, Connection& connection, std::stop_token stop) {
    const Batching& batching = *task.config().batching;
    TRY_ASSIGN(const auto kind, task.catalog().kind(connection, task.node().relation, std::move(stop)));
    BatchRange range = batching.timeline.recent(task.context->now, batching.lookback);
    if (batching.begin && (task.fullRefresh || !isTable(kind)))
        range.first = batching.timeline.batchAt(*batching.begin);
    return range;
}

/// The list as windows. It may name finer batches than the model's, unless it is meant for this model.
Result<std::vector<Window>> listedWindows(const Task& task, const std::string& list, bool strict) {
    Timeline timeline = task.config().batching->timeline;
    Result<BatchSet> batches = parseBatchList(list, timeline);
    for (const Grain finer : {Grain::Month, Grain::Day, Grain::Hour})
        if (!batches && !strict) {
            timeline.grain = finer;
            batches = parseBatchList(list, timeline);
        }
    if (!batches)
        return fail(fmt::format("--batches, for {}: {}", task.node().name, batches.error().message),
                    batches.error().hint);
    return windowsOf(*batches, timeline);
}

Result<> addByState(const Workspace& workspace, const RunRequest& request, std::vector<Task>& tasks,
                    std::vector<Diagnostic>& warnings, std::stop_token stop) {
    const StateFilter& wanted = request.states;
    if (!wanted.missing && !wanted.stale && !wanted.outdated)
        return {};
    StatusRequest asked{.models = std::vector<NodeIndex>(), .scan = request.scan, .remember = false};
    std::ranges::transform(tasks, std::back_inserter(*asked.models), &Task::index);
    TRY_ASSIGN(const Status status, countStatus(workspace, asked, std::move(stop)));
    append(warnings, status.warnings);
    for (const Calendar& calendar : status.calendars) {
        const auto task =
            std::ranges::find(tasks, calendar.node, [](const Task& each) { return each.node().id; });
        if (task == tasks.end() || !task->batches)
            continue;
        if (calendar.error)
            return fail(*calendar.error);
        if (calendar.needsScan)
            return task->refuse("the state of its batches takes a scan, which costs money",
                                "Pass --scan to agree.");
        task->batches->add(calendar.where([&](const Cell& cell) {
            return (wanted.missing && cell.state() == State::Missing) ||
                   (wanted.stale && cell.state() == State::Stale) || (wanted.outdated && cell.otherSql);
        }));
    }
    return {};
}

/// Windows in order, joined where they touch.
std::vector<Window> joined(std::vector<Window> windows) {
    std::ranges::sort(windows);
    std::vector<Window> result;
    for (const Window& window : windows) {
        if (!result.empty() && window.start <= result.back().end)
            result.back().end = std::max(result.back().end, window.end);
        else
            result.push_back(window);
    }
    return result;
}

/// What a model takes from the flags, and from the windows that are being replaced upstream of it.
Result<> addAskedAndInherited(Task& task, const RunRequest& request, bool named,
                              std::vector<Window> inherited) {
    const Batching& batching = *task.config().batching;
    const bool asked = named || inherited.empty();
    if (batching.begin) {
        const Instant begin = batching.timeline.window(batching.timeline.batchAt(*batching.begin)).start;
        std::erase_if(inherited, [&](const Window& window) { return window.end <= begin; });
        for (Window& window : inherited)
            window.start = std::max(window.start, begin);
    }
    if (asked && !request.batchList.empty()) {
        const bool strict = named && inherited.empty() && !request.selection.select.empty();
        TRY_ASSIGN(const auto listed, listedWindows(task, request.batchList, strict));
        append(inherited, listed);
    }
    if (asked && !request.eventTimeStart.empty()) {
        TRY_ASSIGN(inherited.emplace_back(), rangeIn(request, batching.timeline.zone));
    }
    if (const auto chosen = request.batches.find(task.node().id); chosen != request.batches.end())
        task.batches->add(chosen->second);
    addCovering(task, joined(std::move(inherited)));
    return checkSize(task);
}

} // namespace

Result<Window> rangeIn(const RunRequest& request, const TimeZone& zone) {
    TRY_ASSIGN(const Instant start, rangeEnd("--event-time-start", request.eventTimeStart, zone));
    TRY_ASSIGN(const Instant end, rangeEnd("--event-time-end", request.eventTimeEnd, zone));
    if (start >= end)
        return fail(fmt::format("--event-time-start {} is not before --event-time-end {}",
                                request.eventTimeStart, request.eventTimeEnd),
                    "The end is exclusive: for one day, give the next day as the end.");
    return Window{start, end};
}

Result<> checkRange(const RunRequest& request) {
    if (request.eventTimeStart.empty() != request.eventTimeEnd.empty())
        return fail("--event-time-start and --event-time-end come together", "Give both, or neither.");
    if (!request.eventTimeStart.empty())
        TRY(rangeIn(request, {}));
    return {};
}

Result<> chooseScheduledBatches(const RunRequest& request, Connection& connection, std::vector<Task>& tasks,
                                std::stop_token stop) {
    for (Task& task : tasks) {
        if (!task.node().isMicrobatch() || !task.config().batching)
            continue;
        task.batches.emplace();
        if (request.eventTimeStart.empty()) {
            TRY_ASSIGN(const BatchRange range, scheduledRange(task, connection, stop));
            task.batches->add(range);
        } else {
            TRY_ASSIGN(const Window range, rangeIn(request, task.config().batching->timeline.zone));
            addCovering(task, {range});
        }
        TRY(checkSize(task));
    }
    return {};
}

Result<> chooseBackfillBatches(const Workspace& workspace, const RunRequest& request,
                               const Selected& selected, std::vector<Task>& tasks,
                               std::vector<Diagnostic>& warnings, std::stop_token stop) {
    const Manifest& manifest = *workspace.manifest;
    std::map<NodeIndex, Task*> batched;
    for (Task& task : tasks)
        if (task.config().batching) {
            task.batches = task.batches.value_or(BatchSet());
            batched[*manifest.find(task.node().id)] = &task;
        }
    TRY(addByState(workspace, request, tasks, warnings, std::move(stop)));

    std::vector<std::vector<Window>> replaced(manifest.nodes.size());
    for (NodeIndex index = 0; index < manifest.nodes.size(); ++index) {
        for (const NodeIndex parent : manifest.parents[index])
            append(replaced[index], replaced[parent]);
        replaced[index] = joined(std::move(replaced[index]));
        if (const auto found = batched.find(index); found != batched.end()) {
            Task& task = *found->second;
            TRY(addAskedAndInherited(task, request, std::ranges::count(selected.named, index) > 0,
                                     replaced[index]));
            replaced[index] = windowsOf(*task.batches, task.config().batching->timeline);
        }
    }

    // Views and tables come along only where a selector asked for them, and something is being filled.
    const bool filling =
        std::ranges::any_of(tasks, [](const Task& task) { return task.batches && !task.batches->empty(); });
    std::erase_if(tasks, [&](const Task& task) {
        if (task.node().error && !request.selection.select.empty())
            return false;
        return task.batches ? task.batches->empty() : !filling || request.selection.select.empty();
    });
    return {};
}

} // namespace daybook
