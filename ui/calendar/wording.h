#pragma once

#include "batch/batch_set.h"
#include "coverage/state.h"
#include "plan/outcome.h"
#include "ui/theme/theme.h"

#include <QCoreApplication>

namespace daybook {

/// Batches, counts and times as the window says them. Dates on screen are inclusive.
class Wording {
    Q_DECLARE_TR_FUNCTIONS(Wording)
public:
    static QString number(std::int64_t count);
    /// `12.5k`
    static QString shortNumber(std::int64_t count);
    static QString rows(std::int64_t count);
    static QString models(std::int64_t count);
    static QString gaps(std::int64_t count);
    /// `3 days`, or with no grain `3 batches`.
    static QString batches(std::int64_t count, std::optional<Grain> grain);
    static QString grain(Grain grain);

    /// The time on the zone's clocks, in a QLocale format.
    static QString time(Instant time, const TimeZone& zone, const QString& format);
    /// `Sunday 6 October 2024`
    static QString title(const Timeline& timeline, Batch batch);
    /// `6 Oct`
    static QString label(const Timeline& timeline, Batch batch);
    /// `6 Oct 2024 to 9 Oct 2024`
    static QString span(const Timeline& timeline, BatchRange range);

    /// `23 hours, as the clocks change`, or nothing where they do not.
    static QString clockChange(const TimeZone& zone, const Window& window);

    static QString duration(Duration duration);
    /// `5 min ago`
    static QString age(Instant time);
    /// On this computer's clock.
    static QString moment(Instant time);

    /// The engine's message, with a capital and its secrets masked.
    static QString sentence(const std::string& message);
    static QString state(State state);
    static QString outcome(Outcome outcome);
};

theme::Tone stateTone(State state);
theme::Tone outcomeTone(Outcome outcome);
QString outcomeIcon(Outcome outcome);

} // namespace daybook
