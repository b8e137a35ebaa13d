#pragma once

#include "ui/calendar/shown_calendar.h"

#include <QObject>

namespace daybook {

/// Batches by node id. No set is empty.
using Picked = std::map<std::string, BatchSet>;

/// Where a gesture is: some batches of one calendar.
struct Spot {
    const ShownCalendar* calendar = nullptr;
    BatchRange batches;
};

/// The selected batches, which the calendar and the overview share. A selection extends by time, and across
/// the models between its two ends.
class Picks : public QObject {
    Q_OBJECT
public:
    explicit Picks(const std::vector<ShownCalendar>& calendars) : m_calendars(calendars) {}

    const Picked& picked() const { return m_picked; }
    const BatchSet& of(const std::string& node) const;
    std::int64_t size() const;

    /// Whatever lies outside the calendars is dropped.
    void set(const Picked& picked);
    void select(const Spot& spot);
    /// Takes the spot out if its first batch is in, and else adds it. Extending then does the same.
    void toggle(const Spot& spot);
    /// From the spot that was last selected or toggled, in the place of the last extension.
    void extendTo(const Spot& spot);
    bool anchored() const { return m_anchor.has_value(); }
    /// For when the calendars have changed. A model that is cut up anew loses its selection.
    void dropWhatIsGone();

signals:
    void changed();

private:
    struct Anchor {
        std::string node;
        Window window;
        bool removes = false;
        Picked before;
    };

    void anchorAt(const Spot& spot, bool removes, Picked before);
    void publish(const Picked& picked);

    const std::vector<ShownCalendar>& m_calendars;
    Picked m_picked;
    std::map<std::string, Timeline> m_timelines; ///< Of the picked models.
    std::optional<Anchor> m_anchor;
};

} // namespace daybook
