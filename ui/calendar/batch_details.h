#pragma once

#include "ui/calendar/picks.h"
#include "ui/theme/chip.h"
#include "ui/theme/controls.h"

namespace daybook {

class AttemptList;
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

    QWidget* makeBody();
    void refresh();
    static Content ofBatch(const ShownCalendar& calendar, Batch batch);
    Content ofSelection() const;
    Content ofCalendars() const;
    std::vector<Stop> latestStops() const;
    void present(const Content& content);
    void presentTable(const Content& content);
    void presentButtons();

    BatchTools& m_tools;
    bool m_wholeProject;
    Content m_content;

    QLabel* m_title;
    Chip* m_chip;
    QLabel* m_caption;
    QLabel* m_sentence;
    QGridLayout* m_facts;
    AttemptList* m_attempts;
    QPushButton* m_primary;
    QPushButton* m_plan;
};

} // namespace daybook
