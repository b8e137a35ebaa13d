#pragma once

#include "ui/support/shop_window.h"

/// Runs, as a user starts them in the whole window.
namespace daybook::test {

/// Until no load, run or count is under way.
void waitUntilIdle(const BatchTools& tools);
inline void waitUntilIdle(MainWindow& window) {
    waitUntilIdle(window.parts().tools);
}
/// Does something that leads to a run, and gives what the run's bar says once all is idle again.
QString runBy(MainWindow& window, const std::function<void()>& act);

/// In the list of models.
void chooseModel(MainWindow& window, const QString& name);
/// Types the batches into the calendar's field, and opens their plan.
QDialog* planBatches(MainWindow& window, const QString& list);
/// Clicks the plan's primary button.
void acceptPlan(QDialog* plan);
QString backfillBatches(MainWindow& window, const QString& list);

/// Triggers the menu bar's item that starts so.
void chooseMenuItem(MainWindow& window, const QString& text);

} // namespace daybook::test

#define VERIFY_SAYS(text, words)                                                                             \
    do {                                                                                                     \
        const QString said = (text);                                                                         \
        QVERIFY2(said.contains(words), qPrintable(said));                                                    \
    } while (false)

/// Waits for a label or a button of the widget to hold the words.
#define VERIFY_SHOWS(widget, words)                                                                          \
    QTRY_VERIFY2_WITH_TIMEOUT(daybook::test::visibleText(widget).contains(words),                            \
                              qPrintable(daybook::test::visibleText(widget)), 30'000)
