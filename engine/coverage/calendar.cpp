#include "coverage/calendar.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

std::string rowsText(std::optional<std::int64_t> rows) {
    return rows.value_or(0) == 0 ? "no rows" : counted(*rows, "row");
}

std::string whyNotCounted(const Calendar& calendar) {
    if (calendar.error)
        return fmt::format("It could not be counted: {}.", split(calendar.error->message, "\n").front());
    return calendar.needsScan ? "Counting it needs a scan, which costs money."
                              : "It has not been counted yet.";
}

std::string sentence(const Calendar& calendar, const Cell& cell) {
    const std::string rows = rowsText(cell.rows);
    const std::string inputs = rowsText(cell.inputRows);
    const std::string parent = cell.parent < calendar.parents.size() ? calendar.parents[cell.parent] : "";
    switch (cell.reason) {
    case Reason::HasRows:
        return cell.inputRows ? fmt::format("The table has {}, from {} in its inputs.", rows, inputs)
                              : fmt::format("The table has {}.", rows);
    case Reason::InputsExpired:
        return fmt::format("The table has {}. Its inputs no longer reach back this far, and have {}.", rows,
                           inputs);
    case Reason::NoRows: return fmt::format("The inputs have {}, but the table has none.", inputs);
    case Reason::ParentMissing:
        return fmt::format("The table has no rows, and this time is missing upstream too, in {}.", parent);
    case Reason::InputCountChanged:
        return fmt::format("The inputs had {} and now have {}, while the table still has {}.",
                           rowsText(cell.inputRowsBefore), inputs, rows);
    case Reason::InputRowsChanged:
        return fmt::format("The inputs still have {}, but they have changed since the table got its {}.",
                           inputs, rows);
    case Reason::CountsDiffer:
        return fmt::format("The model copies row for row, yet its input has {} and the table has {}.", inputs,
                           rows);
    case Reason::ParentRebuilt:
        return fmt::format("The table has {}, from before {} was last rebuilt for this time.", rows, parent);
    case Reason::ParentBehind:
        return fmt::format("The table has {}, but {} has a gap in this time.", rows, parent);
    case Reason::OtherSql: return fmt::format("The table has {}, built from other SQL than today's.", rows);
    case Reason::NoInputRows: return "Neither the inputs nor the table have rows.";
    case Reason::RunGaveNone:
        return cell.inputRows ? fmt::format("The inputs have {}, and a run over them gave none.", inputs)
                              : "Its last run gave no rows.";
    case Reason::KeysMoved:
        return fmt::format("The inputs have {}, whose keys are now in later batches.", inputs);
    case Reason::InputsNotCounted:
        if (!calendar.absentInput.empty())
            return fmt::format("The table has no rows, and its input {} does not exist yet.",
                               calendar.absentInput);
        return "The table has no rows, and its inputs' counts are not known. " + whyNotCounted(calendar);
    case Reason::NoDatedInputs:
        return "The table has no rows, and no input has an event_time by which to tell whether it should.";
    case Reason::NotCounted: break;
    }
    return whyNotCounted(calendar);
}

} // namespace

BatchSet Calendar::inState(State state) const {
    return where([state](const Cell& cell) { return cell.state() == state; });
}

BatchSet Calendar::gaps() const {
    BatchSet found = where(
        [](const Cell& cell) { return cell.state() == State::Missing || cell.state() == State::Stale; });
    if (open)
        found.remove(*open);
    return found;
}

std::string Calendar::explain(Batch batch) const {
    if (batch < range.first)
        return "It lies before the model's first batch.";
    if (batch > range.last)
        return "It lies in the future.";
    std::string text = sentence(*this, cell(batch));
    if (cell(batch).otherSql && cell(batch).reason != Reason::OtherSql)
        text += " The model's SQL has changed too.";
    if (batch == open)
        text += fmt::format(" The {} is still open.", grainName(timeline.grain));
    return text;
}

} // namespace daybook
