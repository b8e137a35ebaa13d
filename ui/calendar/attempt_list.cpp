#include "ui/calendar/attempt_list.h"

#include "history/history.h"
#include "ui/backfill/batch_tools.h"
#include "ui/backfill/remedies.h"
#include "ui/calendar/wording.h"
#include "ui/theme/controls.h"
#include "ui/theme/remedy.h"

namespace daybook {
namespace {

constexpr int mostAttempts = 8;
constexpr int longestMessage = 1500;

} // namespace

AttemptList::AttemptList(BatchTools& tools) : m_tools(tools), m_lines(flushColumn(this)) {
    m_lines->setSpacing(2);
    connect(&tools.history, &HistoryWatch::changed, this, &AttemptList::load);
}

void AttemptList::showBatch(const ShownCalendar* calendar, Batch batch) {
    const std::string node = calendar ? calendar->node : "";
    if (node == m_node && batch == m_batch)
        return;
    m_node = node;
    m_batch = batch;
    clearLayout(m_lines);
    load();
}

void AttemptList::load() {
    const ShownCalendar* calendar = m_tools.calendars.find(m_node);
    if (!calendar || !calendar->range.contains(m_batch) || !m_tools.bridge.workspace())
        return m_worker.cancel();
    m_worker.start(
        [path = m_tools.bridge.workspace()->historyPath(), node = m_node, timeline = calendar->timeline,
         batch = m_batch](std::stop_token) {
            return History::open(path).and_then([&](const History& history) {
                return history.attempts(node, timeline, batch, mostAttempts);
            });
        },
        [this,
         last = calendar->cell(m_batch).lastAttempt](const Result<std::vector<AttemptRecord>>& attempts) {
            present(attempts.value_or(std::vector<AttemptRecord>()));
            if (m_lines->count() == 0 && last) // its log was pruned
                m_lines->addWidget(
                    makeLabel(tr("Last attempt: %1").arg(Wording::outcome(*last)), theme::Font::Caption));
        });
}

void AttemptList::present(const std::vector<AttemptRecord>& attempts) {
    clearLayout(m_lines);
    for (const AttemptRecord& attempt : attempts) {
        const QString what =
            attempt.outcome == Outcome::Succeeded
                ? (attempt.aside ? tr("Built %1 aside") : tr("Wrote %1")).arg(Wording::rows(attempt.inserted))
                : Wording::outcome(attempt.outcome);
        QPushButton* link = makeLink(tr("%1, %2").arg(what, Wording::age(attempt.at)), [this, attempt] {
            m_tools.showLog({attempt.run, m_node, attempt.batch});
        });
        link->setIcon(theme::icon(outcomeIcon(attempt.outcome), outcomeTone(attempt.outcome)));
        link->setIconSize({16, 14});
        link->setToolTip(tr("Open the log of run %1").arg(attempt.run));
        m_lines->addWidget(link);
        if (&attempt == &attempts.front() && !attempt.message.empty())
            addMessage(attempt.message);
    }
}

void AttemptList::addMessage(const std::string& message) {
    auto* block = new QWidget;
    QVBoxLayout* column = flushColumn(block);
    column->setContentsMargins(20, 0, 0, 4);
    column->addWidget(makeWrapped(Wording::sentence(message).left(longestMessage), theme::Font::Caption));
    for (const Remedy& remedy : remediesFor(m_tools, m_node, message))
        column->addWidget(makeLink(remedy.text, remedy.act));
    m_lines->addWidget(block);
}

} // namespace daybook
