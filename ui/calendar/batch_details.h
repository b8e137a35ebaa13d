#pragma once

#include "history/records.h"
#include "ui/bridge/worker.h"
#include "ui/calendar/picks.h"
#include "ui/theme/widgets.h"

namespace daybook {

class BatchTools;

/// The side pane: the chosen batch, the selection or else the model as a whole, and what can be done about
/// it.
class BatchDetails : public QWidget {
    Q_OBJECT
public:
    BatchDetails(BatchTools& tools, bool wholeProject);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Fact {
        QString name;
        QString value;
        bool operator==(const Fact&) const = default;
    };

    /// A link to a stretch of gaps.
    struct Stop {
        std::string node;
        BatchRange batches;
        QString text;
        QString state;
        bool operator==(const Stop&) const = default;
    };

    /// All that the pane says, so that it is laid out again only when that changes.
    struct Content {
        QString title;
        QString chip;
        theme::Tone tone = theme::Tone::Neutral;
        QString caption;
        QString sentence;
        std::vector<Fact> facts;
        std::vector<Stop> stops;
        bool operator==(const Content&) const = default;
    };

    /// The batch whose attempts are listed.
    struct Subject {
        std::string node;
        Batch batch = 0;
        RunId revision = 0;
        bool operator==(const Subject&) const = default;
    };

    QWidget* makeBody();
    void refresh();
    static Content ofBatch(const ShownCalendar& calendar, Batch batch);
    Content ofSelection() const;
    Content ofCalendars() const;
    std::vector<Stop> latestStops() const;
    void present(const Content& content);
    void presentTable(const Content& content);
    void presentButtons();
    void loadAttempts(const ShownCalendar* calendar, Batch batch);
    void presentAttempts(const std::vector<AttemptRecord>& attempts);

    BatchTools& m_tools;
    bool m_wholeProject;
    Content m_content;
    std::optional<Subject> m_subject;
    RunId m_revision = 0;
    QLabel* m_title;
    Chip* m_chip;
    QLabel* m_caption;
    QLabel* m_sentence;
    QGridLayout* m_facts;
    QVBoxLayout* m_attempts;
    QPushButton* m_primary;
    QPushButton* m_plan;
    Worker m_worker;
};

} // namespace daybook
