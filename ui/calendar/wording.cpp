#include "ui/calendar/wording.h"

#include "ui/bridge/strings.h"

#include "base/secrets.h"
#include <QDateTime>
#include <QLocale>
#include <QTimeZone>

namespace daybook {
namespace {

using namespace std::chrono_literals;

/// The plain C locale has no thousands separator.
QLocale shownLocale() {
    return QLocale() == QLocale::c() ? QLocale(QLocale::English) : QLocale();
}

QString oneOrMany(std::int64_t count, const QString& one, const QString& many) {
    return count == 1 ? one : many.arg(Wording::number(count));
}

QString batchText(const Timeline& timeline, Batch batch, const std::array<const char*, 4>& formats) {
    QString text = Wording::time(timeline.window(batch).start, timeline.zone,
                                 formats[static_cast<std::size_t>(timeline.grain)]);
    constexpr std::size_t plainHourId = 13;
    if (const std::string id = timeline.id(batch); id.size() > plainHourId)
        text += ' ' + toQt(id.substr(plainHourId));
    return text;
}

} // namespace

QString Wording::number(std::int64_t count) {
    return shownLocale().toString(qint64{count});
}

QString Wording::shortNumber(std::int64_t count) {
    if (count < 10'000)
        return number(count);
    const auto value = static_cast<double>(count);
    if (count < 999'500)
        return tr("%1k").arg(value / 1e3, 0, 'g', 3);
    return count < 999'500'000 ? tr("%1M").arg(value / 1e6, 0, 'g', 3)
                               : tr("%1bn").arg(value / 1e9, 0, 'f', 1);
}

QString Wording::rows(std::int64_t count) {
    return oneOrMany(count, tr("1 row"), tr("%1 rows"));
}

QString Wording::models(std::int64_t count) {
    return oneOrMany(count, tr("1 model"), tr("%1 models"));
}

QString Wording::gaps(std::int64_t count) {
    return oneOrMany(count, tr("1 gap"), tr("%1 gaps"));
}

QString Wording::batches(std::int64_t count, std::optional<Grain> grain) {
    if (grain == Grain::Hour)
        return oneOrMany(count, tr("1 hour"), tr("%1 hours"));
    if (grain == Grain::Day)
        return oneOrMany(count, tr("1 day"), tr("%1 days"));
    if (grain == Grain::Month)
        return oneOrMany(count, tr("1 month"), tr("%1 months"));
    if (grain == Grain::Year)
        return oneOrMany(count, tr("1 year"), tr("%1 years"));
    return oneOrMany(count, tr("1 batch"), tr("%1 batches"));
}

QString Wording::grain(Grain grain) {
    return std::array{tr("hourly"), tr("daily"), tr("monthly"),
                      tr("yearly")}[static_cast<std::size_t>(grain)];
}

QString Wording::time(Instant time, const TimeZone& zone, const QString& format) {
    const auto wall = std::chrono::floor<std::chrono::seconds>(zone.wallTime(time).time_since_epoch());
    return shownLocale().toString(QDateTime::fromSecsSinceEpoch(wall.count(), QTimeZone::utc()), format);
}

QString Wording::title(const Timeline& timeline, Batch batch) {
    return batchText(timeline, batch, {"ddd d MMM yyyy, HH:mm", "dddd d MMMM yyyy", "MMMM yyyy", "yyyy"});
}

QString Wording::label(const Timeline& timeline, Batch batch) {
    return batchText(timeline, batch, {"d MMM HH:mm", "d MMM", "MMM yyyy", "yyyy"});
}

QString Wording::span(const Timeline& timeline, BatchRange range) {
    const auto end = [&](Batch batch) {
        return batchText(timeline, batch, {"d MMM yyyy HH:mm", "d MMM yyyy", "MMM yyyy", "yyyy"});
    };
    return range.size() == 1 ? end(range.first) : tr("%1 to %2").arg(end(range.first), end(range.last));
}

QString Wording::clockChange(const TimeZone& zone, const Window& window) {
    if (zone.offsetAt(window.start) == zone.offsetAt(window.end))
        return {};
    const Duration length = window.end - window.start;
    return tr("%1, as the clocks change")
        .arg(length % 1h == 0h ? batches(length / 1h, Grain::Hour) : duration(length));
}

QString Wording::duration(Duration duration) {
    if (duration < 1ms)
        return tr("<1 ms");
    if (duration < 1s)
        return tr("%1 ms").arg(duration / 1ms);
    if (duration < 10s)
        return tr("%1 s").arg(duration / 1.0s, 0, 'f', 1);
    if (duration < 1min)
        return tr("%1 s").arg(duration / 1s);
    if (duration < 1h)
        return tr("%1 min %2 s").arg(duration / 1min).arg(duration % 1min / 1s);
    return tr("%1 h %2 min").arg(duration / 1h).arg(duration % 1h / 1min);
}

QString Wording::age(Instant time) {
    const Duration age = systemNow() - time;
    if (age < 1min)
        return tr("just now");
    if (age < 1h)
        return tr("%1 min ago").arg(age / 1min);
    return age < 48h ? tr("%1 h ago").arg(age / 1h) : tr("%1 days ago").arg(age / 24h);
}

QString Wording::moment(Instant time) {
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch() / 1ms);
    const QDate today = QDate::currentDate();
    return shownLocale().toString(local, local.date() == today                 ? "HH:mm:ss"
                                         : local.date().year() == today.year() ? "d MMM HH:mm"
                                                                               : "d MMM yyyy");
}

QString Wording::sentence(const std::string& message) {
    const QString text = toQt(maskSecrets(message));
    const bool startsWithName = text.section(' ', 0, 0).contains('_');
    return startsWithName ? text : text.left(1).toUpper() + text.mid(1);
}

QString Wording::state(State state) {
    return std::array{tr("Filled"), tr("Missing"), tr("Stale"), tr("Outdated"), tr("Empty"), tr("Unknown")}
        [static_cast<std::size_t>(state)];
}

QString Wording::outcome(Outcome outcome) {
    switch (outcome) {
    case Outcome::Running: return tr("Running");
    case Outcome::Succeeded: return tr("Succeeded");
    case Outcome::Warned: return tr("Warned");
    case Outcome::Failed: return tr("Failed");
    case Outcome::Held: return tr("Held");
    case Outcome::Cancelled: return tr("Cancelled");
    case Outcome::Interrupted: return tr("Interrupted");
    case Outcome::Skipped: return tr("Skipped");
    case Outcome::Unknown: break;
    }
    return tr("Outcome unknown");
}

theme::Tone stateTone(State state) {
    if (state == State::Empty || state == State::Unknown)
        return theme::Tone::Neutral;
    return state == State::Filled ? theme::Tone::Accent : theme::Tone::Warning;
}

theme::Tone outcomeTone(Outcome outcome) {
    switch (outcome) {
    case Outcome::Running: return theme::Tone::Accent;
    case Outcome::Succeeded: return theme::Tone::Success;
    case Outcome::Warned:
    case Outcome::Held: return theme::Tone::Warning;
    case Outcome::Cancelled:
    case Outcome::Skipped: return theme::Tone::Neutral;
    default: return theme::Tone::Danger;
    }
}

QString outcomeIcon(Outcome outcome) {
    switch (outcome) {
    case Outcome::Running: return "clock";
    case Outcome::Succeeded: return "success";
    case Outcome::Held: return "held";
    case Outcome::Cancelled:
    case Outcome::Skipped: return "skipped";
    case Outcome::Failed: return "error";
    default: return "warning";
    }
}

} // namespace daybook
